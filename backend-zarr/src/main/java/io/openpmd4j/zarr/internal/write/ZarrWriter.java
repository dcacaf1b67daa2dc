package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.plan.ChunkStore;
import io.openpmd4j.internal.plan.WritePlanner;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.array.ZarrLimits;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.StandIn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Zarr 3 store. An iteration is built whole in the {@link WorkArea} and renamed to {@code data/<index>}; a
 * removed one is renamed away before it is deleted. No reader ever meets a part of one.
 */
public final class ZarrWriter implements ContainerWriter, WritePlanner.Layouts {
    private final Limits limits = new ZarrLimits();
    private final WriteContext context;
    private final WritableStorage storage;
    private final WorkArea work;
    private final Path store;
    private final RootWriter rootWriter;
    private final WritePlanner planner;
    private final boolean workInside;
    private final boolean consolidate;
    private final Map<Draft, StagedIteration> open = new HashMap<>();
    private @Nullable Path data;
    private boolean hasRoot;
    /** Whether the store came with consolidated metadata, and has only been edited since. */
    private boolean reconsolidate;

    /** Stays set if a call fails. */
    private boolean inCall;

    private ZarrWriter(FormatContext series, Path store, boolean workInside, boolean consolidate, boolean hasRoot) {
        this.storage = series.output();
        this.store = store;
        this.workInside = workInside;
        this.consolidate = consolidate;
        this.hasRoot = hasRoot;
        work = new WorkArea(series, workInside ? WorkArea.inside(store) : WorkArea.beside(store));
        context = new WriteContext(series, work);
        rootWriter = new RootWriter(context, store);
        planner = new WritePlanner(series, work.newPath(), this);
    }

    /** Starts a store; a {@code hidden} one is seen by no reader before the writer is closed. */
    public static ZarrWriter create(FormatContext series, Path store, boolean hidden) {
        boolean consolidate = Consolidation.isWanted(series.options());
        WritableStorage storage = series.output();
        if (hidden) {
            storage.createDirectory(store);
            return new ZarrWriter(series, store, true, consolidate, false);
        }
        storage.deleteTree(WorkArea.beside(store));
        ZarrWriter writer = new ZarrWriter(series, store, false, consolidate, true);
        writer.runOrTidyUp(writer.rootWriter::showEmptyStore);
        return writer;
    }

    public static ZarrWriter append(FormatContext series, Path store) {
        boolean consolidate = Consolidation.isWanted(series.options());
        WritableStorage storage = series.output();
        NodeDocument root = NodeDocument.readRoot(storage, store);
        if (root.zarrFormat() != 3) {
            throw new UnsupportedFeatureException(
                    "a Zarr 2 store is only read; convert it to a new store, and append to that");
        }
        NodeDocument data = RootWriter.readData(storage, store);
        WorkArea.clearLeftovers(storage, store);
        ZarrWriter writer = new ZarrWriter(series, store, storage.isLink(store), consolidate, true);
        writer.runOrTidyUp(() -> {
            writer.rootWriter.dropConsolidated(root);
            if (data != null) {
                writer.rootWriter.dropConsolidated(data);
                EditedIteration.recover(writer.context, store.resolve(NodePaths.DATA));
            }
        });
        writer.reconsolidate = root.isConsolidated();
        return writer;
    }

    /** See {@code Format.repair}. */
    public static List<String> repair(FormatContext series, Path store) {
        WritableStorage storage = series.output();
        List<String> done = new ArrayList<>(WorkArea.clearLeftovers(storage, store));
        Path data = store.resolve(NodePaths.DATA);
        if (!storage.isLink(data)
                && storage.kind(data) == FileStatus.Kind.DIRECTORY
                && storage.list(data).stream().anyMatch(StandIn::is)) {
            try (ZarrWriter writer = new ZarrWriter(series, store, storage.isLink(store), false, true)) {
                done.addAll(EditedIteration.recover(writer.context, data));
            }
        }
        return done;
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        inCall = true;
        planner.write(draft, pieces, false);
        inCall = false;
    }

