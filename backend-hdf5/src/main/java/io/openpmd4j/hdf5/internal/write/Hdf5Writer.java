package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.parts.FileRules;
import io.openpmd4j.hdf5.internal.parts.Hdf5Parts;
import io.openpmd4j.hdf5.internal.parts.IterationPlan;
import io.openpmd4j.hdf5.internal.parts.SharedEnd;
import io.openpmd4j.hdf5.internal.parts.SharedFile;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes an HDF5 file so that it is whole at every moment.
 *
 * <p>Values go to the end of the file as they come. A commit adds the iterations' headers, children first, then new
 * copies of whatever leads to them, up to the root. Readers see none of this until the superblock is written, which
 * moves the root and the end of the file together.
 */
public final class Hdf5Writer implements ContainerWriter {
    private final FormatContext context;
    private final Path path;
    private final FileSpace space;
    private final NodeSizes sizes;
    private final SuperblockWriter superblock;
    private final Header header;
    private final Datasets datasets;
    private final MutableObject root;
    private final boolean manyIterations;

    /** The hidden name of a new file, until its first commit. */
    private @Nullable Path staged;

    private long committedEnd;
    private boolean overwritten;

    /** Null unless other processes write to the file too. */
    private @Nullable Sharing sharing;

    /** @param key that of the file, in its status */
    private record Sharing(SharedEnd end, long key) {}

    /** This writer's side of parallel writing. */
    public static final class Rules implements FileRules {
        /** See {@code Format.parts}. */
        public static PartFormat parts() {
            return new Hdf5Parts(new Rules());
        }

        @Override
        public long superblockBytes() {
            return SuperblockWriter.NEW_BYTES;
        }

        @Override
        public long[] requestedChunk(DatasetSpec spec) {
            return Datasets.requestedChunk(spec);
        }

        @Override
        public @Nullable Codec codec(DatasetSpec spec) {
            FilterPipeline filters = FilterPipeline.of(spec);
            return filters == null ? null : filters.codec();
        }

        @Override
        public void skipTo(FormatContext context, Path file, long end) {
            try (Hdf5Writer writer = resume(context, file, new ArrayList<>())) {
                if (end > writer.committedEnd) {
                    writer.space.skipTo(end);
                    writer.root.changeLinks();
                    writer.commit();
                }
            } catch (DamagedDataException | UnsupportedFeatureException cannotBeContinued) {
                // Then no later writer uses any address of it.
            }
        }
    }

    private Hdf5Writer(
            FormatContext context, Path path, WritableFile file, @Nullable ExistingFile existing, Encoding encoding) {
        this.context = context;
        this.path = path;
        manyIterations = encoding != Encoding.FILE;
        sizes = existing == null ? NodeSizes.DEFAULT : existing.sizes();
        superblock = existing == null ? SuperblockWriter.ofNewFile() : SuperblockWriter.read(file);
        committedEnd = existing == null ? SuperblockWriter.NEW_BYTES : existing.firstFreeAddress();
        space = new FileSpace(file, committedEnd);
        header = new Header(space);
        datasets = new Datasets(context, space, sizes, path, manyIterations);
        root = new MutableObject(
                new MutableObject.Shared(header, sizes, datasets, existing),
                null,
                existing == null ? FileSpace.UNDEFINED : existing.rootAddress());
    }

