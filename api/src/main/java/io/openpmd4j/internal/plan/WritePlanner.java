package io.openpmd4j.internal.plan;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the boxes that callers store, of any shape and in any order, into whole chunks, so that the cost of writing follows
 * the bytes and not the boxes. One planner serves a container.
 *
 * <p>A dataset's layout is chosen once enough of its boxes have come to show their pattern. Each batch is then sorted by
 * chunk. A chunk that is complete goes to the format straight from the callers' memory, on all threads. What there is of
 * the others waits in the {@link Stash}.
 */
public final class WritePlanner implements AutoCloseable {
    /** A layout is chosen from this many bytes or boxes, unless the dataset is complete earlier. */
    private static final int SAMPLE_BYTES = 256 << 10;

    private static final int SAMPLE_BOXES = 4096;

    /** Small chunks are handed to a thread together, up to this cost. */
    private static final int JOB_COST = 1 << 20;

    private final Workers workers;
    private final Stash stash;
    private final Layouts layouts;
    private final Map<Draft, Map<DraftNode, Plan>> plans = new HashMap<>();

    /** The format's choice of layouts. */
    public interface Layouts {
        /** Starts to store a dataset. It is called once for each that has a box, on the thread that writes. */
        ChunkStore open(Draft draft, DraftNode dataset, BoxPattern first);
    }

    /** What has come of one chunk, or of a dataset without a layout. */
    private static final class Waiting {
        final List<Stash.Extent> extents = new ArrayList<>(1);

        /** Overlapping boxes count twice. That only stores the chunk early; later boxes are then laid over it. */
        long elements;

        int boxes;

        void release() {
            extents.forEach(Stash.Extent::release);
        }
    }

    private static final class Plan {
        @Nullable
        ChunkStore store;

        @Nullable
        Waiting sample;

        Map<Box, Waiting> chunks = Map.of();
        List<BoxValues> arrived = List.of();
    }

    /** The work of one batch. */
    private static final class Batch {
        final List<Runnable> jobs = new ArrayList<>();
        long cost;

        void handOver(ChunkStore store, BoxValues whole) {
            store.takeWhole(whole, jobs);
            cost += store.cost(whole.byteCount());
        }
    }

    /** @param spillPath where values may wait that are too many for memory */
    public WritePlanner(FormatContext context, Path spillPath, Layouts layouts) {
        workers = context.workers();
        stash = new Stash(context.output(), spillPath);
        this.layouts = layouts;
    }

    /**
     * Takes boxes in order; where they overlap the later wins. Nothing refers to their memory afterwards.
     *
     * @param finish whether to store all that waits of this draft too. An iteration takes no more boxes after that
     */
    public void write(Draft draft, List<Piece> pieces, boolean finish) {
        Map<DraftNode, Plan> datasets = plans.get(draft);
        if (datasets == null && pieces.isEmpty()) {
            return;
        }
        if (datasets == null) {
            datasets = new LinkedHashMap<>();
            plans.put(draft, datasets);
        }
        List<DraftNode> touched = new ArrayList<>();
        for (Piece piece : pieces) {
            Plan plan = datasets.get(piece.dataset());
            if (plan == null) {
                plan = new Plan();
                datasets.put(piece.dataset(), plan);
            }
            if (plan.arrived.isEmpty()) {
                plan.arrived = new ArrayList<>(1);
                touched.add(piece.dataset());
            }
            plan.arrived.add(piece.data());
        }
        Batch batch = new Batch();
        for (DraftNode dataset : finish ? datasets.keySet() : touched) {
            plan(draft, dataset, requireNonNull(datasets.get(dataset)), finish, batch);
        }
        if (!batch.jobs.isEmpty()) {
            workers.forEach(batch.jobs, batch.cost, Runnable::run);
        }
        stash.park();
        if (finish && !draft.isRoot()) {
            plans.remove(draft);
        }
    }

    /** Forgets what waits of an iteration. */
    public void discard(Draft draft) {
        Map<DraftNode, Plan> datasets = plans.remove(draft);
        for (Plan plan : datasets == null ? List.<Plan>of() : datasets.values()) {
            plan.chunks.values().forEach(Waiting::release);
            if (plan.sample != null) {
                plan.sample.release();
            }
        }
    }

    @Override
    public void close() {
        plans.clear();
        stash.close();
    }

    private void plan(Draft draft, DraftNode dataset, Plan plan, boolean finish, Batch batch) {
        DatasetSpec spec = dataset.spec();
        List<BoxValues> boxes = plan.arrived;
        plan.arrived = List.of();
        if (plan.store == null) {
            if (!finish && keepAsSample(plan, spec, boxes)) {
                return;
            }
            boxes = withSample(plan, boxes);
            plan.store = layouts.open(draft, dataset, new BoxPattern(spec, boxes, finish && !draft.isRoot()));
        }
        ChunkStore store = plan.store;
        List<BoxValues> rest = takeWhole(plan, store, boxes, spec.shape(), batch);
        if (!rest.isEmpty() || (finish && !plan.chunks.isEmpty())) {
            planChunks(plan, store, spec, rest, finish, batch);
        }
    }

