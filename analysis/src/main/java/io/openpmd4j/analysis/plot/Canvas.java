package io.openpmd4j.analysis.plot;

import java.awt.Shape;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;

/**
 * What charts draw on. Places are pixels from the top left, and colours RGB.
 *
 * <p>No chart library under a permissive licence has heat maps on numeric axes, or SVG without a copyleft dependency.
 */
interface Canvas {
    /** Which part of a text lies at its place, as a share of its width. */
    double START = 0;

    double MIDDLE = 0.5;
    double END = 1;

    void stroke(Shape shape, int color, double width);

    void fill(Shape shape, int color);

    /** Draws black text on a baseline; upright text reads from the bottom up. */
    void text(String text, double x, double y, double size, double anchor, boolean upright);

    /** Draws an image pixel for pixel. */
    void image(BufferedImage image, int left, int top);

    /** Runs an action whose drawing shows only inside a rectangle. */
    void within(Rectangle2D area, Runnable action);

    /** Replaces what cannot be shown or would reorder the text, since names come from files. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Cn}\\p{Zl}\\p{Zp}]", "\uFFFD");
    }
}
