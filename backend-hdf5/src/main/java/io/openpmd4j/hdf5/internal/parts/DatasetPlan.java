package io.openpmd4j.hdf5.internal.parts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.wire.WireInput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Decides where the values of one dataset go, and which jobs will put those there that are not yet. */
final class DatasetPlan {
    /** What a chunk costs beyond its bytes. */
    private static final int CHUNK_COST = 1 << 10;

    /** A writer copies its own fragments if they have runs of this size. Shorter ones are gathered by one writer. */
    private static final int MIN_COPIED_RUN_BYTES = 4 << 10;

    private final String path;
    private final DatasetSpec spec;
    private final List<Source> sources = new ArrayList<>();
    private byte[] sharedLayout = {};

    /** A fragment, and the number of the part that has stored it. */
    record Source(int part, Fragment fragment) {}

    /** Takes a job that should go to one of the writers of some sources. */
    interface Jobs {
        void add(AssemblyJob job, List<Source> sources);
    }

    DatasetPlan(String path, DatasetSpec spec) {
        this.path = path;
        this.spec = spec;
    }

    /** Returns the chunk shape of a filtered dataset, which each writer works out for itself. */
    static long[] filteredChunk(FileRules rules, DatasetSpec spec) {
        long[] requested = rules.requestedChunk(spec);
        return requested.length > 0
                ? requested
                : ChunkGrid.chooseShape(spec.shape().extent(), spec.type().size(), RawLayout.CHUNK_BYTES);
    }

    /** Adds the next part's entry of a block list. */
    void add(int part, long firstRow, WireInput in) {
        byte[] layout = in.bytes();
        if (layout.length > 0) {
            if (sharedLayout.length > 0 && !Arrays.equals(sharedLayout, layout)) {
                throw unseenClaims();
            }
            sharedLayout = layout;
        }
        for (int left = in.count(); left > 0; left--) {
            sources.add(new Source(part, Fragment.read(in).movedBy(firstRow)));
        }
    }

    /** Plans a filtered dataset. The chunks that jobs build are still missing from the result. */
    Placement planFiltered(FileRules rules, Jobs jobs) {
        ChunkGrid grid = new ChunkGrid(filteredChunk(rules, spec));
        List<Placement.StoredChunk> chunks = new ArrayList<>();
        byChunk(grid, sources).forEach((chunk, all) -> {
            int lowest = all.size() - 1;
            while (lowest > 0 && !all.get(lowest).fragment().isEncoded()) {
                lowest--;
            }
            List<Source> layers = all.subList(lowest, all.size());
            Fragment first = layers.get(0).fragment();
            if (layers.size() == 1 && first.isEncoded()) {
                chunks.add(new Placement.StoredChunk(chunk, first.array().position(), first.encodedBytes()));
            } else {
                jobs.add(new AssemblyJob(spec, chunk, null, RawArray.Background.ZEROS, fragments(layers)), layers);
            }
        });
        return new Placement(grid.chunkShape(), 0, chunks);
    }

    /**
     * Plans an uncompressed dataset. If a part that does not count has claimed some of the shared range, such as a failed
     * attempt of a task, the dataset moves to a new one: that part has left values there, and may still be writing.
     *
     * @param partNames those of the parts that count
     */
    Placement planRaw(FormatContext context, FileRules rules, SharedFile file, Set<String> partNames, Jobs jobs) {
        RawLayout shared = sharedLayout.length == 0 ? null : RawLayout.read(spec, new WireInput(sharedLayout));
        List<Source> visible = visibleSources();
        long[] chunk = shared != null ? shared.chunk() : chunkOfNewRange(rules, visible);
        boolean stays = shared != null
                && partNames.containsAll(new Claims(context.output(), file.directory(), path, spec).close(shared));
        if (stays && chunk.length == 0) {
            visible.removeIf(source -> source.fragment().isInPlace());
        }
        int size = spec.type().size();
        SortedMap<Box, List<Source>> units = byChunk(
                new ChunkGrid(
                        chunk.length > 0
                                ? chunk
                                : ChunkGrid.chooseRun(spec.shape().extent(), size, RawLayout.CHUNK_BYTES)),
                visible);
        long chunkBytes = Box.whole(chunk).count() * size;
        long address = stays
                ? requireNonNull(shared).address()
                : file.end().reserve(chunk.length == 0 ? spec.byteCount() : units.size() * chunkBytes);
        List<Placement.StoredChunk> chunks = new ArrayList<>();
        units.forEach((unit, layers) -> {
            RawArray target = stays
                    ? requireNonNull(shared).arrayOf(unit)
                    : new RawArray(address + chunks.size() * chunkBytes, chunk.length == 0 ? spec.shape() : unit);
            if (chunk.length > 0) {
                chunks.add(new Placement.StoredChunk(unit, target.position(), Math.toIntExact(chunkBytes)));
            }
            List<Source> moving = new ArrayList<>();
            for (Source layer : layers) {
                Fragment fragment = layer.fragment();
                if (!fragment.isInPlace()) {
                    moving.add(layer);
                } else if (!stays) {
                    RawArray old = requireNonNull(shared).arrayOf(unit);
                    moving.add(new Source(layer.part(), new Fragment(fragment.box(), "", old, 0)));
                }
            }
            addCopies(target, moving, stays ? RawArray.Background.STORED : RawArray.Background.ZEROS, jobs);
        });
        return new Placement(chunk, address, chunks);
    }

