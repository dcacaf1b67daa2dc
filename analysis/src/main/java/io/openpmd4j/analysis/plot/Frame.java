package io.openpmd4j.analysis.plot;

import io.openpmd4j.error.MisuseException;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;

/**
 * The rectangle that holds the data, with its axes and title. Margins do not depend on the text, so that the frames of a
 * movie line up, and a PNG and an SVG agree.
 */
final class Frame {
    /** About the width of a character, as a share of the font size. */
    static final double CHARACTER = 0.58;

    private static final double LEFT = 5.8;
    private static final double BOTTOM = 3.8;
    private static final double TICK_FONT = 0.87;
    private static final int GRID = 0xe4e4e4;

    /** Java 2D is slow with, and SVG has no use for, places further outside. */
    private static final double FAR = 1e3;

    final Rectangle area;
    final double em;

    private final Style style;
    private final double above;

    /**
     * Places the rectangle.
     *
     * @param above the font sizes that stay free between it and the title
     * @param right those that stay free to its right
     * @param shape its height over its width; NaN to fill the picture
     */
    Frame(Style style, double above, double right, double shape) {
        this.style = style;
        this.above = above;
        em = style.em();
        double top = (above + (style.title.isEmpty() ? 1 : 2.8)) * em;
        double freeWidth = style.width - (LEFT + right) * em;
        double freeHeight = style.height - top - BOTTOM * em;
        if (Math.min(freeWidth, freeHeight) < 2 * em) {
            throw new MisuseException("a picture of " + style.width + " by " + style.height
                    + " pixels has no room beside text of " + Math.round(em) + " pixels");
        }
        double width = Double.isNaN(shape) ? freeWidth : Math.max(2, Math.min(freeWidth, freeHeight / shape));
        double height = Double.isNaN(shape) ? freeHeight : Math.max(2, Math.min(freeHeight, freeWidth * shape));
        area = new Rectangle(
                (int) Math.round(LEFT * em + (freeWidth - width) / 2),
                (int) Math.round(top + (freeHeight - height) / 2),
                (int) Math.round(width),
                (int) Math.round(height));
    }

    double x(double share) {
        return area.x + Math.max(-FAR, Math.min(FAR, share)) * area.width;
    }

    double y(double share) {
        return area.y + (1 - Math.max(-FAR, Math.min(FAR, share))) * area.height;
    }

    void drawGrid(Canvas canvas, Ruler across, Ruler up) {
        for (Ruler.Tick tick : marksAcross(across).ticks()) {
            if (!tick.text().isEmpty()) {
                line(canvas, x(tick.share()), y(0), x(tick.share()), y(1), GRID);
            }
        }
        for (Ruler.Tick tick : marksUp(up).ticks()) {
            if (!tick.text().isEmpty()) {
                line(canvas, x(0), y(tick.share()), x(1), y(tick.share()), GRID);
            }
        }
    }

    void drawAxes(Canvas canvas, Ruler across, Ruler up) {
        outline(canvas, area);
        Ruler.Marks marks = marksAcross(across);
        for (Ruler.Tick tick : marks.ticks()) {
            double x = x(tick.share());
            line(canvas, x, y(0), x, y(0) + length(tick), 0);
            if (!tick.text().isEmpty()) {
                canvas.text(tick.text(), x, y(0) + 1.4 * em, TICK_FONT * em, Canvas.MIDDLE, false);
            }
        }
        label(canvas, marks.label(), x(0.5), y(0) + 2.9 * em, em, false);
        drawScale(canvas, up, x(0), -1);
        if (!style.title.isEmpty()) {
            label(canvas, style.title, style.width / 2.0, y(1) - (above + 0.9) * em, 1.1 * em, false);
        }
    }

    /** Draws ticks and a label on the left of a vertical edge, with the side -1, or on its right, with 1. */
    void drawScale(Canvas canvas, Ruler ruler, double edge, int side) {
        Ruler.Marks marks = marksUp(ruler);
        for (Ruler.Tick tick : marks.ticks()) {
            double y = y(tick.share());
            line(canvas, edge, y, edge + side * length(tick), y, 0);
            if (!tick.text().isEmpty()) {
                double anchor = side < 0 ? Canvas.END : Canvas.START;
                canvas.text(tick.text(), edge + side * 0.55 * em, y + 0.3 * em, TICK_FONT * em, anchor, false);
            }
        }
        int longest = marks.ticks().stream()
                .mapToInt(tick -> tick.text().length())
                .max()
                .orElse(0);
        // The same room for all short texts keeps the label still in a movie.
        double room = longest <= 4 ? 3.3 : 4.6;
        label(canvas, marks.label(), edge + (side < 0 ? -room : room + 0.6) * em, y(0.5), em, true);
    }

    void outline(Canvas canvas, Rectangle box) {
        double half = stroke() / 2;
        canvas.stroke(
                new Rectangle2D.Double(box.x - half, box.y - half, box.width + stroke(), box.height + stroke()),
                0,
                stroke());
    }

    /** Returns the width of the thinnest lines. */
    double stroke() {
        return Math.max(1, em / 15);
    }

    /** A text that is too long for the picture gets smaller. */
    private void label(Canvas canvas, String text, double x, double y, double size, boolean upright) {
        double room = 2 * (upright ? Math.min(y, style.height - y) : Math.min(x, style.width - x)) - em;
        canvas.text(text, x, y, Math.min(size, room / (CHARACTER * text.length())), Canvas.MIDDLE, upright);
    }

    private Ruler.Marks marksAcross(Ruler ruler) {
        return ruler.marks((int) (area.width / (4.5 * em)));
    }

    private Ruler.Marks marksUp(Ruler ruler) {
        return ruler.marks((int) (area.height / (2.4 * em)));
    }

    private double length(Ruler.Tick tick) {
        return (tick.text().isEmpty() ? 0.18 : 0.33) * em;
    }

    /** Draws a horizontal or vertical line through the middles of pixels. */
    private void line(Canvas canvas, double x1, double y1, double x2, double y2, int color) {
        canvas.stroke(
                x1 == x2
                        ? new Line2D.Double(Math.floor(x1) + 0.5, y1, Math.floor(x2) + 0.5, y2)
                        : new Line2D.Double(x1, Math.floor(y1) + 0.5, x2, Math.floor(y2) + 0.5),
                color,
                stroke());
    }
}
