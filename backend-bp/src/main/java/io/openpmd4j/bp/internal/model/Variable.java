package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;

/**
 * A global array in one step, or in several that continue each other.
 *
 * @param statistics whether its description has a place for minimum and maximum
 */
public record Variable(DataType type, Box shape, boolean compressed, boolean statistics, List<StoredBlock> blocks) {
    /** The extent that marks the axis along which the blocks of a joined array follow each other. */
    public static final long JOINED = -2;

    public static final int MAX_RANK = 64;

    /** Makes a variable from a shape as stored, placing the blocks if it is joined. */
    public static Variable of(
            DataType type, long[] shape, boolean compressed, boolean statistics, List<StoredBlock> blocks) {
        List<StoredBlock> placed = new ArrayList<>(blocks);
        long[] extent = shape.clone();
        for (int axis = 0; axis < extent.length; axis++) {
            if (extent[axis] == JOINED) {
                extent[axis] = 0;
                for (int i = 0; i < placed.size(); i++) {
                    Box box = placed.get(i).box();
                    long[] offset = new long[extent.length];
                    offset[axis] = extent[axis];
                    placed.set(i, placed.get(i).at(box(offset, box.extent(), type)));
                    extent[axis] += box.extent(axis);
                }
            }
        }
        return new Variable(type, box(new long[extent.length], extent, type), compressed, statistics, placed);
    }

    /** Makes a box from numbers in a file. */
    public static Box box(long[] offset, long[] extent, DataType type) {
        try {
            Box box = Box.of(offset, extent);
            if (box.count() > Long.MAX_VALUE / 2 / type.size()) {
                throw new DamagedDataException("the region " + box + " has over 2^62 bytes");
            }
            return box;
        } catch (MisuseException e) {
            throw new DamagedDataException(e.reason(), e);
        }
    }

    /** Adds the blocks of a later step, whose shape holds. */
    public Variable continuedBy(Variable later) {
        if (later.type != type || later.shape.rank() != shape.rank()) {
            throw new DamagedDataException(
                    "one iteration has it as " + type + shape + " and as " + later.type + later.shape);
        }
        List<StoredBlock> all = new ArrayList<>(blocks);
        all.addAll(later.blocks);
        return new Variable(type, later.shape, compressed, statistics, all);
    }
}