    @Override
    public void writeLast(Draft draft, List<Piece> pieces) {
        inCall = true;
        planner.write(draft, pieces, true);
        inCall = false;
    }

    @Override
    public ChunkStore open(Draft draft, DraftNode dataset, BoxPattern first) {
        return draft.isRoot() ? rootWriter.array(dataset) : staged(draft).open(dataset, Tiling.of(first));
    }

    @Override
    public void publish(Draft root, boolean rootChanged, List<Draft> iterations) {
        inCall = true;
        List<Runnable> files = new ArrayList<>();
        List<Runnable> directories = new ArrayList<>();
        for (Draft iteration : iterations) {
            planner.write(iteration, List.of(), true);
            staged(iteration).addFinishing(files);
            if (context.sync()) {
                staged(iteration).addDirectorySyncs(directories);
            }
        }
        context.run(files);
        context.run(directories);
        if (rootChanged) {
            planner.write(root, List.of(), true);
            rootWriter.publish(root);
            hasRoot = true;
        }
        if (!iterations.isEmpty()) {
            Path parent = data != null ? data : rootWriter.obtainData();
            data = parent;
            for (Draft iteration : iterations) {
                if (iteration.isEdit()) {
                    new EditedIteration(context, iteration, staged(iteration), parent).publish();
                } else {
                    storage.rename(staged(iteration).top(), parent.resolve(iteration.name()));
                    reconsolidate = false;
                }
                open.remove(iteration);
            }
            work.syncDirectory(parent);
        }
        inCall = false;
    }

    @Override
    public void changeRoot(List<RootChange> changes) {
        inCall = true;
        rootWriter.change(changes);
        inCall = false;
    }

    @Override
    public void adopt(Draft iteration, PartFormat.Assembly assembly) {
        inCall = true;
        open.put(iteration, new StagedIteration(context, iteration, (ChunkPlan) assembly));
        inCall = false;
    }

    @Override
    public void discard(Draft iteration) {
        inCall = true;
        planner.discard(iteration);
        StagedIteration staged = open.remove(iteration);
        if (staged != null) {
            staged.delete();
        }
        inCall = false;
    }

    @Override
    public void remove(long[] indices) {
        inCall = true;
        Path parent = store.resolve(NodePaths.DATA);
        Map<Long, List<String>> names = new HashMap<>();
        for (long index : indices) {
            names.put(index, new ArrayList<>(1));
        }
        for (String name : indices.length == 0 ? List.<String>of() : storage.list(parent)) {
            OptionalLong index = NodePaths.parseIndex(name);
            List<String> spellings = index.isPresent() ? names.get(index.getAsLong()) : null;
            if (spellings != null) {
                spellings.add(name);
            }
        }
        for (long index : indices) {
            for (String name : requireNonNull(names.get(index))) {
                work.remove(parent.resolve(name));
            }
        }
        inCall = false;
    }

    @Override
    public void close() {
        boolean consolidating = (consolidate || reconsolidate) && hasRoot && !inCall;
        inCall = true;
        open.clear();
        planner.close();
        if (consolidating) {
            runOrTidyUp(() -> Consolidation.write(context, store));
        }
        work.delete();
        if (workInside) {
            work.syncDirectory(store);
        }
    }

    /** Runs a first or last step, whose failure no call of {@link #close} follows. */
    private void runOrTidyUp(Runnable step) {
        try {
            step.run();
        } catch (OpenPmdException failure) {
            try {
                work.delete();
            } catch (StorageException second) {
                failure.addSuppressed(second);
            }
            throw failure;
        }
    }

    private StagedIteration staged(Draft iteration) {
        StagedIteration staged = open.get(iteration);
        if (staged == null) {
            staged = new StagedIteration(context, iteration);
            open.put(iteration, staged);
        }
        return staged;
    }
}
