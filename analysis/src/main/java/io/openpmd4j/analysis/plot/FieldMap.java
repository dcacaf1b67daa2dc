package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import java.awt.Rectangle;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** A field of two axes in colours, with a colour bar. Where samples share pixels, these alternate between the extremes. */
final class FieldMap implements Chart {
    private static final int LOG_DECADES = 8;
    private static final int BLANK = 0xffffff;
    private static final int MARGINAL_COLOR = 0x9fb1c7;

    /** These are in font sizes. */
    private static final double MARGINAL = 3.2;

    private static final double COLOR_BAR = 8.2;

    private final Field whole;
    private final boolean firstAcross;
    private final boolean binned;

    /** A histogram has blank empty bins, and may have marginals. */
    FieldMap(Field whole, boolean firstAcross, boolean binned) {
        this.whole = whole;
        this.firstAcross = firstAcross;
        this.binned = binned;
    }

    /** The part of the field that a style shows, and where. */
    private record Layout(Field field, Axis x, Axis y, Ruler across, Ruler up, Frame frame, double marginal) {}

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
        return new Blocks(Blocks.withinLimits(whole, style), 1, 1).range;
    }

    @Override
    public boolean isReduced(Style style) {
        Layout layout = layout(style);
        return layout.x().length() > layout.frame().area.width || layout.y().length() > layout.frame().area.height;
    }

    @Override
    public void draw(Canvas canvas, Style style) {
        Layout layout = layout(style);
        Frame frame = layout.frame();
        Rectangle area = frame.area;
        Field field = layout.field();
        Blocks blocks =
                new Blocks(field, firstAcross ? area.width : area.height, firstAcross ? area.height : area.width);
        ValueRange range = style.rangeOr(blocks.range);
        Ruler level = Ruler.of(field.name(), field.unit(), scaleOf(style, range), range, style.limits, 0, LOG_DECADES);
        ColorMap colors =
                style.colors != null ? style.colors : level.diverges() ? ColorMap.DIVERGING : ColorMap.VIRIDIS;
        int width = blocks.count(firstAcross ? 0 : 1);
        int height = blocks.count(firstAcross ? 1 : 0);
        int[] columns = blocksAtPixels(layout.x(), width, layout.across(), area.width);
        int[] rows = blocksAtPixels(layout.y(), height, layout.up(), area.height);
        BufferedImage map = new BufferedImage(area.width, area.height, BufferedImage.TYPE_INT_RGB);
        for (int up = 0; up < rows.length; up++) {
            for (int right = 0; right < columns.length; right++) {
                int color = BLANK;
                if (rows[up] >= 0 && columns[right] >= 0) {
                    int block = firstAcross ? columns[right] * height + rows[up] : rows[up] * width + columns[right];
                    double value = blocks.value(block, (right + up) % 2 == 0, level.scale());
                    color = binned && value == 0 ? BLANK : colors.at(level.share(value));
                }
                map.setRGB(right, area.height - 1 - up, color);
            }
        }
        canvas.image(map, area.x, area.y);
        if (layout.marginal() > 0) {
            drawMarginal(canvas, layout, true);
            drawMarginal(canvas, layout, false);
        }
        frame.drawAxes(canvas, layout.across(), layout.up());
        drawColorBar(canvas, frame, layout.marginal(), level, colors);
    }

    private static Scale scaleOf(Style style, ValueRange range) {
        double low = Double.isFinite(style.limits.low()) ? style.limits.low() : range.minimum();
        double high = Double.isFinite(style.limits.high()) ? style.limits.high() : range.maximum();
        // With other limits, zero would not lie in the pale middle.
        boolean signed =
                style.limits.equals(Style.Limits.OPEN) ? Math.min(-low, high) > range.reach() / 10 : low == -high;
        return style.scale != Scale.AUTO ? style.scale : signed && high > 0 ? Scale.SYMMETRIC : Scale.LINEAR;
    }

    private Layout layout(Style style) {
        Field field = Blocks.withinLimits(whole, style);
        Axis x = field.axes().get(firstAcross ? 0 : 1);
        Axis y = field.axes().get(firstAcross ? 1 : 0);
        Ruler across = ruler(x, style.logAcross, style);
        Ruler up = ruler(y, false, style);
        double marginal = binned && style.marginals ? MARGINAL : 0;
        double shape = style.aspect * (up.high() - up.low()) / (across.high() - across.low());
        return new Layout(field, x, y, across, up, new Frame(style, marginal, marginal + COLOR_BAR, shape), marginal);
    }

    private static Ruler ruler(Axis axis, boolean log, Style style) {
        ValueRange span = log ? Curves.positive(Blocks.edges(axis)) : Blocks.edges(axis);
        Scale scale = log ? Scale.LOG : Scale.LINEAR;
        return Ruler.of(axis.label(), axis.unit(), scale, span, style.limitsOf(axis.label()), 0, LOG_DECADES);
    }

    /** Returns the block at the middle of each pixel, or -1 outside the grid. */
    private static int[] blocksAtPixels(Axis axis, int blocks, Ruler ruler, int pixels) {
        return IntStream.range(0, pixels)
                .map(pixel -> {
                    double share = (pixel + 0.5) / pixels;
                    if (axis.spacing() == 0) {
                        return (int) (share * blocks);
                    }
                    long sample = axis.nearest(ruler.at(share)).orElse(-1);
                    return sample < 0
                            ? -1
                            : (int) ((sample + (blocks < axis.length() ? 0.5 : 0)) * blocks / (double) axis.length());
                })
                .toArray();
    }

    /** Draws the sums over the other axis, above the map or to its right, with their largest as high as the band. */
    private static void drawMarginal(Canvas canvas, Layout layout, boolean above) {
        Frame frame = layout.frame();
        Axis axis = above ? layout.x() : layout.y();
        Ruler ruler = above ? layout.across() : layout.up();
        double[] sums = layout.field()
                .project((above ? layout.y() : layout.x()).label())
                .load();
        double most = Arrays.stream(sums).map(Math::abs).max().orElse(0);
        double band = (MARGINAL - 0.3) * frame.em;
        DoubleUnaryOperator along = place -> place <= ruler.low() ? 0 : Math.min(1, ruler.share(place));
        Path2D path = new Path2D.Double();
        path.moveTo(above ? frame.x(0) : frame.x(1), above ? frame.y(1) : frame.y(0));
        for (int point = -1; point <= 2 * sums.length; point++) {
            int corner = Math.max(0, Math.min(2 * sums.length - 1, point));
            double share = along.applyAsDouble(axis.coordinate(corner / 2) + (corner % 2 - 0.5) * axis.spacing());
            double size = corner == point && most > 0 ? band * Math.abs(sums[corner / 2]) / most : 0;
            path.lineTo(above ? frame.x(share) : frame.x(1) + size, above ? frame.y(1) - size : frame.y(share));
        }
        canvas.fill(path, MARGINAL_COLOR);
    }

    private static void drawColorBar(Canvas canvas, Frame frame, double marginal, Ruler level, ColorMap colors) {
        int left = (int) Math.round(frame.x(1) + (marginal + 1) * frame.em);
        Rectangle bar = new Rectangle(left, frame.area.y, (int) Math.round(1.2 * frame.em), frame.area.height);
        BufferedImage shades = new BufferedImage(bar.width, bar.height, BufferedImage.TYPE_INT_RGB);
        for (int y = 0; y < bar.height; y++) {
            for (int x = 0; x < bar.width; x++) {
                shades.setRGB(x, y, colors.at(1 - (y + 0.5) / bar.height));
            }
        }
        canvas.image(shades, bar.x, bar.y);
        frame.outline(canvas, bar);
        frame.drawScale(canvas, level, bar.getMaxX(), 1);
    }
}
