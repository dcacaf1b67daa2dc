package io.openpmd4j.internal.plan;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The boxes that touch one chunk, the later over the earlier. They may reach beyond it, and leave gaps in it. */
public final class Layers implements BoxValues {
    /** Up to this many boxes, looking at each pair is quicker than marking their rows. */
    private static final int MAX_PAIRED = 200;

    private final Box chunk;
    private final Box inside;
    private final List<? extends BoxValues> layers;
    private final boolean covered;

    /** @param dataset the whole dataset, beyond which a chunk at its edge reaches */
    public Layers(Box chunk, Box dataset, List<? extends BoxValues> all) {
        this.chunk = chunk;
        inside = dataset.contains(chunk) ? chunk : chunk.intersection(dataset);
        int lowest = all.size() - 1;
        while (lowest >= 0
                && (all.get(lowest) instanceof Stash.Extent
                        || !all.get(lowest).box().contains(inside))) {
            lowest--;
        }
        covered = lowest >= 0;
        layers = lowest > 0 ? all.subList(lowest, all.size()) : all;
    }

    @Override
    public DataType type() {
        return layers.get(0).type();
    }

    /** The chunk. */
    @Override
    public Box box() {
        return chunk;
    }

    /** The part of the chunk that lies inside the dataset. */
    public Box inside() {
        return inside;
    }

    /** Whether one of the boxes alone is known to have all that lies {@link #inside}, so that nothing shows from below. */
    public boolean isCovered() {
        return covered;
    }

    /** Whether one of the boxes has the whole chunk. */
    public boolean isWhole() {
        return covered && inside.count() == chunk.count();
    }

    /** Returns the smallest box around what is stored in the chunk. */
    public Box bounds() {
        return covered ? inside : Boxes.around(layers).intersection(inside);
    }

    /** Leaves the gaps of the target as they are. */
    @Override
    public void copyTo(Slab target) {
        for (BoxValues layer : layers) {
            layer.copyTo(target);
        }
    }

    /** Visits the boxes, lowest first. Each is valid only during its call. */
    public void forEach(Consumer<BoxValues> action) {
        for (BoxValues layer : layers) {
            if (layer instanceof Stash.Extent stashed) {
                stashed.forEach(action);
            } else {
                action.accept(layer);
            }
        }
    }

    /** Returns few boxes that do not overlap, and together have just the elements that are stored in the chunk. */
    public List<Box> coverage() {
        if (covered) {
            return List.of(inside);
        }
        List<Box> boxes = new ArrayList<>();
        forEach(layer -> boxes.add(layer.box().intersection(inside)));
        if (fills(boxes)) {
            return List.of(inside);
        }
        Map<Integer, List<Box>> cut = BoxIndex.visibleParts(boxes);
        List<Box> disjoint = new ArrayList<>();
        for (int i = 0; i < boxes.size(); i++) {
            disjoint.addAll(cut.getOrDefault(i, List.of(boxes.get(i))));
        }
        return Boxes.join(disjoint, Long.MAX_VALUE);
    }

    /**
     * Writes the values into an uncompressed copy of the chunk, and no more of it than need be.
     *
     * @param array the chunk, or a larger array around it
     * @param stored whether the file may have values there already; otherwise it reads as zeros
     * @return the run of the array that was written
     */
    public Box write(WritableFile file, RawArray array, boolean stored) {
        Box span = Boxes.runAround(bounds(), array.box());
        boolean exact = covered && span.count() == inside.count();
        array.write(
                file,
                span,
                layers.size() == 1 ? layers.get(0) : this,
                exact ? RawArray.Background.NONE : stored ? RawArray.Background.STORED : RawArray.Background.ZEROS);
        return span;
    }

    /**
     * Returns the whole chunk as little-endian bytes on the heap, to be encoded.
     *
     * @param stored fills a buffer with the earlier copy; null if there is none
     */
    public PooledBuffer gather(@Nullable Consumer<ByteBuffer> stored) {
        PooledBuffer scratch = PooledBuffer.heap(ChunkCache.bytesOf(chunk, type()));
        try {
            if (stored != null && !covered) {
                stored.accept(scratch.buffer().duplicate().order(ByteOrder.LITTLE_ENDIAN));
            } else if (!covered || inside.count() < chunk.count()) {
                Slab.zero(scratch.buffer());
            }
            copyTo(Slab.ofBytes(type(), chunk, scratch.buffer()));
            return scratch;
        } catch (RuntimeException e) {
            throw Cleanup.after(e, scratch::close);
        }
    }

    private boolean fills(List<Box> boxes) {
        long count = 0;
        for (Box box : boxes) {
            count += box.count();
        }
        if (count < inside.count() || inside.count() > Integer.MAX_VALUE) {
            return false;
        }
        if (count == inside.count() && boxes.size() <= MAX_PAIRED) {
            return !anyTwoMeet(boxes);
        }
        BitSet stored = new BitSet((int) inside.count());
        for (Box box : boxes) {
            for (Runs runs = new Runs(box, inside, inside); runs.next(); ) {
                stored.set((int) runs.first(), (int) (runs.first() + runs.length()));
            }
        }
        return stored.nextClearBit(0) == inside.count();
    }

    private static boolean anyTwoMeet(List<Box> boxes) {
        int rank = boxes.get(0).rank();
        long[] starts = new long[boxes.size() * rank];
        long[] ends = new long[starts.length];
        for (int at = 0; at < starts.length; at++) {
            starts[at] = boxes.get(at / rank).offset(at % rank);
            ends[at] = boxes.get(at / rank).end(at % rank);
        }
        for (int one = 0; one < starts.length; one += rank) {
            if (meetsEarlier(starts, ends, one, rank)) {
                return true;
            }
        }
        return false;
    }

    private static boolean meetsEarlier(long[] starts, long[] ends, int one, int rank) {
        for (int other = 0; other < one; other += rank) {
            int axis = rank - 1;
            while (axis >= 0 && starts[one + axis] < ends[other + axis] && starts[other + axis] < ends[one + axis]) {
                axis--;
            }
            if (axis < 0) {
                return true;
            }
        }
        return false;
    }
}
