package io.openpmd4j;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.locate.Formats;
import java.util.BitSet;
import java.util.List;

/**
 * The elements of an array that hold data. The others were never written: they load as zeros, but are no zeros.
 *
 * <p>BP records what was written, and in JSON and TOML a {@code null} is no data. HDF5 and Zarr give every element a value, so there the fill value is data.
 * A coverage is immutable.
 */
public final class Coverage {
    private final Box shape;
    private final List<Box> boxes;
    private final BoxIndex index;
    private final long count;

    private Coverage(Box shape, List<Block> blocks) {
        this.shape = shape;
        List<Box> apart =
                BoxIndex.withoutOverlaps(blocks).stream().map(Block::box).toList();
        count = apart.stream().mapToLong(Box::count).sum();
        boxes = count > 0 && count == shape.count() ? List.of(shape) : Boxes.join(apart, Long.MAX_VALUE);
        index = new BoxIndex(boxes);
    }

    /** Returns that of a stored dataset. */
    public static Coverage of(Dataset dataset) {
        boolean mayHaveGaps = Formats.named(dataset.tree.series.backend.name()).showsGaps();
        return new Coverage(dataset.box(), mayHaveGaps ? dataset.blocks() : List.of(new Block(dataset.box())));
    }

    /** Returns what some boxes cover of an array. They must lie inside it, and may overlap. */
    public static Coverage of(Box shape, List<Box> written) {
        for (Box box : written) {
            if (!shape.contains(box)) {
                throw new MisuseException("the box " + box + " does not lie in " + shape);
            }
        }
        return new Coverage(shape, written.stream().map(Block::new).toList());
    }

    /** Returns whether a node's series keeps the gaps in what is written to it. Only BP does; the others store zeros there. */
    public static boolean isKeptIn(Node node) {
        return Formats.named(node.tree.series.backend.name()).keepsGaps();
    }

    /** Returns the number of elements that hold data. */
    public long count() {
        return count;
    }

    /** Returns whether all elements hold data. */
    public boolean isComplete() {
        return count == shape.count();
    }

    /** Returns the parts of a region that hold data. They are not empty, and do not overlap. */
    public List<Box> within(Box region) {
        if (!shape.contains(region)) {
            throw new MisuseException("the box " + region + " does not lie in " + shape);
        }
        return index.meeting(region).stream()
                .map(found -> boxes.get(found).intersection(region))
                .toList();
    }

    /** Returns the row-major indices, within a region of under 2^31 elements, of those that nobody wrote. */
    public BitSet gapsIn(Box region) {
        if (region.count() > Integer.MAX_VALUE) {
            throw new MisuseException("the box " + region + " has over 2^31 elements; ask for it in parts");
        }
        BitSet gaps = new BitSet();
        gaps.set(0, (int) region.count());
        for (Box part : within(region)) {
            for (Runs runs = new Runs(part, part, region); runs.next(); ) {
                gaps.clear((int) runs.second(), (int) (runs.second() + runs.length()));
            }
        }
        return gaps;
    }

    /** Returns the counts, such as {@code 4 of 64 elements}. */
    @Override
    public String toString() {
        return count + " of " + shape.count() + " elements";
    }
}
