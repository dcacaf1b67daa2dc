package io.openpmd4j.analysis.plot;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Shape;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws pixels, with Java 2D. */
final class PngCanvas implements Canvas {
    private final BufferedImage image;
    private final Graphics2D graphics;

    PngCanvas(int width, int height) {
        image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        try {
            graphics = image.createGraphics();
            graphics.drawString("0", 0, 0);
        } catch (LinkageError | InternalError | RuntimeException e) {
            throw new UnsupportedFeatureException("this Java cannot draw text (" + e
                    + "); install fontconfig, FreeType and a font such as DejaVu, or ask for SVG");
        }
        graphics.fillRect(0, 0, width, height);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    }

    static byte[] encode(BufferedImage image) {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        // ImageIO's own stream would go through a temporary file.
        try (ImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
            ImageIO.write(image, "png", out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return png.toByteArray();
    }

    byte[] bytes() {
        return encode(image);
    }

    @Override
    public void stroke(Shape shape, int color, double width) {
        graphics.setColor(new Color(color));
        graphics.setStroke(new BasicStroke((float) width, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        graphics.draw(shape);
    }

    @Override
    public void fill(Shape shape, int color) {
        graphics.setColor(new Color(color));
        graphics.fill(shape);
    }

    @Override
    public void text(String text, double x, double y, double size, double anchor, boolean upright) {
        String shown = Canvas.printable(text);
        Graphics2D local = (Graphics2D) graphics.create();
        local.setColor(Color.BLACK);
        local.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 1).deriveFont((float) size));
        local.translate(x, y);
        local.rotate(upright ? -Math.PI / 2 : 0);
        double width = local.getFontMetrics().getStringBounds(shown, local).getWidth();
        local.drawString(shown, (float) (-anchor * width), 0);
    }

    @Override
    public void image(BufferedImage part, int left, int top) {
        graphics.drawImage(part, left, top, null);
    }

    @Override
    public void within(Rectangle2D area, Runnable action) {
        graphics.setClip(area);
        action.run();
        graphics.setClip(null);
    }
}
