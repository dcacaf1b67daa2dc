package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.locate.IterationFiles;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.resource.HandlePool;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.storage.BoundedStorage;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A series with one container for each iteration, in any format. A container is built hidden, and renamed at its commit. */
final class FilePerIterationBackend extends AbstractBackend {
    private static final int MAX_FILES_BEING_READ = 8;
    private static final int MAX_FILES_BEING_WRITTEN = 48;

    private final FilePattern pattern;
    private final HandlePool<Long, OpenContainer> readers =
            new HandlePool<>(MAX_FILES_BEING_READ, this::openFile, OpenContainer::close);
    private final FormatContext writing;
    private final Map<Draft, ContainerWriter> writers = new HashMap<>();
    /** The keys of the hidden containers that have stayed open beyond a flush. */
    private final Map<Draft, Long> stagedKeys = new HashMap<>();

    private final RepeatedRoot repeatedRoot;
    private @Nullable InheritedRoot inherited;

    /** Null until a remote series needs the list. */
    private volatile @Nullable IterationFiles listed;

    /** The iterations that were found by their names alone. */
    private final IndexSet named = new IndexSet();

    private volatile OptionalLong rootIndex = OptionalLong.empty();

    /** The paths of the root's nodes that have changed since the newest file was written. */
    private final Set<String> unpublished = new TreeSet<>();

    /** In an object store, the attributes of the root and of {@code data} in the latest file. */
    private final Map<String, Map<String, Attribute>> storedRoot = new HashMap<>();

    /** @param lazy whether a remote directory is listed only on demand */
    FilePerIterationBackend(Location location, FormatContext context, boolean lazy) {
        super(location, context);
        pattern = requireNonNull(location.pattern());
        listed = context.storage().isRemote() && lazy ? null : IterationFiles.scan(location.storage(), pattern);
        writing = context.through(new BoundedStorage(context.storage(), MAX_FILES_BEING_WRITTEN));
        repeatedRoot = new RepeatedRoot(location.format());
    }

    @Override
    public Encoding encoding() {
        return Encoding.FILE;
    }

    @Override
    public String iterationFormat() {
        return files().pattern().iterationFormat();
    }

    @Override
    public IndexSet iterations() {
        return files().indices();
    }

    @Override
    public boolean has(long index) {
        if (listed == null && !named.contains(index)) {
            Path file = pattern.fileOf(index);
            Location.prefetch(context.storage(), location.format(), file);
            if (context.storage()
                            .fileStatus(file.resolve(location.format().marker()))
                            .kind()
                    == FileStatus.Kind.FILE) {
                named.add(index);
            }
        }
        return (listed == null && named.contains(index)) || iterations().contains(index);
    }

    private IterationFiles files() {
        IterationFiles known = listed;
        if (known == null) {
            known = IterationFiles.scan(location.storage(), pattern);
            if (known.indices().size() == 0) {
                throw Locator.noMatch(location.storage(), pattern);
            }
            listed = known;
        }
        return known;
    }

    private Path fileOf(long index) {
        return listed == null ? pattern.fileOf(index) : files().fileOf(index);
    }

    @Override
    public Set<String> keptPaths() {
        return Set.of();
    }

    @Override
    public Limits limits() {
        return repeatedRoot;
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        long index = scope.isRoot() ? newestReadable() : scope.index();
        try (var lease = readers.borrow(index)) {
            OpenContainer container = lease.get();
            long stored = scope.kind() == Scope.Kind.ITERATION ? storedIndex(container, index) : index;
            return container.inspect(scope, stored, path, query);
        }
    }

    @Override
    public OptionalLong identityOf(long index) {
        readers.drop(index);
        if (context.storage().kind(fileOf(index)) == FileStatus.Kind.ABSENT) {
            return OptionalLong.empty();
        }
        try (var lease = readers.borrow(index)) {
            return lease.get().identityOf(storedIndex(lease.get(), index));
        }
    }

