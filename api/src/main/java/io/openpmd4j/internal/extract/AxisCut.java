package io.openpmd4j.internal.extract;

import com.google.common.math.LongMath;
import io.openpmd4j.error.MisuseException;

/**
 * The cells that are taken along one axis. Cell k of the result is the mean of {@code width} stored cells from
 * {@code first + k * step} on.
 *
 * @param count the cells of the result, or {@link #TO_THE_END}
 * @param width 1, or {@code step}
 * @param sliced whether the axis, which has one cell left, is to go
 */
public record AxisCut(long first, long step, long count, long width, boolean sliced) {
    static final long TO_THE_END = Long.MAX_VALUE;
    static final AxisCut ALL = new AxisCut(0, 1, TO_THE_END, 1, false);

    public AxisCut crop(long from, long cells) {
        if (from < 0 || cells < 1 || from >= count || (count != TO_THE_END && cells > count - from)) {
            throw new MisuseException("there are no " + cells + " cells from the index " + from + " on");
        }
        return new AxisCut(
                LongMath.saturatedAdd(first, LongMath.saturatedMultiply(from, step)), step, cells, width, sliced);
    }

    public AxisCut slice(long index) {
        return new AxisCut(crop(index, 1).first, step, 1, width, true);
    }

    public AxisCut stride(long every) {
        if (every < 1) {
            throw new MisuseException("a stride must be 1 or more, not " + every);
        } else if (every > 1 && width > 1) {
            throw new MisuseException("a stride cannot follow an average");
        }
        long cells = count == TO_THE_END ? count : (count - 1) / every + 1;
        return new AxisCut(first, LongMath.saturatedMultiply(step, every), cells, width, sliced);
    }

    public AxisCut average(long cells) {
        if (cells < 1) {
            throw new MisuseException("an average takes 1 or more cells, not " + cells);
        } else if (cells > 1 && step != width) {
            throw new MisuseException("an average cannot follow a stride");
        } else if (cells > count) {
            throw new MisuseException("blocks of " + cells + " cells do not fit into " + count);
        }
        long wider = LongMath.saturatedMultiply(width, cells);
        return cells == 1
                ? this
                : new AxisCut(first, wider, count == TO_THE_END ? count : count / cells, wider, sliced);
    }

    /** Returns the cut with no more cells than an axis of this length gives; that may be none. */
    AxisCut within(long length) {
        long fitting = first >= length || width > length - first ? 0 : (length - first - width) / step + 1;
        return new AxisCut(first, step, Math.min(count, fitting), width, sliced);
    }

    /** Returns the first cell of the result that takes a stored cell at or after {@code stored}, or else the count. */
    long firstFrom(long stored) {
        long beyond = stored - first - width;
        return beyond < 0 ? 0 : Math.min(count, beyond / step + 1);
    }

    /** Returns how many cells of the result take a stored cell before {@code stored}. */
    long countBefore(long stored) {
        return stored <= first ? 0 : Math.min(count, (stored - first - 1) / step + 1);
    }
}
