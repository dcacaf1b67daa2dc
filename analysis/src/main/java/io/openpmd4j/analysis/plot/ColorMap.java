package io.openpmd4j.analysis.plot;

/** Colours whose lightness changes evenly with the value, interpolated between samples of a well-known map. */
public enum ColorMap {
    /** From violet through green to yellow. */
    VIRIDIS("440154 48186a 472d7b 424086 3b528b 33638d 2c728e 26828e 21918c"
            + " 1fa088 28ae80 3fbc73 5ec962 84d44b addc30 d8e219 fde725"),
    /** From black through red to yellow. */
    INFERNO("000004 0b0724 210c4a 3d0965 57106e 71196e 8a226a a32c61 bc3754"
            + " d24644 e45a31 f1731d f98e09 fcac11 f9cb35 f2ea69 fcffa4"),
    /** From blue to yellow; it looks nearly the same to the colour-blind. */
    CIVIDIS("00224e 002e6a 1a386f 32436d 434e6c 535a6d 61656f 6f7073 7d7c78"
            + " 8c8878 9b9476 aba072 bcae6c cdbb63 dec958 f0d846 fee838"),
    /** From blue to red, with a pale middle for zero. */
    DIVERGING("3b4cc0 6282ea 8db0fe b8d0f9 dddddd f5c4ad f49a7b de604d b40426"),
    /** From pale grey to black. */
    GREY("f0f0f0 000000");

    private static final int SAMPLE_LENGTH = 7;

    private final String samples;

    ColorMap(String samples) {
        this.samples = samples;
    }

    /** Returns the RGB colour at a share of the way from 0 to 1. That of NaN is grey, or pink in the maps that have grey. */
    public int at(double share) {
        if (Double.isNaN(share)) {
            return this == GREY || this == CIVIDIS ? 0xf4c7d0 : 0x808080;
        }
        int steps = samples.length() / SAMPLE_LENGTH;
        double position = steps * Math.max(0, Math.min(1, share));
        int below = Math.min(steps - 1, (int) position);
        int rgb = 0;
        for (int channel = 0; channel < 3; channel++) {
            int from = level(below, channel);
            rgb = (rgb << 8) | (int) Math.round(from + (position - below) * (level(below + 1, channel) - from));
        }
        return rgb;
    }

    private int level(int sample, int channel) {
        int start = SAMPLE_LENGTH * sample + 2 * channel;
        return Integer.parseInt(samples, start, start + 2, 16);
    }
}