    private OpenContainer openFile(long index) {
        Path file = fileOf(index);
        try {
            OpenContainer container = new OpenContainer(location.format(), context, file, false);
            IndexSet inside = container.layout().indices();
            if (inside.size() > 1) {
                context.problems()
                        .accept(Problem.error(
                                file.toString(),
                                "holds the iterations " + inside
                                        + ", but a pattern shows one for each file; open it by its own name"));
            } else if (inside.size() == 1 && !inside.contains(index)) {
                context.problems()
                        .accept(Problem.warning(
                                file.toString(), "holds iteration " + inside + "; the index in its name is used"));
            }
            return container;
        } catch (OpenPmdException e) {
            context.problems().accept(Problem.error(file.toString(), e.reason()));
            throw e;
        }
    }

    private long storedIndex(OpenContainer container, long index) {
        IndexSet inside = container.layout().indices();
        if (inside.contains(index)) {
            return index;
        }
        if (inside.size() == 1) {
            return inside.last().orElseThrow();
        }
        String message = "should hold iteration " + Long.toUnsignedString(index) + ", but has " + inside;
        context.problems().accept(Problem.error(fileOf(index).toString(), message));
        throw new DamagedDataException(message).at(fileOf(index).toString());
    }

    private long newestReadable() {
        OptionalLong known = rootIndex;
        if (known.isPresent()) {
            return known.getAsLong();
        }
        // A web server may have no list to tell the newest by.
        boolean byName =
                listed == null && named.size() > 0 && !context.storage().listsAll();
        long[] indices = (byName ? named : files().indices()).toArray();
        OpenPmdException newestFailure = null;
        for (int i = indices.length - 1; i >= 0; i--) {
            try (var lease = readers.borrow(indices[i])) {
                lease.get();
                rootIndex = OptionalLong.of(indices[i]);
                return indices[i];
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                newestFailure = newestFailure == null ? e : newestFailure;
            }
        }
        throw newestFailure != null ? newestFailure : Locator.noMatch(location.storage(), pattern);
    }

    @Override
    void store(TaskReplay.Work work) {
        unpublished.addAll(work.rootChanges);
        List<Piece> rootPieces = work.writes.remove(drafts.root);
        if (rootPieces != null) {
            repeatedRoot.keep(rootPieces);
        }
        for (Draft discarded : work.discards) {
            abandon(discarded);
        }

        for (Draft draft : work.commits) {
            if (draft.isEdit()) {
                publishEdit(draft, work.writes.remove(draft));
            } else {
                publish(draft, work.writes.remove(draft));
            }
        }
        for (Map.Entry<Draft, List<Piece>> write : work.writes.entrySet()) {
            Draft draft = write.getKey();
            writerOf(draft).write(draft, write.getValue());
            if (draft.isEdit()) {
                // Its reader would take the file's growth for another program's work.
                readers.drop(draft.index());
            } else if (!stagedKeys.containsKey(draft)) {
                stagedKeys.put(draft, stagedKey(draft));
            }
        }
        if (context.sync() && !work.commits.isEmpty()) {
            context.output().syncDirectory(location.directory());
        }
        // An open iteration's file will carry the changes.
        if (!unpublished.isEmpty() && !drafts.anyOpen()) {
            if (context.storage().isRemote()) {
                dropUnchanged();
            } else {
                updateNewestRoot();
            }
        }
    }

    private void publish(Draft draft, @Nullable List<Piece> pieces) {
        ContainerWriter writer = writerOf(draft);
        Long key = stagedKeys.remove(draft);
        if (key != null && key != stagedKey(draft)) {
            throw ContainerWriter.overwritten("its directory");
        }
        if (pieces != null) {
            writer.writeLast(draft, pieces);
        }
        Draft root = drafts.root;
        List<Piece> rootPieces = repeatedRoot.pieces();
        if (inherited != null) {
            InheritedRoot.Root both = inherited.under(new InheritedRoot.Root(root, rootPieces));
            root = both.draft();
            rootPieces = both.pieces();
        }
        if (!rootPieces.isEmpty()) {
            writer.writeLast(root, rootPieces);
        }
        writer.publish(root, true, List.of(draft));
        writer.close();
        Path file = fileOf(draft.index());
        context.output().rename(Staging.beside(file), file);
        writers.remove(draft);
        files().indices().add(draft.index());
        noteRootStored();
        if (context.storage().isRemote() || files().indices().last().orElseThrow() == draft.index()) {
            unpublished.clear();
            rootIndex = OptionalLong.empty();
        }
    }

