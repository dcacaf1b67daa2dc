package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;

/** Samples that are interpolated linearly to other points of one axis. Beyond its ends, the last value holds. */
final class Shifted extends Derived {
    private final int axis;
    private final Coordinates from;
    private final Coordinates to;

    private Shifted(Samples source, int axis, Coordinates to) {
        super(List.of(source));
        this.axis = axis;
        this.to = to;
        from = source.axes().get(axis);
    }

    /** Returns components on one grid: along each axis that of the most staggered, which in a Yee grid is the cells' centres. */
    static List<Samples> toCommonGrid(List<Samples> components) {
        List<Samples> shifted = new ArrayList<>(components);
        List<List<Coordinates>> grids = components.stream().map(Samples::axes).toList();
        for (int axis = 0; axis < grids.get(0).size(); axis++) {
            Coordinates common = grids.get(0).get(axis);
            for (List<Coordinates> grid : grids) {
                Coordinates own = grid.get(axis);
                if (own.position() > common.position()
                        || (own.position() == common.position() && own.length() < common.length())) {
                    common = own;
                }
            }
            for (int i = 0; i < grids.size(); i++) {
                Coordinates own = grids.get(i).get(axis);
                if (own.length() != common.length() || own.at(0) != common.at(0)) {
                    shifted.set(i, new Shifted(shifted.get(i), axis, common));
                }
            }
        }
        return shifted;
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Shifted(others.get(0), axis, to);
    }

    @Override
    public List<Coordinates> axes() {
        List<Coordinates> axes = new ArrayList<>(source.axes());
        axes.set(axis, to);
        return axes;
    }

    @Override
    public boolean isUniform() {
        return source.isUniform();
    }

    /** A sample holds data if both that it lies between do. */
    @Override
    protected Coverage findCoverage() {
        if (source.coverage().isComplete()) {
            return Coverage.of(box(), List.of(box()));
        }
        return Coverage.of(box(), common(covered(this::lower), Coverage.of(box(), covered(this::upper))));
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        BoxReader reader = new BoxReader(source, Double.NaN);
        return (box, into) -> {
            long first = lower(box.offset(axis));
            int rows = (int) (upper(box.end(axis) - 1) - first + 1);
            double[] values = reader.read(box.withRange(axis, first, rows));
            int length = (int) box.extent(axis);
            int pitch = BoxReader.pitch(box, axis);
            int[] lows = new int[length];
            double[] shares = new double[length];
            for (int i = 0; i < length; i++) {
                long low = lower(box.offset(axis) + i);
                lows[i] = (int) (low - first);
                shares[i] = share(box.offset(axis) + i, low);
            }
            for (int outer = 0, next = 0; next < box.count(); outer++) {
                for (int i = 0; i < length; i++) {
                    double share = shares[i];
                    for (int at = (outer * rows + lows[i]) * pitch, end = at + pitch; at < end; at++) {
                        into[next++] = share == 0 ? values[at] : values[at] + share * (values[at + pitch] - values[at]);
                    }
                }
            }
        };
    }

    private long lower(long index) {
        return from.below(to.at(index));
    }

    private long upper(long index) {
        long low = lower(index);
        return share(index, low) == 0 ? low : low + 1;
    }

    private double share(long index, long low) {
        return low + 1 == from.length()
                ? 0
                : Math.max(0, (to.at(index) - from.at(low)) / (from.at(low + 1) - from.at(low)));
    }

    /** Returns the boxes whose neighbours on one side hold data. */
    private List<Box> covered(LongUnaryOperator neighbour) {
        return source.coverage().within(source.box()).stream()
                .map(box -> {
                    long first = to.firstWhere(index -> neighbour.applyAsLong(index) >= box.offset(axis));
                    long end = to.firstWhere(index -> neighbour.applyAsLong(index) >= box.end(axis));
                    return box.withRange(axis, first, end - first);
                })
                .filter(box -> box.count() > 0)
                .toList();
    }
}