    private void addCopies(RawArray target, List<Source> moving, RawArray.Background background, Jobs jobs) {
        List<Box> boxes = new ArrayList<>();
        boolean longRuns = true;
        for (Source source : moving) {
            Box box = source.fragment().box();
            long run = new Runs(box, box, target.box()).length();
            longRuns &= run == box.count() || run * spec.type().size() >= MIN_COPIED_RUN_BYTES;
            boxes.add(box);
        }
        if (!longRuns) {
            Box span = Boxes.runAround(Boxes.enclosing(boxes), target.box());
            jobs.add(new AssemblyJob(spec, span, target, background, fragments(moving)), moving);
            return;
        }
        for (Source source : moving) {
            Fragment fragment = source.fragment();
            jobs.add(
                    new AssemblyJob(spec, fragment.box(), target, RawArray.Background.NONE, List.of(fragment)),
                    List.of(source));
        }
    }

    /** Cuts from each source what later ones cover. */
    private List<Source> visibleSources() {
        Map<Integer, List<Box>> covered = BoxIndex.visibleParts(boxes(sources));
        if (!covered.isEmpty()) {
            requireApartInPlace();
        }
        List<Source> visible = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            for (Box box : covered.getOrDefault(i, List.of(source.fragment().box()))) {
                visible.add(new Source(source.part(), source.fragment().cutTo(box)));
            }
        }
        return visible;
    }

    /** Claims rule this out, unless the file system shows a stale listing. Nobody could then say whose values are stored. */
    private void requireApartInPlace() {
        List<Source> inPlace =
                sources.stream().filter(source -> source.fragment().isInPlace()).toList();
        List<Box> boxes = boxes(inPlace);
        BoxIndex index = new BoxIndex(boxes);
        for (int covered : BoxIndex.visibleParts(boxes).keySet()) {
            for (int other : index.meeting(boxes.get(covered))) {
                if (inPlace.get(other).part() != inPlace.get(covered).part()) {
                    throw unseenClaims();
                }
            }
        }
    }

    private StorageException unseenClaims() {
        return new StorageException("two writers of " + path + " did not see each other's files;"
                + " the file system must show a new file to all machines at once");
    }

    private long[] chunkOfNewRange(FileRules rules, List<Source> visible) {
        long[] requested = rules.requestedChunk(spec);
        if (requested.length > 0) {
            return requested;
        }
        List<BoxValues> outlines = new ArrayList<>();
        boxes(visible).forEach(box -> outlines.add(new Outline(spec.type(), box)));
        BoxPattern pattern = new BoxPattern(spec, outlines, true);
        return pattern.isDense() ? new long[0] : pattern.suitedChunk(RawLayout.CHUNK_BYTES, CHUNK_COST);
    }

    /** A box whose values the publisher never sees. */
    private record Outline(DataType type, Box box) implements BoxValues {
        @Override
        public void copyTo(Slab target) {
            throw new UnsupportedOperationException();
        }
    }

    private static SortedMap<Box, List<Source>> byChunk(ChunkGrid grid, List<Source> sources) {
        SortedMap<Box, List<Source>> byChunk = new TreeMap<>(Boxes::compare);
        for (Source source : sources) {
            for (Box chunk : grid.chunksOf(source.fragment().box())) {
                byChunk.computeIfAbsent(chunk, key -> new ArrayList<>(1))
                        .add(new Source(source.part(), source.fragment().cutTo(chunk)));
            }
        }
        return byChunk;
    }

    private static List<Fragment> fragments(List<Source> sources) {
        return Lists.transform(sources, Source::fragment);
    }

    private static List<Box> boxes(List<Source> sources) {
        return Lists.transform(sources, source -> source.fragment().box());
    }
}