    /** An edit goes into the iteration's own file, as it would into a series of one file. */
    private void publishEdit(Draft draft, @Nullable List<Piece> pieces) {
        readers.drop(draft.index());
        ContainerWriter writer = writerOf(draft);
        if (!draft.rootChanges().isEmpty()) {
            writer.changeRoot(draft.rootChanges());
        }
        if (pieces != null) {
            writer.writeLast(draft, pieces);
        }
        writer.publish(Draft.ofRoot(), false, List.of(draft));
        writers.remove(draft);
        writer.close();
        readers.drop(draft.index());
    }

    private ContainerWriter reopen(long index) {
        readers.drop(index);
        Path file = fileOf(index);
        try {
            return location.format().append(writing, file, Encoding.GROUP);
        } catch (OpenPmdException e) {
            throw e.at(file.toString());
        }
    }

    /** Only a format's writer knows which files it refuses. It is not kept, since an edit may concern thousands of files. */
    private void requireContinuable(long index) {
        reopen(index).close();
    }

    @Override
    public void requireEditable(Scope scope) {
        super.requireEditable(scope);
        if (scope.isRoot()) {
            return;
        }
        try (var lease = readers.borrow(scope.index())) {
            if (storedIndex(lease.get(), scope.index()) != scope.index()) {
                throw new UnsupportedFeatureException(
                                "it holds another iteration than its name says; edit it by its own name")
                        .at(fileOf(scope.index()).toString());
            }
        }
        requireContinuable(scope.index());
    }

    /** The newest file comes last. It is the one that readers show, so after a kill the same edit can be made again. */
    @Override
    public Runnable planRootChanges(List<RootChange> changes) {
        Map<Long, List<RootChange>> byFile = new LinkedHashMap<>();
        for (long index : files().indices().toArray()) {
            List<RootChange> due = inspect(
                    new Scope(Scope.Kind.ROOT_OF_ITERATION, index),
                    "",
                    root -> changes.stream()
                            .filter(change -> isDue(change, root))
                            .toList());
            if (!due.isEmpty()) {
                requireContinuable(index);
                byFile.put(index, due);
            }
        }
        return () -> {
            byFile.forEach((index, due) -> {
                try (ContainerWriter writer = reopen(index)) {
                    writer.changeRoot(due);
                }
                readers.drop(index);
            });
            for (RootChange change : changes) {
                change.applyTo(drafts.root);
                repeatedRoot.forget(change::removes);
                unpublished.removeIf(change::removes);
                if (inherited != null) {
                    inherited.apply(change);
                }
            }
        };
    }

    private static boolean isDue(RootChange change, ScopeView root) {
        String name = change.attribute();
        if (name == null) {
            String parent = NodePaths.parent(change.path());
            return root.kind(parent) == Tree.Kind.GROUP
                    && root.childNames(parent).contains(NodePaths.name(change.path()));
        }
        return root.kind(change.path()) != Tree.Kind.ABSENT
                && !Objects.equals(root.attributes(change.path()).get(name), change.value());
    }

    @Override
    ContainerWriter writerOf(Draft draft) {
        ContainerWriter writer = writers.get(draft);
        if (writer == null) {
            writer = draft.isEdit()
                    ? reopen(draft.index())
                    : location.format().create(writing, Staging.beside(fileOf(draft.index())), Encoding.FILE);
            writers.put(draft, writer);
        }
        return writer;
    }

