package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Elements of an array in row-major order: those of one hyperslab after those of another. */
public final class Selection {
    private final List<Hyperslab> parts;

    /** For each part, and then for the end, the number of elements before it. */
    private final long[] starts;

    /** The parts are not empty, and have no unlimited axis. */
    Selection(List<Hyperslab> parts) {
        this.parts = parts;
        starts = new long[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = starts[part] + parts.get(part).packed().count();
            if (starts[part + 1] >= 1L << 57) {
                throw new DamagedDataException("damaged HDF5 selection: it has over 2^57 elements");
            }
        }
    }

    static Selection of(Hyperslab hyperslab) {
        return new Selection(hyperslab.packed().count() == 0 ? List.of() : List.of(hyperslab));
    }

    public List<Hyperslab> parts() {
        return parts;
    }

    long count() {
        return starts[parts.size()];
    }

    long startOf(int part) {
        return starts[part];
    }

    boolean liesIn(Box shape) {
        return parts.stream().allMatch(part -> shape.contains(part.bounds()));
    }

    /** Visits, in order, the packed boxes that make up a run of this selection's elements. */
    void forEachBox(long first, long count, BiConsumer<Hyperslab, Box> action) {
        for (long next = first; next < first + count; ) {
            int found = Arrays.binarySearch(starts, next);
            int part = found >= 0 ? found : -found - 2;
            Box box = longestRun(parts.get(part).packed(), next - starts[part], first + count - next);
            action.accept(parts.get(part), box);
            next += box.count();
        }
    }

    /** Returns the largest box that starts at an element, has no gaps in row-major order, and at most so many elements. */
    private static Box longestRun(Box array, long index, long most) {
        long[] offset = new long[array.rank()];
        long[] extent = new long[array.rank()];
        long rest = index;
        long room = most;
        for (int axis = array.rank() - 1; axis >= 0; axis--) {
            offset[axis] = rest % array.extent(axis);
            rest /= array.extent(axis);
            extent[axis] = Math.max(1, Math.min(room, array.extent(axis) - offset[axis]));
            room = extent[axis] == array.extent(axis) ? room / extent[axis] : 0;
        }
        return Box.of(offset, extent);
    }
}
