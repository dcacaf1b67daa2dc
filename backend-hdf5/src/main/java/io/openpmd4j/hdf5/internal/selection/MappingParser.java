package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.GlobalHeap;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.NameText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses the mappings of a virtual dataset, which are one object of the global heap (section III.F).
 *
 * <pre>
 * version:u8  count:length  ([1: flags:u8]  file  dataset  sourceSelection  virtualSelection)*  checksum:u32
 * name:       text and a NUL; or, if its flag is set, the number of an earlier mapping that has it:length
 * selection:  kind:u32  version:u32, and for none and all reserved:8
 * hyperslab   1: reserved:8  rank:u32  blocks:u32  (first:u32[rank]  last:u32[rank])*
 *             2: flags:u8  size:u32  rank:u32  (start, stride, count, block:u64)[rank]
 *             3: flags:u8  width:u8  rank:u32, then as 2 if it is regular and otherwise as 1, in numbers of that width
 * </pre>
 */
public final class MappingParser {
    private static final String NAME = "virtual dataset";
    private static final int SHARED_FILE = 1;
    private static final int SHARED_DATASET = 2;
    private static final int SAME_FILE = 4;
    private static final int NONE = 0;
    private static final int HYPERSLAB = 2;
    private static final int ALL = 3;
    private static final int REGULAR = 1;
    private static final int MAX_RANK = 32;

    private final Cursor in;
    private final List<Mapping> mappings = new ArrayList<>();
    private long memory;

    private MappingParser(Cursor in) {
        this.in = in;
    }

    /** Parses the mappings that a layout message points to: {@code collection:address index:u32}. */
    public static List<Mapping> parse(Hdf5File file, Cursor pointer, Box shape) {
        long collection = pointer.address();
        if (collection == Hdf5File.UNDEFINED) {
            return List.of();
        }
        var parser = new MappingParser(new GlobalHeap(file).checkedObject(collection, pointer.u32(), NAME));
        int version = parser.in.version(0, 1);
        for (long left = parser.in.length(); left != 0; left--) {
            parser.add(version == 0 ? 0 : parser.in.u8(), shape);
        }
        return parser.mappings;
    }

    /** Estimates the heap that so many parts of selections take, with their entries in an index. */
    public static long footprint(long parts, int rank) {
        return Math.min(parts, 1L << 40) * (400 + 80L * rank);
    }

    private void add(int flags, Box shape) {
        if (flags > (SHARED_FILE | SHARED_DATASET | SAME_FILE)) {
            throw new UnsupportedFeatureException(
                    "virtual HDF5 datasets with the flags " + flags + " are not supported");
        }
        String file = (flags & SAME_FILE) != 0
                ? Mapping.SAME_FILE
                : (flags & SHARED_FILE) != 0 ? earlier().file() : NameText.decode(in.terminated());
        String dataset = (flags & SHARED_DATASET) != 0 ? earlier().dataset() : NameText.decode(in.terminated());
        List<Hyperslab> from = selection();
        List<Hyperslab> to = selection();
        if (to != null && !to.isEmpty() && to.get(0).rank() != shape.rank()) {
            throw in.damaged("a selection has " + to.get(0).rank() + " axes, and the dataset has " + shape.rank());
        }
        spend(1, shape.rank());
        mappings.add(new Mapping(
                file,
                dataset,
                from,
                to != null ? to : Selection.of(Hyperslab.of(shape)).parts()));
    }

    private Mapping earlier() {
        long number = in.length();
        if (number < 0 || number >= mappings.size()) {
            throw in.damaged("mapping " + mappings.size() + " takes a name from mapping " + number);
        }
        return mappings.get((int) number);
    }

    /** Returns null for all elements, whatever the shape. */
    private @Nullable List<Hyperslab> selection() {
        long kind = in.u32();
        long version = in.u32();
        if ((kind == NONE || kind == ALL) && version == 1) {
            in.skip(8);
            return kind == ALL ? null : List.of();
        }
        if (kind != HYPERSLAB || version < 1 || version > 3) {
            throw new UnsupportedFeatureException(
                    "HDF5 selections of kind " + kind + " and version " + version + " are not supported");
        }
        boolean regular = version > 1 && (in.u8() & REGULAR) != 0;
        int width = version == 3 ? in.u8() : version == 2 ? 8 : 4;
        in.skip(version == 1 ? 8 : version == 2 ? 4 : 0);
        long rank = in.u32();
        if (rank < 1 || rank > MAX_RANK || (width != 2 && width != 4 && width != 8)) {
            throw in.damaged("a selection has " + rank + " axes and numbers of " + width + " bytes");
        }
        return regular ? regular((int) rank, width) : blocks((int) rank, width);
    }

    private List<Hyperslab> regular(int rank, int width) {
        Axis[] axes = new Axis[rank];
        int unlimited = 0;
        for (int axis = 0; axis < rank; axis++) {
            axes[axis] = axis(index(width), index(width), countOrUnlimited(width), countOrUnlimited(width));
            unlimited += axes[axis].size() == Axis.UNLIMITED ? 1 : 0;
        }
        if (unlimited > 1) {
            throw in.damaged("a selection has " + unlimited + " unlimited axes");
        }
        spend(1, rank);
        return unlimited == 1
                ? List.of(new Hyperslab(axes))
                : Selection.of(new Hyperslab(axes)).parts();
    }

    private Axis axis(long start, long stride, long count, long block) {
        if (count == 0 || block == 0) {
            return Axis.solid(start, 0);
        } else if (count == 1) {
            return Axis.solid(start, block);
        } else if (block == Axis.UNLIMITED || stride < block || (double) count * (double) stride >= 0x1p58) {
            throw in.damaged("a selection has " + count + " blocks of " + block + ", " + stride + " apart");
        }
        return new Axis(start, stride, block, count == Axis.UNLIMITED ? count : count * block);
    }

    private List<Hyperslab> blocks(int rank, int width) {
        long count = index(width);
        if (count > in.remaining() / (2L * rank * width)) {
            throw in.damaged("a selection of " + count + " blocks does not fit its " + in.remaining() + " bytes");
        }
        Hdf5File.requireRoom(count * 2 * rank * Long.BYTES, "selection");
        long[] corners = new long[(int) count * 2 * rank];
        Arrays.setAll(corners, unused -> index(width));
        return new BlockList(rank, corners).hyperslabs(parts -> spend(parts, rank));
    }

    private long countOrUnlimited(int width) {
        long value = in.unsigned(width);
        return value == -1L >>> (64 - 8 * width) ? Axis.UNLIMITED : checked(value);
    }

    private long index(int width) {
        return checked(in.unsigned(width));
    }

    private long checked(long value) {
        if (value < 0 || value >= 1L << 57) {
            throw in.damaged("a selection has the number " + Long.toUnsignedString(value));
        }
        return value;
    }

    private void spend(long parts, int rank) {
        memory += footprint(parts, rank);
        Hdf5File.requireRoom(memory, "virtual dataset's list of sources");
    }
}
