package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import java.util.List;
import java.util.stream.IntStream;

/** A field of one axis as a line, or a histogram as steps. */
final class FieldLine implements Chart {
    /** A long line is drawn through the extremes of blocks, of which a pixel has this many. */
    private static final int BLOCKS_IN_A_PIXEL = 2;

    private final Field whole;
    private final boolean binned;

    FieldLine(Field whole, boolean binned) {
        this.whole = whole;
        this.binned = binned;
    }

    @Override
    public List<Curves.Quantity> axes() {
        return whole.axes().stream().map(Curves.Quantity::of).toList();
    }

    @Override
    public String unit() {
        return whole.unit();
    }

    @Override
    public ValueRange range(Style style) {
        ValueRange range = new Blocks(Blocks.withinLimits(whole, style), 1).range;
        return binned ? range.union(ValueRange.of(0)) : range;
    }

    @Override
    public boolean isReduced(Style style) {
        return !binned && Blocks.withinLimits(whole, style).shape()[0] > 2L * BLOCKS_IN_A_PIXEL * style.width;
    }

    @Override
    public void draw(Canvas canvas, Style style) {
        Field field = Blocks.withinLimits(whole, style);
        Axis axis = field.axes().get(0);
        double[] x;
        double[] y;
        ValueRange range;
        if (isReduced(style)) {
            Blocks blocks = new Blocks(field, BLOCKS_IN_A_PIXEL * style.width);
            int points = 2 * blocks.count(0);
            double step = (axis.length() - 1.0) / (points - 1);
            x = IntStream.range(0, points)
                    .mapToDouble(i -> axis.coordinate(Math.min(axis.length() - 1, Math.round(i * step))))
                    .toArray();
            y = IntStream.range(0, points)
                    .mapToDouble(i -> blocks.value(i / 2, i % 2 == 1, style.scale))
                    .toArray();
            range = blocks.range;
        } else {
            double[] values = field.withNanGaps().load();
            int each = binned ? 2 : 1;
            x = IntStream.range(0, each * values.length)
                    .mapToDouble(i -> axis.coordinate(i / each) + (binned ? (i % 2 - 0.5) * axis.spacing() : 0))
                    .toArray();
            y = IntStream.range(0, x.length).mapToDouble(i -> values[i / each]).toArray();
            range = binned ? ValueRange.of(values).union(ValueRange.of(0)) : ValueRange.of(values);
        }
        new Curves(
                        Curves.Quantity.of(axis),
                        new Curves.Quantity(field.name(), field.unit()),
                        List.of(new Curves.Curve(field.name(), x, y)),
                        binned)
                .draw(canvas, style, Blocks.edges(axis), 0, style.rangeOr(range));
    }
}
