package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.Axis;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.function.Function;

/** Lines of one unit over one axis. A point that is not finite is a gap. */
final class Curves implements Chart {
    /** Black, and colours by Okabe and Ito that the colour-blind tell apart. */
    private static final int[] COLORS = {0, 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00};

    private static final int MOST_MARKERS = 60;
    private static final int LOG_DECADES = 16;
    private static final double MARGIN = 1 / 30.0;

    private final Quantity across;
    private final Quantity up;
    private final List<Curve> curves;
    private final boolean steps;

    record Quantity(String name, String unit) {
        static Quantity of(Axis axis) {
            return new Quantity(axis.label(), axis.unit());
        }
    }

    record Curve(String name, double[] x, double[] y) {}

    /** Steps have two points for each bin, and start from zero. */
    Curves(Quantity across, Quantity up, List<Curve> curves, boolean steps) {
        this.across = across;
        this.up = up;
        this.curves = curves;
        this.steps = steps;
    }

    @Override
    public List<Quantity> axes() {
        return List.of(across);
    }

    @Override
    public String unit() {
        return up.unit();
    }

    @Override
    public ValueRange range(Style style) {
        return steps ? rangeOf(Curve::y).union(ValueRange.of(0)) : rangeOf(Curve::y);
    }

    @Override
    public boolean isReduced(Style style) {
        return false;
    }

    @Override
    public void draw(Canvas canvas, Style style) {
        draw(canvas, style, rangeOf(Curve::x), MARGIN, style.rangeOr(range(style)));
    }

    void draw(Canvas canvas, Style style, ValueRange span, double margin, ValueRange values) {
        Scale along = style.logAcross ? Scale.LOG : Scale.LINEAR;
        Ruler x = Ruler.of(
                across.name(),
                across.unit(),
                along,
                style.logAcross ? positive(span) : span,
                style.limitsOf(across.name()),
                margin,
                LOG_DECADES);
        Ruler y = Ruler.of(up.name(), up.unit(), style.scale, values, style.limits, MARGIN, LOG_DECADES);
        boolean legend = curves.size() > 1 && curves.size() <= COLORS.length;
        Frame frame = new Frame(style, legend ? 1.4 : 0, 2, style.aspect * (y.high() - y.low()) / (x.high() - x.low()));
        frame.drawGrid(canvas, x, y);
        canvas.within(frame.area, () -> {
            for (int i = 0; i < curves.size(); i++) {
                // Among many lines, black would stand out.
                int color = COLORS[curves.size() <= COLORS.length ? i : 1 + i % (COLORS.length - 1)];
                drawCurve(canvas, frame, curves.get(i), color, x, y);
            }
        });
        frame.drawAxes(canvas, x, y);
        if (legend) {
            drawLegend(canvas, frame);
        }
    }

    /** A logarithmic axis has no room for what lies at zero or before. */
    static ValueRange positive(ValueRange span) {
        return span.minimum() > 0 ? span : ValueRange.of(span.smallestMagnitude(), Math.max(0, span.maximum()));
    }

    private void drawCurve(Canvas canvas, Frame frame, Curve curve, int color, Ruler x, Ruler y) {
        boolean few = curves.size() <= COLORS.length;
        boolean marked = !steps && few && curve.x().length <= MOST_MARKERS;
        Path2D path = new Path2D.Double();
        boolean joined = false;
        for (int i = 0; i < curve.x().length; i++) {
            if (!isDrawn(curve, i, x, y)) {
                joined = false;
                continue;
            }
            double left = frame.x(x.share(curve.x()[i]));
            double top = frame.y(y.share(curve.y()[i]));
            if (joined) {
                path.lineTo(left, top);
            } else {
                path.moveTo(left, top);
            }
            if (marked || (!joined && !isDrawn(curve, i + 1, x, y))) {
                double size = 0.4 * frame.em;
                canvas.fill(new Ellipse2D.Double(left - size / 2, top - size / 2, size, size), color);
            }
            joined = true;
        }
        canvas.stroke(path, color, (few ? 1.8 : 1) * frame.stroke());
    }

    /** On a logarithmic scale, an empty bin drops out of the picture, and any other zero is a gap. */
    private boolean isDrawn(Curve curve, int index, Ruler x, Ruler y) {
        return index < curve.x().length
                && Double.isFinite(curve.x()[index])
                && Double.isFinite(curve.y()[index])
                && (x.scale() != Scale.LOG || curve.x()[index] > 0)
                && (y.scale() != Scale.LOG || steps || curve.y()[index] != 0);
    }

    private void drawLegend(Canvas canvas, Frame frame) {
        Rectangle2D area = frame.area;
        double length = curves.stream()
                .mapToDouble(curve -> 3 + Frame.CHARACTER * curve.name().length())
                .sum();
        double size = Math.min(0.9 * frame.em, area.getWidth() / length);
        double left = area.getCenterX() - (length - 1) * size / 2;
        double baseline = area.getY() - 0.6 * frame.em;
        for (int i = 0; i < curves.size(); i++) {
            double middle = baseline - 0.33 * size;
            canvas.stroke(new Line2D.Double(left, middle, left + 1.4 * size, middle), COLORS[i], 2.2 * frame.stroke());
            canvas.text(curves.get(i).name(), left + 1.9 * size, baseline, size, Canvas.START, false);
            left += (3 + Frame.CHARACTER * curves.get(i).name().length()) * size;
        }
    }

    private ValueRange rangeOf(Function<Curve, double[]> values) {
        return curves.stream().map(values).map(ValueRange::of).reduce(ValueRange.NONE, ValueRange::union);
    }
}
