package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Reads the elements that a mapping takes from its source. A box that maps to a box goes straight into the caller's memory.
 * Strides, other shapes and other types pass through a window.
 *
 * @param type the source's
 * @param source fills a box of the source
 */
public record SelectionCopy(Selection from, Selection to, DataType type, Consumer<Slab> source) {
    private static final int WINDOW_BYTES = 4 << 20;

    /** Gaps are read along while they come to no more than this for each wanted element. */
    private static final int GAP_BYTES = 4096;

    /** Sets the elements of the target that lie in one part of the mapping's place. */
    public void read(int part, Slab target) {
        Hyperslab place = to.parts().get(part);
        Box wanted = place.packedIn(target.box());
        if (wanted.count() == 0) {
            return;
        }
        Hyperslab origin = from.parts().get(0);
        int[] axes = from.parts().size() == 1 && to.parts().size() == 1
                ? Boxes.matchAxes(origin.packed(), place.packed())
                : null;
        Box bounds = place.boundsOf(wanted);
        if (axes != null && type == target.type() && bounds.count() == wanted.count()) {
            gather(origin, target.part(bounds).movedTo(alongAxes(wanted, axes)));
            return;
        }
        for (Box piece : wanted.split(WINDOW_BYTES / type.size())) {
            Values values = Values.allocate(type, piece.count());
            if (axes != null) {
                gather(origin, Slab.of(alongAxes(piece, axes), values));
            } else {
                gatherRuns(piece, place.packed(), to.startOf(part), values);
            }
            place.unpack(converted(values, piece, target.type()), target);
        }
    }

    /** Returns a packed box of the place as one of the source, which has the same shape but for axes of extent 1. */
    private static Box alongAxes(Box box, int[] axes) {
        long[] offset = new long[axes.length];
        long[] extent = new long[axes.length];
        Arrays.setAll(offset, axis -> axes[axis] < 0 ? 0 : box.offset(axes[axis]));
        Arrays.setAll(extent, axis -> axes[axis] < 0 ? 1 : box.extent(axes[axis]));
        return Box.of(offset, extent);
    }

    /** Where the shapes differ, only the order of the elements is common to both. */
    private void gatherRuns(Box piece, Box packed, long start, Values values) {
        long length = 1;
        boolean whole = true;
        for (int axis = piece.rank() - 1; axis >= 0 && whole; axis--) {
            length *= piece.extent(axis);
            whole = piece.extent(axis) == packed.extent(axis);
        }
        Buffer buffer = values.buffer();
        int[] filled = {0};
        for (Box run : piece.split(length)) {
            from.forEachBox(start + Boxes.flatIndex(run, packed), length, (origin, box) -> {
                gather(origin, Slab.of(type, box, buffer, filled[0], box));
                filled[0] += (int) box.count();
            });
        }
    }

    /** Fills a packed box of the source. */
    private void gather(Hyperslab origin, Slab packed) {
        Box box = packed.box();
        Box bounds = origin.boundsOf(box);
        if (bounds.count() == box.count()) {
            source.accept(packed.movedTo(bounds));
        } else if (bounds.count() <= Math.min(WINDOW_BYTES, box.count() * GAP_BYTES) / type.size()) {
            try (PooledBuffer scratch = PooledBuffer.heap((int) bounds.count() * type.size())) {
                Slab array = Slab.ofBytes(type, bounds, scratch.buffer());
                source.accept(array);
                origin.pack(array, packed);
            }
        } else {
            int axis = 0;
            while (box.extent(axis) == 1) {
                axis++;
            }
            long half = box.extent(axis) / 2;
            gather(origin, packed.part(box.withRange(axis, box.offset(axis), half)));
            gather(origin, packed.part(box.withRange(axis, box.offset(axis) + half, box.extent(axis) - half)));
        }
    }

    /** Floats are rounded, as in libhdf5. A number that does not fit an integer type is an error, where libhdf5 would clip it. */
    private static Slab converted(Values values, Box box, DataType wanted) {
        DataType type = values.type();
        if (type == wanted) {
            return Slab.of(box, values);
        }
        if (type.isComplex() != wanted.isComplex() || wanted == DataType.BOOL) {
            throw new UnsupportedFeatureException("its " + type + " elements cannot be read as " + wanted);
        }
        try {
            boolean whole = !type.partType().isFloat() && wanted.isInteger();
            Attribute numbers =
                    whole ? Attribute.of(wanted, integers(values, wanted)) : Attribute.of(wanted, values.toDoubles());
            return Slab.ofBytes(wanted, box, numbers.bytes());
        } catch (MisuseException e) {
            throw new DamagedDataException(e.reason());
        }
    }

    private static long[] integers(Values values, DataType wanted) {
        long[] integers = values.toLongs();
        for (int i = 0; i < integers.length; i++) {
            if (integers[i] < 0 && (wanted == DataType.UINT64 || values.type() == DataType.UINT64)) {
                throw new DamagedDataException(values.format(i) + " does not fit the type " + wanted);
            }
        }
        return integers;
    }
}