    /** Hands over the boxes that the layout takes as they are, and returns the rest. They are written side by side, so none may overlap. */
    private static List<BoxValues> takeWhole(
            Plan plan, ChunkStore store, List<BoxValues> boxes, Box dataset, Batch batch) {
        if (boxes.size() == 1
                && plan.chunks.isEmpty()
                && store.takesWhole(boxes.get(0).box(), dataset)) {
            batch.handOver(store, boxes.get(0));
            return List.of();
        }
        List<BoxValues> whole = new ArrayList<>(1);
        List<BoxValues> rest = new ArrayList<>(0);
        for (BoxValues values : boxes) {
            (store.takesWhole(values.box(), dataset) && !meetsWaiting(plan, store, values.box()) ? whole : rest)
                    .add(values);
        }
        if (whole.isEmpty()
                || (!store.keepsBoxesApart() && !(rest.isEmpty() && plan.chunks.isEmpty()))
                || overlap(boxes)) {
            return boxes;
        }
        for (BoxValues values : whole) {
            batch.handOver(store, values);
        }
        return rest;
    }

    private static boolean meetsWaiting(Plan plan, ChunkStore store, Box box) {
        for (Box chunk : plan.chunks.isEmpty() ? List.<Box>of() : store.grid().chunksOf(box)) {
            Waiting waiting = plan.chunks.get(chunk);
            if (waiting != null
                    && waiting.extents.stream().anyMatch(extent -> Boxes.sharedCount(extent.box(), box) > 0)) {
                return true;
            }
        }
        return false;
    }

    private static boolean overlap(List<BoxValues> boxes) {
        return boxes.size() > 1
                && !BoxIndex.visibleParts(boxes.stream().map(BoxValues::box).toList())
                        .isEmpty();
    }

    private boolean keepAsSample(Plan plan, DatasetSpec spec, List<BoxValues> boxes) {
        Waiting sample = plan.sample != null ? plan.sample : new Waiting();
        for (BoxValues values : boxes) {
            sample.elements += values.box().count();
        }
        sample.boxes += boxes.size();
        boolean filled = !spec.growable() && sample.elements >= spec.shape().count();
        if (filled || sample.elements >= SAMPLE_BYTES / spec.type().size() || sample.boxes >= SAMPLE_BOXES) {
            return false;
        }
        plan.sample = sample;
        stash.add(boxes, spec.shape(), sample.extents);
        return true;
    }

    private static List<BoxValues> withSample(Plan plan, List<BoxValues> later) {
        Waiting sample = plan.sample;
        if (sample == null) {
            return later;
        }
        List<BoxValues> all = new ArrayList<>();
        for (Stash.Extent extent : sample.extents) {
            extent.forEach(values -> {
                Slab copy = Slab.of(
                        values.box(),
                        Values.allocate(values.type(), values.box().count()));
                values.copyTo(copy);
                all.add(copy);
            });
        }
        sample.release();
        plan.sample = null;
        all.addAll(later);
        return all;
    }

    private void planChunks(
            Plan plan, ChunkStore store, DatasetSpec spec, List<BoxValues> boxes, boolean finish, Batch batch) {
        SortedMap<Box, List<BoxValues>> byChunk = store.grid().byChunk(boxes);
        if (finish) {
            plan.chunks.keySet().forEach(chunk -> byChunk.putIfAbsent(chunk, List.of()));
        }
        List<Layers> due = new ArrayList<>();
        List<Waiting> done = new ArrayList<>();
        long cost = 0;
        for (Map.Entry<Box, List<BoxValues>> entry : byChunk.entrySet()) {
            Box chunk = entry.getKey();
            List<BoxValues> arrived = entry.getValue();
            Waiting waiting = plan.chunks.isEmpty() ? null : plan.chunks.remove(chunk);
            long elements = waiting == null ? 0 : waiting.elements;
            long fresh = 0;
            for (BoxValues values : arrived) {
                fresh += Boxes.sharedCount(chunk, values.box());
            }
            if (!finish && elements + fresh < needed(chunk, spec)) {
                Waiting kept = waiting != null ? waiting : new Waiting();
                kept.elements += fresh;
                plan.chunks = plan.chunks.isEmpty() ? new HashMap<>() : plan.chunks;
                plan.chunks.put(chunk, kept);
                batch.jobs.add(() -> stash.add(arrived, chunk, kept.extents));
                batch.cost += fresh * spec.type().size();
                continue;
            }
            List<BoxValues> layers = arrived;
            if (waiting != null) {
                layers = new ArrayList<>(waiting.extents);
                layers.addAll(arrived);
                done.add(waiting);
            }
            due.add(new Layers(chunk, spec.shape(), layers));
            cost += store.cost(chunk.count() * spec.type().size());
            if (cost >= JOB_COST) {
                addPut(store, due, done, cost, batch);
                cost = 0;
            }
        }
        if (!due.isEmpty()) {
            addPut(store, due, done, cost, batch);
        }
    }

    private static void addPut(ChunkStore store, List<Layers> due, List<Waiting> done, long cost, Batch batch) {
        List<Layers> chunks = List.copyOf(due);
        List<Waiting> released = List.copyOf(done);
        due.clear();
        done.clear();
        batch.cost += cost;
        batch.jobs.add(() -> {
            store.put(chunks);
            released.forEach(Waiting::release);
        });
    }

    /** A dataset that grows is taken to grow along its first axis. */
    private static long needed(Box chunk, DatasetSpec spec) {
        Box dataset = spec.growable() && chunk.rank() > 0 ? spec.shape().withRange(0, 0, chunk.end(0)) : spec.shape();
        return Boxes.sharedCount(chunk, dataset);
    }
}