    private void abandon(Draft draft) {
        stagedKeys.remove(draft);
        ContainerWriter writer = writers.remove(draft);
        if (writer != null && draft.isEdit()) {
            new Cleanup()
                    .run(writer::close)
                    .run(() -> readers.drop(draft.index()))
                    .finish();
        } else if (writer != null) {
            new Cleanup()
                    .run(writer::close)
                    .run(() -> context.output().deleteTree(Staging.beside(fileOf(draft.index()))))
                    .finish();
        }
    }

    private long stagedKey(Draft draft) {
        return context.storage().status(Staging.beside(fileOf(draft.index()))).key();
    }

    /** An object cannot be changed, so the root waits for the next iteration, unless it is as it was. */
    private void dropUnchanged() {
        unpublished.removeIf(path -> storedRoot.containsKey(path)
                && drafts.root.obtain(path).attributes().equals(storedRoot.get(path)));
    }

    private void noteRootStored() {
        if (context.storage().isRemote()) {
            for (String path : List.of("", NodePaths.DATA)) {
                DraftNode node = drafts.root.find(path);
                storedRoot.put(path, node == null ? Map.of() : Map.copyOf(node.attributes()));
            }
        }
    }

    /** Puts changed attributes of the root into the newest file, which is where readers look for them. */
    private void updateNewestRoot() {
        OptionalLong newest = files().indices().last();
        Draft changes = Draft.ofRoot();
        boolean any = false;
        for (String path : List.of("", NodePaths.DATA)) {
            if (newest.isPresent() && unpublished.remove(path)) {
                changes.obtain(path)
                        .attributes()
                        .putAll(drafts.root.obtain(path).attributes());
                any = true;
            }
        }
        if (any) {
            readers.clear();
            try (ContainerWriter writer =
                    location.format().append(context, fileOf(newest.getAsLong()), Encoding.GROUP)) {
                writer.publish(changes, true, List.of());
            }
        }
    }

    /** Starts the root of a continued series with that of its newest file, which need not be written there again. */
    void inheritRoot() {
        inspect(Scope.ROOT, "", view -> {
            if (!view.layout().hasStandardBase()) {
                throw SeriesLayout.notChangeable();
            }
            drafts.root.top().attributes().putAll(view.attributes(""));
            InheritedRoot rest = new InheritedRoot();
            rest.read(view, location.format().limits(Encoding.FILE));
            inherited = rest;
            noteRootStored();
            return drafts.root.obtain(NodePaths.DATA);
        });
    }

    @Override
    public void remove(long first, long last) {
        readers.clear();
        context.chunkCache().clear();
        rootIndex = OptionalLong.empty();
        for (long removed : files().indices().between(first, last)) {
            Path file = fileOf(removed);
            try {
                location.delete(file, context.sync());
            } finally {
                if (context.storage().kind(file) == FileStatus.Kind.ABSENT) {
                    files().indices().remove(removed, removed);
                }
            }
            if (context.sync()) {
                context.output().syncDirectory(location.directory());
            }
        }
    }

    @Override
    public boolean refresh() {
        boolean alive = location.isLocked();
        context.storage().refresh();
        listed = IterationFiles.scan(location.storage(), pattern);
        rootIndex = OptionalLong.empty();
        return alive;
    }

    @Override
    public void close() {
        Cleanup cleanup = new Cleanup().run(readers::close).run(context.chunkCache()::clear);
        boolean failed = !writers.isEmpty();
        for (Draft draft : List.copyOf(writers.keySet())) {
            cleanup.run(() -> abandon(draft));
        }
        cleanup.finish();
        if (unpublished.removeAll(List.of("", NodePaths.DATA)) && !storedRoot.isEmpty() && !failed) {
            throw new MisuseException("the root's attributes changed after the last iteration and are in no file;"
                            + " an object cannot be changed, so set them before a commit")
                    .at(path().toString());
        }
        if (!failed && !unpublished.isEmpty()) {
            throw new MisuseException(Messages.list(unpublished)
                            + " changed, but is not in the file of the last iteration, where readers look;"
                            + " with one file per iteration, add groups and datasets to the root before that commit")
                    .at(path().toString());
        }
    }
}
