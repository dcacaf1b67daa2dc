package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.LenientAttributes;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A series in one container, whose format maps the iterations to groups or steps. */
final class SingleFileBackend extends AbstractBackend {
    private final Encoding encoding;
    private volatile @Nullable ContainerWriter writer;

    /** Held to read the container, and exclusively to open, refresh or close it. */
    private final ReentrantReadWriteLock readerLock = new ReentrantReadWriteLock();

    private @Nullable OpenContainer reader;
    private volatile boolean readerBehind;

    /** Null until a remote series is asked for all of them. */
    private volatile @Nullable IndexSet iterations;

    private boolean started;
    private volatile boolean closed;

    /** The key of the file that the writer has at the path, once it has started. */
    private long containerKey;

    private Set<String> keptPaths = new HashSet<>();

    private SingleFileBackend(
            Location location,
            FormatContext context,
            Encoding encoding,
            @Nullable ContainerWriter writer,
            @Nullable IndexSet iterations) {
        super(location, context);
        this.encoding = encoding;
        this.writer = writer;
        this.iterations = iterations;
        readerBehind = true;
    }

    static SingleFileBackend open(Location location, FormatContext context) {
        OpenContainer container = new OpenContainer(location.format(), context, location.path(), true);
        var backend = new SingleFileBackend(
                location,
                context,
                declaredEncoding(container),
                null,
                context.storage().isRemote() ? null : container.layout().indices());
        backend.reader = container;
        backend.readerBehind = false;
        return backend;
    }

    static SingleFileBackend create(Location location, FormatContext context, Encoding encoding) {
        return new SingleFileBackend(
                location,
                context,
                encoding,
                location.format().create(context, location.path(), encoding),
                new IndexSet());
    }

    /** @param editing whether one file of a file-based series will do */
    static SingleFileBackend append(Location location, FormatContext context, boolean editing) {
        Encoding encoding;
        SeriesLayout layout;
        Set<String> kept;
        try (OpenContainer container = new OpenContainer(location.format(), context, location.path(), true)) {
            encoding = declaredEncoding(container);
            layout = container.layout();
            kept = container.inspect(Scope.ROOT, 0, "", SingleFileBackend::foreignPaths);
        }
        boolean standard = layout.hasStandardBase();
        for (String path : layout.otherPaths().values()) {
            standard &= NodePaths.parent(path).equals(NodePaths.DATA)
                    && NodePaths.parseIndex(NodePaths.name(path)).isPresent();
        }
        if (encoding == Encoding.FILE && !editing) {
            throw new MisuseException("it is one file of a file-based series; append to the pattern with %T");
        }
        Encoding inside = encoding == Encoding.FILE ? Encoding.GROUP : encoding;
        if (!standard || !location.format().encodings().contains(inside)) {
            throw SeriesLayout.notChangeable();
        }
        if (context.options().encoding().orElse(encoding) != encoding) {
            throw new MisuseException("it has the " + encoding + " encoding, which appending cannot change");
        }
        ContainerWriter writer = location.format().append(context, location.path(), inside);
        var backend = new SingleFileBackend(location, context, encoding, writer, layout.indices());
        backend.started = true;
        backend.noteContainer(true);
        backend.keptPaths = kept;
        return backend;
    }

    private static Set<String> foreignPaths(Tree root) {
        Set<String> paths = new HashSet<>(root.childNames(""));
        if (paths.remove(NodePaths.DATA)) {
            for (String name : root.childNames(NodePaths.DATA)) {
                if (NodePaths.parseIndex(name).isEmpty()) {
                    paths.add(NodePaths.join(NodePaths.DATA, name));
                }
            }
        }
        return paths;
    }

    static Encoding declaredEncoding(OpenContainer container) {
        String declared = container.inspect(
                Scope.ROOT,
                0,
                "",
                view -> String.valueOf(
                        new LenientAttributes(view, view.layout().seriesPath()).text("iterationEncoding")));
        for (Encoding encoding : Encoding.values()) {
            if (encoding.standardName().equals(declared)) {
                return encoding;
            }
        }
        return Encoding.GROUP;
    }

    @Override
    public Encoding encoding() {
        return encoding;
    }

    @Override
    public boolean isOneOfTheFiles() {
        return encoding == Encoding.FILE;
    }

    @Override
    public String iterationFormat() {
        return encoding == Encoding.VARIABLE ? "/data" : "/data/%T/";
    }

    @Override
    public IndexSet iterations() {
        IndexSet known = iterations;
        return known != null
                ? known
                : inspect(Scope.ROOT, "", view -> view.layout().indices());
    }

    @Override
    public boolean has(long index) {
        IndexSet known = iterations;
        return known != null
                ? known.contains(index)
                : inspect(Scope.ROOT, "", view -> view.layout().has(view, index));
    }

    @Override
    public Set<String> keptPaths() {
        return keptPaths;
    }

