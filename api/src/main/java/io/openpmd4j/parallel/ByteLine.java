package io.openpmd4j.parallel;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.parallel.Balancer.Item;
import java.util.Arrays;
import java.util.List;

/** Blocks laid end to end, each in row-major order, and cut into one run of bytes for each reader. */
final class ByteLine {
    /** Leaves room for the sums below. */
    private static final long MAX_BYTES = 1L << 61;

    private final List<Item> items;

    /** Where each block starts, and last the end of the line. */
    private final long[] boundaries;

    private int largestElement = 1;

    interface Receiver {
        void take(int reader, Item item, Box box);
    }

    ByteLine(List<Item> items) {
        this.items = items;
        boundaries = new long[items.size() + 1];
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            if (item.box().count() > (MAX_BYTES - boundaries[i]) / item.elementBytes()) {
                throw new UnsupportedFeatureException("over 2^61 bytes cannot be divided, at the block " + item.box());
            }
            boundaries[i + 1] = boundaries[i] + item.box().count() * item.elementBytes();
            largestElement = Math.max(largestElement, item.elementBytes());
        }
    }

    void cut(int readers, Receiver receiver) {
        long total = boundaries[items.size()];
        // A cut falls between elements, so only this much of the limit can be counted on.
        long sure = Math.max((total + total / 10) / readers - (largestElement - 1), divideUp(total, readers));
        long limit = sure + largestElement - 1;

        // From wholeFrom[n] on, n readers can finish the line with whole blocks.
        long[] wholeFrom = new long[readers + 1];
        wholeFrom[0] = total;
        for (int n = 1; n <= readers; n++) {
            wholeFrom[n] = boundaryFrom(wholeFrom[n - 1]) - limit;
        }

        long start = 0;
        for (int reader = 0; reader < readers && start < total; reader++) {
            int others = readers - reader - 1;
            long fair = divideUp(total - start, others + 1);
            long latest = Math.min(total, start + limit);
            long end;
            if (start >= wholeFrom[others + 1]) {
                end = nearestBoundary(start + fair, Math.max(start + 1, wholeFrom[others]), latest);
            } else {
                long earliest = Math.max(start + fair - fair / 10, total - others * sure);
                end = nearestBoundary(start + fair, earliest, latest);
                end = end >= 0 ? end : cutInside(start + fair, earliest, latest);
            }
            hand(reader, start, end, receiver);
            start = end;
        }
    }

    /** Returns the boundary in a window that is nearest to a position, or -1. */
    private long nearestBoundary(long position, long earliest, long latest) {
        long inside = Math.min(Math.max(position, earliest), latest);
        return nearer(position, boundaries[itemAt(inside)], boundaryFrom(inside), earliest, latest);
    }

    /** Cuts between planes if the window holds such a place, else between rows, and so on down to elements. */
    private long cutInside(long position, long earliest, long latest) {
        int index = itemAt(position);
        Box box = items.get(index).box();
        long step = boundaries[index + 1] - boundaries[index];
        for (int axis = 0; axis < box.rank(); axis++) {
            step /= box.extent(axis);
            long before = position - (position - boundaries[index]) % step;
            long cut = nearer(position, before, before + step, earliest, latest);
            if (cut >= 0) {
                return cut;
            }
        }
        throw new IllegalStateException("no element of " + box + " ends in " + earliest + ".." + latest);
    }

    private static long nearer(long position, long before, long after, long earliest, long latest) {
        if (before >= earliest && (after > latest || position - before <= after - position)) {
            return before;
        }
        return after <= latest ? after : -1;
    }

    private void hand(int reader, long start, long end, Receiver receiver) {
        for (int i = itemAt(start); boundaries[i] < end; i++) {
            Item item = items.get(i);
            long from = Math.max(0, start - boundaries[i]) / item.elementBytes();
            long to = (Math.min(end, boundaries[i + 1]) - boundaries[i]) / item.elementBytes();
            handElements(reader, item, item.box(), 0, from, to, receiver);
        }
    }

    /** Hands over a row-major run of a box as boxes. The box is one element thick on the axes before {@code axis}. */
    private static void handElements(int reader, Item item, Box box, int axis, long from, long to, Receiver receiver) {
        if (to - from == box.count()) {
            receiver.take(reader, item, box);
            return;
        }
        long layer = box.count() / box.extent(axis);
        for (long at = from; at < to; ) {
            long index = at / layer;
            long layers = at % layer == 0 ? Math.max(1, (to - at) / layer) : 1;
            long next = Math.min(to, (index + layers) * layer);
            Box slice = box.withRange(axis, box.offset(axis) + index, layers);
            handElements(reader, item, slice, axis + 1, at - index * layer, next - index * layer, receiver);
            at = next;
        }
    }

    /** Returns the index of the last boundary at or before a position. */
    private int itemAt(long position) {
        int found = Arrays.binarySearch(boundaries, position);
        return found >= 0 ? found : -found - 2;
    }

    /** Returns the first boundary at or after a position. */
    private long boundaryFrom(long position) {
        int found = Arrays.binarySearch(boundaries, position);
        return boundaries[found >= 0 ? found : -found - 1];
    }

    private static long divideUp(long bytes, int readers) {
        return (bytes + readers - 1) / readers;
    }
}
