package io.openpmd4j.internal.diff;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Dataset;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.inspect.Window;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Compares two arrays of one shape. A region is halved, along the edges of stored blocks where there are any, until it
 * fits the windows and is well filled, or holds no block. Chunks are thus decoded about once, and a sparse array costs what it stores.
 */
public final class ArrayDiff {
    /** Comparing this many elements costs about as much as one more load. */
    private static final int ELEMENTS_PER_LOAD = 2048;

    private final Tolerance tolerance;
    private final Window leftWindow = new Window();
    private final Window rightWindow = new Window();

    ArrayDiff(Tolerance tolerance) {
        this.tolerance = tolerance;
    }

    /** Returns whether two datasets have the same type, shape and elements. */
    public static boolean areEqual(Dataset left, Dataset right) {
        Elements a = requireNonNull(Elements.of(left));
        Elements b = requireNonNull(Elements.of(right));
        return a.type() == b.type()
                && a.shape().equals(b.shape())
                && new ArrayDiff(Tolerance.NONE).compare(a, b).isEmpty();
    }

    /** Describes the difference, if there is one. Either both hold strings, or neither does. */
    Optional<String> compare(Elements left, Elements right) {
        List<Box> blocks = new ArrayList<>();
        left.blocks().forEach(block -> blocks.add(block.box()));
        right.blocks().forEach(block -> blocks.add(block.box()));
        Pass pass = new Pass(left, right);
        if (left.type() == DataType.STRING) {
            left.shape().split(Window.capacity(DataType.STRING)).forEach(pass::compareStrings);
        } else if (left.shape().count() > 0) {
            pass.compare(left.shape(), blocks);
        }
        return pass.count == 0
                ? Optional.empty()
                : Optional.of(pass.count + " of " + left.shape().count() + " elements "
                        + (pass.count == 1 ? "differs" : "differ") + "; the first, at "
                        + Arrays.toString(pass.first) + ", is " + pass.firstValues);
    }

    private final class Pass {
        private final Elements left;
        private final Elements right;
        private long count;
        private long[] first = {};
        private String firstValues = "";

        Pass(Elements left, Elements right) {
            this.left = left;
            this.right = right;
        }

        void compare(Box region, List<Box> blocks) {
            if (blocks.isEmpty()) {
                boolean same = (left.isConstant() && right.isConstant())
                        ? tolerance.acceptsAsText(left.type(), left.background(), right.type(), right.background(), 0)
                        : tolerance.accepts(left.type(), left.background(), right.type(), right.background(), 0);
                if (!same) {
                    note(region, left.background(), right.background(), 0, region.count());
                }
            } else if (region.count() <= Math.min(Window.capacity(left.type()), Window.capacity(right.type()))
                    && !isSparse(region, blocks)) {
                compareLoaded(region);
            } else {
                for (Box half : halves(region, blocks)) {
                    compare(
                            half,
                            blocks.stream()
                                    .filter(block -> block.intersection(half).count() > 0)
                                    .toList());
                }
            }
        }

        void compareStrings(Box region) {
            List<byte[]> a = requireNonNull(left.dataset()).load(region).textBytes();
            List<byte[]> b = requireNonNull(right.dataset()).load(region).textBytes();
            for (int i = 0; i < a.size(); i++) {
                if (!Arrays.equals(a.get(i), b.get(i)) && count++ == 0) {
                    first = PlainTrees.positionOf(i, region);
                    firstValues = TreeDiff.sides(shown(a.get(i)), shown(b.get(i)));
                }
            }
        }

        private static String shown(byte[] string) {
            return TreeDiff.shown(Attribute.ofTextBytes(List.of(string)).withShape());
        }

        private void compareLoaded(Box region) {
            ByteBuffer a = left.load(region, leftWindow);
            ByteBuffer b = right.load(region, rightWindow);
            int mismatch = left.type() == right.type() ? a.mismatch(b) : 0;
            if (mismatch < 0) {
                return;
            }
            int firstIndex = -1;
            int different = 0;
            for (int i = mismatch / left.type().size(); i < region.count(); i++) {
                if (!tolerance.accepts(left.type(), a, right.type(), b, i) && different++ == 0) {
                    firstIndex = i;
                }
            }
            if (different > 0) {
                note(region, a, b, firstIndex, different);
            }
        }

        private void note(Box region, ByteBuffer a, ByteBuffer b, int index, long different) {
            long[] position = PlainTrees.positionOf(index, region);
            if (count == 0 || Arrays.compare(position, first) < 0) {
                first = position;
                firstValues = TreeDiff.sides(left.format(a, index), right.format(b, index));
            }
            count += different;
        }
    }

    /** Returns whether loading a region whole would cost far more than loading its blocks. */
    private static boolean isSparse(Box region, List<Box> blocks) {
        long worth = 0;
        for (int i = 0; i < blocks.size() && worth < region.count(); i++) {
            worth += 4 * blocks.get(i).intersection(region).count() + ELEMENTS_PER_LOAD;
        }
        return worth < region.count();
    }

    private static List<Box> halves(Box region, List<Box> blocks) {
        for (int axis = 0; axis < region.rank(); axis++) {
            long middle = region.offset(axis) + region.extent(axis) / 2;
            long cut = -1;
            for (Box block : blocks) {
                for (long edge : new long[] {block.offset(axis), block.end(axis)}) {
                    boolean inside = edge > region.offset(axis) && edge < region.end(axis);
                    cut = inside && (cut < 0 || Math.abs(edge - middle) < Math.abs(cut - middle)) ? edge : cut;
                }
            }
            if (cut >= 0) {
                return cutAt(region, axis, cut);
            }
        }
        int axis = 0;
        while (region.extent(axis) == 1) {
            axis++;
        }
        return cutAt(region, axis, region.offset(axis) + region.extent(axis) / 2);
    }

    private static List<Box> cutAt(Box region, int axis, long cut) {
        return List.of(
                region.withRange(axis, region.offset(axis), cut - region.offset(axis)),
                region.withRange(axis, cut, region.end(axis) - cut));
    }
}
