package io.openpmd4j.cli.internal.plot;

/** Colours whose lightness changes evenly with the value, interpolated between nine samples of a well-known map. */
public enum ColorMap {
    /** Viridis. */
    SEQUENTIAL("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725"),
    /** Cool to warm, with zero in its pale middle. */
    DIVERGING("3b4cc0 6282ea 8db0fe b8d0f9 dddddd f5c4ad f49a7b de604d b40426");

    private static final int NOT_FINITE = 0x808080;

    private final String samples;

    ColorMap(String samples) {
        this.samples = samples;
    }

    /** Returns the RGB colour at a share of the way from 0 to 1; grey if that is not finite. */
    public int at(double share) {
        if (!Double.isFinite(share)) {
            return NOT_FINITE;
        }
        double position = 8 * Math.max(0, Math.min(1, share));
        int below = Math.min(7, (int) position);
        int rgb = 0;
        for (int channel = 0; channel < 3; channel++) {
            int from = level(below, channel);
            rgb = (rgb << 8) | (int) Math.round(from + (position - below) * (level(below + 1, channel) - from));
        }
        return rgb;
    }

    private int level(int sample, int channel) {
        int start = 7 * sample + 2 * channel;
        return Integer.parseInt(samples, start, start + 2, 16);
    }
}
