package io.openpmd4j.cli.internal.option;

import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.analysis.plot.Picture;
import io.openpmd4j.analysis.plot.Scale;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a picture looks. */
public final class PictureOptions {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,9})\\s*[xX×,]\\s*(\\d{1,9})");

    @Option(names = "--scale", paramLabel = "KIND", description = "Of the values: linear, symmetric, log or symlog.")
    private @Nullable Scale scale;

    @Option(names = "--log", description = "The same as --scale log, which shows magnitudes.")
    private boolean log;

    @Option(names = "--log-across", description = "Make the horizontal axis logarithmic.")
    private boolean logAcross;

    @Option(names = "--limits", paramLabel = "MIN:MAX", description = "Of the values. Either end may be left out.")
    private @Nullable String limits;

    @Option(
            names = "--axis-limits",
            paramLabel = "AXIS=MIN:MAX",
            split = ",",
            description = "Of the picture's other axes.")
    private List<String> axisLimits = new ArrayList<>();

    @Option(names = "--colormap", paramLabel = "NAME", description = "viridis, inferno, cividis, diverging or grey.")
    private @Nullable ColorMap colors;

    @Option(names = "--size", paramLabel = "WxH", description = "In pixels. Default: 900x540.")
    private @Nullable String size;

    @Option(names = "--font-size", paramLabel = "PIXELS", description = "Default: one that suits the size.")
    private @Nullable Double fontSize;

    @Option(
            names = "--aspect",
            paramLabel = "RATIO",
            description = "The length of an SI unit upwards over that of one across; equal is 1.")
    private @Nullable String aspect;

    @Option(names = "--title", paramLabel = "TEXT", description = "In place of the usual one; '' for none.")
    private @Nullable String title;

    @Option(names = "--no-marginals", description = "Draw a phase space without the sums beside it.")
    private boolean noMarginals;

    /** Returns whether the scale is fixed without a look at the values. */
    public boolean hasBothLimits() {
        return limits != null && limits.strip().matches(".+:.+");
    }

    public Picture applyTo(Picture plain) {
        if (log && scale != null && scale != Scale.LOG) {
            throw new MisuseException("give either --log or --scale");
        }
        Picture picture = plain.withScale(log ? Scale.LOG : scale == null ? Scale.AUTO : scale);
        picture = logAcross ? picture.withLogAcross() : picture;
        picture = colors == null ? picture : picture.withColorMap(colors);
        picture = fontSize == null ? picture : picture.withFontSize(fontSize);
        picture = title == null ? picture : picture.withTitle(title);
        picture = noMarginals ? picture.withoutMarginals() : picture;
        if (aspect != null) {
            picture = picture.withAspect(aspect.equalsIgnoreCase("equal") ? 1 : Range.valueOf("--aspect", aspect, ""));
        }
        if (size != null) {
            Matcher sides = SIZE.matcher(size.strip());
            if (!sides.matches()) {
                throw new MisuseException("'" + size + "' is no size; expected pixels, such as 1920x1080");
            }
            picture = picture.withSize(Integer.parseInt(sides.group(1)), Integer.parseInt(sides.group(2)));
        }
        if (limits != null) {
            if (!limits.matches("[^:=]*:[^:=]*")) {
                throw new MisuseException("'" + limits + "' are no limits; expected MIN:MAX, such as 0:5GV/m");
            }
            Range range = Range.parse("--limits=" + limits);
            picture = picture.withLimits(range.minimum(picture.unit()), range.maximum(picture.unit()));
        }
        for (String text : axisLimits) {
            Range range = Range.parse(text);
            String unit = picture.unit(range.name());
            picture = picture.withAxisLimits(range.name(), range.minimum(unit), range.maximum(unit));
        }
        return picture;
    }
}