    @Override
    public Limits limits() {
        return requireNonNull(writer).limits();
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        if (readerBehind && readerLock.getReadHoldCount() == 0) {
            catchUp();
        }
        readerLock.readLock().lock();
        try {
            if (reader == null) {
                throw new MisuseException("the series is closed").at(path().toString());
            }
            return reader.inspect(scope, scope.index(), path, query);
        } finally {
            readerLock.readLock().unlock();
        }
    }

    @Override
    public OptionalLong identityOf(long index) {
        return inspect(Scope.ROOT, "", view -> requireNonNull(reader).identityOf(index));
    }

    @Override
    ContainerWriter writerOf(Draft iteration) {
        return requireNonNull(writer);
    }

    @Override
    public void shareContainer(Path directory) {
        requireInPlace();
        requireNonNull(writer).share(directory);
    }

    @Override
    void store(TaskReplay.Work work) {
        ContainerWriter container = requireNonNull(writer);
        for (Draft discarded : work.discards) {
            container.discard(discarded);
        }
        for (Draft committed : work.commits) {
            if (!committed.rootChanges().isEmpty()) {
                planRootChanges(committed.rootChanges()).run();
            }
        }
        Set<Draft> committing = new HashSet<>(work.commits);
        for (Map.Entry<Draft, List<Piece>> write : work.writes.entrySet()) {
            if (write.getKey().isRoot() || committing.contains(write.getKey())) {
                container.writeLast(write.getKey(), write.getValue());
            } else {
                container.write(write.getKey(), write.getValue());
            }
        }
        boolean rootChanged = !work.rootChanges.isEmpty() || !started;
        if (rootChanged || !work.commits.isEmpty()) {
            requireInPlace();
            container.publish(drafts.root, rootChanged, work.commits);
            noteContainer(!started);
            started = true;
            readerBehind = true;
            for (Draft committed : work.commits) {
                iterations().add(committed.index());
            }
        }
    }

    @Override
    public Runnable planRootChanges(List<RootChange> changes) {
        return () -> {
            requireInPlace();
            requireNonNull(writer).changeRoot(changes);
            noteContainer(false);
            readerBehind = true;
            for (RootChange change : changes) {
                change.applyTo(drafts.root);
                keptPaths.removeIf(change::removes);
            }
        };
    }

    @Override
    public void remove(long first, long last) {
        remove(iterations().between(first, last));
    }

    @Override
    public void remove(long[] removed) {
        if (removed.length > 0) {
            // Removing may rewrite what a reader has mapped out, so the next one starts afresh.
            closeReader();
            context.chunkCache().clear();
            readerBehind = true;
            for (long index : removed) {
                iterations().remove(index, index);
            }
            try {
                requireInPlace();
                requireNonNull(writer).remove(removed);
                noteContainer(false);
            } catch (OpenPmdException e) {
                throw Cleanup.after(
                        e,
                        () -> Arrays.stream(removed)
                                .filter(catchUp().layout().indices()::contains)
                                .forEach(iterations()::add));
            }
        }
    }

    @Override
    public boolean refresh() {
        // Asked first: whatever a writer published before it ended is then seen below.
        boolean alive = location.isLocked();
        context.storage().refresh();
        OpenContainer container = catchUp();
        iterations = container.layout().indices();
        return alive || container.writerActive();
    }

    /** An open file takes writes even after it was deleted or replaced, and nobody would ever see them. */
    private void requireInPlace() {
        FileStatus status = started ? context.storage().status(path()) : null;
        if (status != null && (status.kind() == FileStatus.Kind.ABSENT || status.key() != containerKey)) {
            throw new StorageException("it was " + (status.kind() == FileStatus.Kind.ABSENT ? "deleted" : "replaced")
                    + " while it was being written");
        }
        if (status != null) {
            requireNonNull(writer).requireInPlace(status);
        }
    }

    private void noteContainer(boolean first) {
        if (first || requireNonNull(writer).replacesContainer()) {
            containerKey = context.storage().status(path()).key();
        }
    }

    private OpenContainer catchUp() {
        readerLock.writeLock().lock();
        try {
            if (closed) {
                throw new MisuseException("the series is closed").at(path().toString());
            }
            readerBehind = false;
            if (reader == null) {
                reader = new OpenContainer(location.format(), context, location.path(), true);
            } else {
                reader.refresh();
            }
            return reader;
        } catch (OpenPmdException e) {
            readerBehind = true;
            throw e;
        } finally {
            readerLock.writeLock().unlock();
        }
    }

    private void closeReader() {
        readerLock.writeLock().lock();
        try {
            OpenContainer container = reader;
            reader = null;
            readerBehind = false;
            if (container != null) {
                container.close();
            }
        } finally {
            readerLock.writeLock().unlock();
        }
    }

    @Override
    public void close() {
        closed = true;
        // What a writer remembers of its last iteration must not live as long as the caller's Series.
        ContainerWriter closing = writer;
        writer = null;
        try (closing) {
            closeReader();
        } finally {
            context.chunkCache().clear();
        }
    }
}