    /** See {@code Format.create}. */
    public static ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        boolean hiddenAlready = encoding == Encoding.FILE;
        Path first = hiddenAlready ? path : Staging.beside(path);
        if (!hiddenAlready) {
            context.output().delete(first);
        }
        Hdf5Writer writer = new Hdf5Writer(context, path, context.output().create(first), null, encoding);
        writer.staged = first;
        return writer;
    }

    /** See {@code Format.append}. */
    public static ContainerWriter append(FormatContext context, Path path) {
        return resume(context, path, new ArrayList<>());
    }

    /** See {@code Format.repair}. */
    public static List<String> repair(FormatContext context, Path path) {
        List<String> done = new ArrayList<>();
        try {
            resume(context, path, done).close();
        } catch (UnsupportedFeatureException cannotBeContinued) {
            // Then no writer of ours has left anything in it.
            context.problems().accept(Problem.warning("", "left as it is: " + cannotBeContinued.reason()));
        }
        return done;
    }

    private static Hdf5Writer resume(FormatContext context, Path path, List<String> done) {
        WritableFile file = context.output().openToWrite(path);
        try {
            ExistingFile existing = new ExistingFile(file);
            Hdf5Writer writer = new Hdf5Writer(context, path, file, existing, Encoding.GROUP);
            // Loaded now, so that a refusal comes before any change.
            MutableObject data = writer.root.find(NodePaths.DATA);
            if (data != null && !data.isGroup()) {
                throw new UnsupportedFeatureException("/data is not a group, so no iteration can be added to it");
            }
            writer.tidyUp(done);
            existing.clearCaches();
            return writer;
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Removes what a killed writer left. The tail must go, so that ranges which are reserved next read as zeros. */
    private void tidyUp(List<String> done) {
        int relinked = root.relink();
        if (relinked > 0) {
            done.add("corrected the pointers between " + relinked + " index nodes of " + path.getFileName());
        }
        long tail = space.direct().size() - committedEnd;
        if (tail > 0) {
            space.direct().setSize(committedEnd);
            done.add("cut " + tail + " uncommitted bytes from the end of " + path.getFileName());
        }
        if (!done.isEmpty()) {
            sync();
        }
        Path spill = Staging.spillBeside(path);
        if (context.storage().kind(spill) == Kind.FILE) {
            context.output().delete(spill);
            done.add("removed " + spill.getFileName());
        }
    }

    @Override
    public Limits limits() {
        return Hdf5Limits.INSTANCE;
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        datasets.write(draft, pieces, false);
        space.file().park();
        space.release();
    }

    @Override
    public void writeLast(Draft draft, List<Piece> pieces) {
        datasets.write(draft, pieces, true);
    }

    @Override
    public void publish(Draft rootDraft, boolean rootChanged, List<Draft> iterations) {
        if (rootChanged) {
            datasets.write(rootDraft, List.of(), true);
            root.update(rootDraft.top());
        }
        for (Draft iteration : iterations) {
            datasets.write(iteration, List.of(), true);
            GroupLinks links = root.obtain(NodePaths.DATA).changeLinks();
            long address = iteration.isEdit() ? writeEdit(iteration, links) : writeTree(iteration.top());
            if (manyIterations && !iteration.isEdit()) {
                links.useTable();
            }
            links.put(LinkMessages.hard(iteration.name(), address));
            datasets.forgetRemoved(iteration);
        }
        commit();
    }

    private long writeEdit(Draft iteration, GroupLinks iterations) {
        // Read afresh, since this writer may have added the iteration.
        ExistingFile stored = new ExistingFile(space.direct());
        try {
            return new EditedTree(stored, header, datasets, this::writeTree)
                    .write(iteration.top(), iterations.get(iteration.name().getBytes(UTF_8)));
        } finally {
            stored.clearCaches();
        }
    }

    @Override
    public void changeRoot(List<RootChange> changes) {
        changes.forEach(root::apply);
        commit();
    }

    @Override
    public void share(Path directory) {
        if (sharing == null) {
            // Others can open a new file only once it has its name.
            commit();
            SharedEnd end = new SharedEnd(context, Staging.parentOf(directory));
            space.share(end);
            sharing = new Sharing(end, context.storage().status(path).key());
        }
        SharedFile.announce(context, directory, path);
    }

    @Override
    public void adopt(Draft iteration, PartFormat.Assembly assembly) {
        IterationPlan plan = (IterationPlan) assembly;
        if (plan.hasOwnFile()) {
            space.close();
            space.skipTo(plan.moveOwnFile(path));
            space.switchTo(context.output().openToWrite(path));
        }
        plan.finish().forEach((name, placement) -> datasets.adopt(iteration.obtain(name), placement));
    }

    @Override
    public void discard(Draft iteration) {
        datasets.discard(iteration);
    }

    @Override
    public void requireInPlace(FileStatus status) {
        if (status.size() < committedEnd || !superblock.isStillIn(space.direct())) {
            overwritten = true;
            throw ContainerWriter.overwritten("it");
        }
    }

    @Override
    public void remove(long[] indices) {
        Set<Long> unwanted = new HashSet<>();
        for (long index : indices) {
            unwanted.add(index);
        }
        Set<Long> missing = new HashSet<>(unwanted);
        MutableObject data = root.find(NodePaths.DATA);
        if (data != null && indices.length > 0) {
            data.changeLinks().removeIf(link -> {
                OptionalLong index = NodePaths.parseIndex(new String(link.nameBytes(), UTF_8));
                index.ifPresent(missing::remove);
                return index.isPresent() && unwanted.contains(index.getAsLong());
            });
        }
        if (!missing.isEmpty()) {
            throw new UnsupportedFeatureException("iteration " + Long.toUnsignedString(Collections.max(missing))
                    + " is not a child of /data, and cannot be removed; convert the series first");
        }
        commit();
    }

    @Override
    public void close() {
        long end;
        try (space;
                datasets) {
            end = space.end();
            if (staged == null && !overwritten && end > committedEnd) {
                space.direct().setSize(committedEnd);
            }
        }
        if (sharing != null) {
            // A process that is late may still write to a range that it has reserved.
            if (end > committedEnd
                    && !overwritten
                    && context.storage().status(path).key() == sharing.key()) {
                new Rules().skipTo(context, path, end);
            }
            sharing.end().delete();
        }
        if (staged != null && !staged.equals(path)) {
            context.output().delete(staged);
        }
    }

    /** Stores the headers of a new tree, and returns the address of the topmost. */
    private long writeTree(DraftNode top) {
        List<DraftNode> nodes = top.walk();
        // Backwards, a group finds the addresses of its children on top of this stack, the first one uppermost.
        long[] addresses = new long[nodes.size()];
        int waiting = 0;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            DraftNode node = nodes.get(i);
            if (node.isDataset()) {
                header.start();
                datasets.describe(node, false, header);
            } else {
                GroupLinks links = new GroupLinks(space, sizes);
                for (String name : node.children().keySet()) {
                    links.add(LinkMessages.hard(name, addresses[--waiting]));
                }
                header.start();
                links.write(header, false);
            }
            if (node.path().isEmpty()) {
                header.identity();
            }
            Attributes.put(node.attributes(), header);
            addresses[waiting++] = header.finish();
        }
        return addresses[0];
    }

    private void commit() {
        if (root.isChanged()) {
            publishRoot();
        }
        space.release();
    }

    private void publishRoot() {
        // The root's header comes last, so the file is as long as the superblock will say.
        long rootAddress = root.write();
        space.file().drain();
        if (staged == null) {
            sync();
        }
        committedEnd = space.end();
        superblock.write(space.direct(), rootAddress, committedEnd);
        root.relink();
        sync();
        if (staged != null && !staged.equals(path)) {
            reveal(staged);
        }
        staged = null;
    }

    private void reveal(Path hidden) {
        WritableStorage storage = context.output();
        space.close();
        storage.rename(hidden, path);
        space.switchTo(storage.openToWrite(path));
        if (context.sync()) {
            storage.syncDirectory(Staging.parentOf(path));
        }
    }

    private void sync() {
        if (context.sync()) {
            space.direct().sync();
        }
    }
}
