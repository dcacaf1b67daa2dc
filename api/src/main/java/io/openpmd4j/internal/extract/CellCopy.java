package io.openpmd4j.internal.extract;

import com.google.common.collect.Iterables;
import io.openpmd4j.Coverage;
import io.openpmd4j.Dataset;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.Window;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Reads the cells that a cut takes of a mesh component, in pieces, and hands on each or the mean of each block. */
final class CellCopy {
    private static final int MAX_LOADED = 1 << 19;
    private static final int MAX_MADE = 1 << 17;

    private final Dataset from;
    private final List<AxisCut> cuts;
    private final boolean averages;
    private final int last;

    private interface CellAction {
        /** The element {@code stored} of a load goes to the element {@code made} of a piece. */
        void accept(int stored, int made);
    }

    /** @param cuts one for each axis, within the dataset */
    CellCopy(Dataset from, List<AxisCut> cuts) {
        this.from = from;
        this.cuts = cuts;
        averages = cuts.stream().anyMatch(cut -> cut.width() > 1);
        last = cuts.size() - 1;
    }

    /** Returns the type of the result. */
    DataType type() {
        DataType type = from.type();
        if (!averages || type.partType() == DataType.FLOAT32) {
            return type;
        }
        return type.isComplex() ? DataType.COMPLEX128 : DataType.FLOAT64;
    }

    /** @param allCells whether to copy also what the dataset does not store */
    void copy(BiConsumer<Box, Values> to, boolean allCells) {
        Box whole = from.box();
        List<Box> stored = allCells
                ? List.of(whole)
                : TreeCopy.readHalfWay(from::blocks).stream().map(Block::box).toList();
        Coverage data = TreeCopy.readHalfWay(() -> Coverage.of(from));
        Box result = Box.whole(cuts.stream().mapToLong(AxisCut::count).toArray());
        List<Box> touched =
                stored.stream().map(this::madeOf).filter(box -> box.count() > 0).toList();
        Window window = new Window();
        for (Box region : Coverage.of(result, touched).within(result)) {
            for (Box piece : region.split(MAX_MADE)) {
                to.accept(withoutSlices(piece), averages ? means(piece, data, window) : picked(piece, window));
            }
        }
    }

    private Values picked(Box piece, Window window) {
        Box span = spanOf(piece);
        if (span.count() == piece.count()) {
            return Values.of(from.type(), load(span, window));
        }
        int size = from.type().size();
        ByteBuffer made = ByteBuffer.allocate((int) piece.count() * size).order(ByteOrder.LITTLE_ENDIAN);
        for (Box part : partsOf(span)) {
            ByteBuffer stored = load(part, window);
            visit(part, piece, (source, target) -> made.put(target * size, stored, source * size, size));
        }
        return Values.of(from.type(), made);
    }

    /** Cells that nobody wrote count in no mean. */
    private Values means(Box piece, Coverage data, Window window) {
        int parts = from.type().isComplex() ? 2 : 1;
        double[] sums = new double[parts * (int) piece.count()];
        long[] counts = new long[(int) piece.count()];
        for (Box part : partsOf(spanOf(piece))) {
            double[] stored = Reals.toDoubles(from.type(), load(part, window));
            BitSet gaps = data.isComplete() ? new BitSet() : data.gapsIn(part);
            visit(part, piece, (source, target) -> {
                if (!gaps.get(source)) {
                    counts[target]++;
                    for (int i = 0; i < parts; i++) {
                        sums[parts * target + i] += stored[parts * source + i];
                    }
                }
            });
        }
        Arrays.setAll(sums, i -> sums[i] / (double) counts[i / parts]);
        return Reals.of(type(), sums);
    }

    /** Returns loads of bounded size for a span, without those that a stride passes over. */
    private Iterable<Box> partsOf(Box span) {
        return Iterables.filter(
                span.split(Math.min(MAX_LOADED, Window.capacity(from.type()))),
                part -> madeOf(part).count() > 0);
    }

    private ByteBuffer load(Box box, Window window) {
        return TreeCopy.readHalfWay(() -> window.load(from, box));
    }

    private void visit(Box part, Box piece, CellAction action) {
        visit(part, piece, 0, 0, 0, action);
    }

    private void visit(Box part, Box piece, int axis, long stored, long made, CellAction action) {
        AxisCut cut = cuts.get(axis);
        long storedRow = stored * part.extent(axis) - part.offset(axis);
        long madeRow = made * piece.extent(axis) - piece.offset(axis);
        long end = cut.countBefore(part.end(axis));
        for (long cell = cut.firstFrom(part.offset(axis)); cell < end; cell++) {
            long start = cut.first() + cell * cut.step();
            long stop = Math.min(start + cut.width(), part.end(axis));
            for (long index = Math.max(start, part.offset(axis)); index < stop; index++) {
                if (axis == last) {
                    action.accept((int) (storedRow + index), (int) (madeRow + cell));
                } else {
                    visit(part, piece, axis + 1, storedRow + index, madeRow + cell, action);
                }
            }
        }
    }

    /** Returns the cells of the result that take any of these stored cells. */
    private Box madeOf(Box stored) {
        long[] offset = new long[cuts.size()];
        long[] extent = new long[cuts.size()];
        for (int axis = 0; axis <= last; axis++) {
            offset[axis] = cuts.get(axis).firstFrom(stored.offset(axis));
            extent[axis] = Math.max(0, cuts.get(axis).countBefore(stored.end(axis)) - offset[axis]);
        }
        return Box.of(offset, extent);
    }

    private Box spanOf(Box piece) {
        long[] offset = new long[cuts.size()];
        long[] extent = new long[cuts.size()];
        for (int axis = 0; axis <= last; axis++) {
            AxisCut cut = cuts.get(axis);
            offset[axis] = cut.first() + piece.offset(axis) * cut.step();
            extent[axis] = (piece.extent(axis) - 1) * cut.step() + cut.width();
        }
        return Box.of(offset, extent);
    }

    private Box withoutSlices(Box piece) {
        int[] kept = IntStream.rangeClosed(0, last)
                .filter(axis -> !cuts.get(axis).sliced())
                .toArray();
        return Box.of(
                Arrays.stream(kept).mapToLong(piece::offset).toArray(),
                Arrays.stream(kept).mapToLong(piece::extent).toArray());
    }
}
