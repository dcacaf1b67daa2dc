package io.openpmd4j.analysis.plot;

import com.google.common.xml.XmlEscapers;
import java.awt.Shape;
import java.awt.geom.PathIterator;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Base64;
import java.util.Locale;

/** Draws SVG, in which lines are paths and text stays text. It needs no font. */
final class SvgCanvas implements Canvas {
    private final StringBuilder svg = new StringBuilder();

    SvgCanvas(int width, int height) {
        add("<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink'");
        add(" width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'", width, height);
        add(
                " font-family='DejaVu Sans, Helvetica, Arial, sans-serif' stroke-linecap='round' stroke-linejoin='round'>\n");
        fill(new Rectangle2D.Double(0, 0, width, height), 0xffffff);
    }

    String document() {
        return svg + "</svg>\n";
    }

    @Override
    public void stroke(Shape shape, int color, double width) {
        add("<path fill='none' stroke='#%06x' stroke-width='%.2f' d='%s'/>\n", color, width, path(shape));
    }

    @Override
    public void fill(Shape shape, int color) {
        add("<path fill='#%06x' d='%s'/>\n", color, path(shape));
    }

    @Override
    public void text(String text, double x, double y, double size, double anchor, boolean upright) {
        add(
                "<text transform='translate(%.2f %.2f)%s' font-size='%.2f' text-anchor='%s'>%s</text>\n",
                x,
                y,
                upright ? " rotate(-90)" : "",
                size,
                anchor == START ? "start" : anchor == END ? "end" : "middle",
                XmlEscapers.xmlContentEscaper().escape(Canvas.printable(text)));
    }

    @Override
    public void image(BufferedImage image, int left, int top) {
        add(
                "<image x='%d' y='%d' width='%d' height='%d' style='image-rendering:pixelated'"
                        + " xlink:href='data:image/png;base64,%s'/>\n",
                left,
                top,
                image.getWidth(),
                image.getHeight(),
                Base64.getEncoder().encodeToString(PngCanvas.encode(image)));
    }

    /** An inner svg element clips without an id, which would collide between pictures in one page. */
    @Override
    public void within(Rectangle2D area, Runnable action) {
        add(
                "<svg x='%1$.2f' y='%2$.2f' width='%3$.2f' height='%4$.2f' viewBox='%1$.2f %2$.2f %3$.2f %4$.2f'>\n",
                area.getX(), area.getY(), area.getWidth(), area.getHeight());
        action.run();
        add("</svg>\n");
    }

    private static String path(Shape shape) {
        StringBuilder path = new StringBuilder();
        double[] points = new double[6];
        for (PathIterator part = shape.getPathIterator(null); !part.isDone(); part.next()) {
            // The kinds are numbered: move, line, quadratic, cubic, close.
            int kind = part.currentSegment(points);
            path.append("MLQCZ".charAt(kind));
            for (int i = 0; kind != PathIterator.SEG_CLOSE && i < 2 * Math.max(1, kind); i++) {
                path.append(i == 0 ? "" : " ").append(Math.rint(100 * points[i]) / 100);
            }
        }
        return path.toString();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values));
    }
}
