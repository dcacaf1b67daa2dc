package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Slices;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.error.MisuseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A chart with axes in suitable units, as {@code openpmd plot} draws it.
 *
 * <pre>{@code
 * Picture.of(Field.of(iteration.mesh("E"), "x")).withScale(Scale.SYMLOG).withAspect(1).writeTo(Path.of("ex.svg"));
 * }</pre>
 *
 * <p>A picture is immutable. That of a field reads its values whenever it is drawn, in bounded memory. PNG needs a font,
 * and neither format a display.
 */
public final class Picture {
    private static final int MAX_SIDE = 16_384;
    private static final int MAX_LABEL = 40;

    private final Chart chart;
    private final Style style;

    private Picture(Chart chart, Style style) {
        this.chart = chart;
        this.style = style;
    }

    /** Returns a line, or a map with z across. A field of more axes is sliced through its middle, along y first. */
    public static Picture of(Field whole) {
        if (whole.axes().isEmpty() || whole.axes().stream().anyMatch(axis -> axis.length() == 0)) {
            throw new MisuseException(whole + " has no line or plane to draw");
        }
        Field field = whole;
        while (field.axes().size() > 1) {
            Axis axis = field.axes().stream()
                    .min(Comparator.comparing((Axis each) -> each.length() > 1)
                            .thenComparing(each -> !each.label().equals("y")))
                    .orElseThrow();
            if (field.axes().size() == 2 && axis.length() > 1) {
                break;
            }
            field = field.slice(axis.label(), axis.length() / 2);
        }
        List<String> title = new ArrayList<>(List.of(field.name()));
        for (Axis axis : field.slicedAxes()) {
            boolean roundingOnly = Math.abs(axis.coordinate(0)) < 1e-9 * Math.abs(axis.spacing());
            title.add(axis.label() + " = " + Units.format(roundingOnly ? 0 : axis.coordinate(0), axis.unit()));
        }
        List<Axis> axes = field.axes();
        Chart chart = axes.size() == 1
                ? new FieldLine(field, false)
                : new FieldMap(field, rankAcross(axes.get(0)) > rankAcross(axes.get(1)), false);
        return new Picture(chart, new Style()).withTitle(String.join(", ", title));
    }

    /** Returns steps, or a map with the first quantity across, blank empty bins, and the sums along each axis beside it. */
    public static Picture of(Histogram histogram) {
        Field field = histogram.asField();
        return new Picture(
                field.axes().size() == 1 ? new FieldLine(field, true) : new FieldMap(field, true, true), new Style());
    }

    /** Returns figures of one unit against time; against the index, if all iterations have the same time. */
    public static Picture of(History history, String... figures) {
        return against(defaultAcross(history), history, figures);
    }

    /** Returns figures of one unit against another figure, such as {@code z.mean}, or {@code time} or {@code iteration}. */
    public static Picture against(String across, History history, String... figures) {
        double[] x = valuesOf(history, across);
        return curves(
                quantityOf(history, across),
                List.of(figures),
                history::unit,
                name -> new Curves.Curve(name, x, history.values(name)));
    }

    /** Returns figures of one unit along the slices. */
    public static Picture of(Slices slices, String... figures) {
        Axis axis = slices.axis();
        return curves(
                Curves.Quantity.of(axis),
                List.of(figures),
                name -> slices.asField(name).unit(),
                name -> new Curves.Curve(
                        name, axis.coordinates(), slices.asField(name).load()));
    }

    /** Returns a line for each tracked particle: a quantity against time, or the index if all iterations have the same time. */
    public static Picture ofTracks(Map<Long, History> tracks, String up) {
        return ofTracks(
                tracks,
                tracks.values().stream().findFirst().map(Picture::defaultAcross).orElse("time"),
                up);
    }

    /** Returns a line for each tracked particle: one quantity against another, or against {@code time} or {@code iteration}. */
    public static Picture ofTracks(Map<Long, History> tracks, String across, String up) {
        History first =
                tracks.values().stream().findFirst().orElseThrow(() -> new MisuseException("there are no tracks"));
        List<Curves.Curve> curves = new ArrayList<>();
        tracks.forEach((id, track) -> curves.add(
                new Curves.Curve("id " + Long.toUnsignedString(id), valuesOf(track, across), track.values(up))));
        return new Picture(new Curves(quantityOf(first, across), quantityOf(first, up), curves, false), new Style());
    }

    /** Returns the title. That of a field starts as its name and its slices, and any other as empty. */
    public String title() {
        return style.title;
    }

    /** Returns the SI unit of the values. */
    public String unit() {
        return chart.unit();
    }

    /** Returns the SI unit of an axis that must exist. */
    public String unit(String axis) {
        List<String> names = chart.axes().stream().map(Curves.Quantity::name).toList();
        require(names.contains(axis), "the picture has no axis '" + axis + "'; it has " + names);
        return chart.axes().get(names.indexOf(axis)).unit();
    }

    /** Returns the picture with another title, or with none if that is empty. */
    public Picture withTitle(String title) {
        return with(copy -> copy.title = title);
    }

    /** Returns the picture in another size than 900 by 540 pixels. Text and lines grow with it. */
    public Picture withSize(int width, int height) {
        require(
                Math.min(width, height) > 0 && Math.max(width, height) <= MAX_SIDE,
                "a picture's sides have 1 to " + MAX_SIDE + " pixels, not " + width + " and " + height);
        return with(copy -> {
            copy.width = width;
            copy.height = height;
        });
    }

    /** Returns the picture with text of this many pixels, whatever its size. */
    public Picture withFontSize(double pixels) {
        require(pixels >= 1 && pixels <= MAX_SIDE, "text needs a size of at least one pixel, not " + pixels);
        return with(copy -> copy.fontSize = pixels);
    }

    /** Returns the picture in which an SI unit upwards is {@code ratio} times as long as one across. 1 keeps circles round. */
    public Picture withAspect(double ratio) {
        require(ratio > 0 && Double.isFinite(ratio), "an aspect must be finite and above zero, not " + ratio);
        return with(copy -> copy.aspect = ratio);
    }

    /** Returns the picture with another scale of its values. */
    public Picture withScale(Scale scale) {
        return with(copy -> copy.scale = scale);
    }

    /** Returns the picture with a logarithmic horizontal axis, which leaves out what is not above zero. */
    public Picture withLogAcross() {
        return with(copy -> copy.logAcross = true);
    }

    /** Returns the picture with SI limits of its colours, or of its lines' heights. An infinite one is left to the values. */
    public Picture withLimits(double minimum, double maximum) {
        Style.Limits limits = limits(minimum, maximum);
        return with(copy -> copy.limits = limits);
    }

    /** Returns the picture with SI limits of one of its axes, which may reach beyond the data. */
    public Picture withAxisLimits(String axis, double minimum, double maximum) {
        unit(axis);
        Style.Limits limits = limits(minimum, maximum);
        return with(copy -> copy.axisLimits.put(axis, limits));
    }

    /** Returns the picture with other colours than viridis, or than the diverging ones of a scale around zero. */
    public Picture withColorMap(ColorMap colors) {
        return with(copy -> copy.colors = colors);
    }

    /** Returns the picture of a histogram without the sums beside it. */
    public Picture withoutMarginals() {
        return with(copy -> copy.marginals = false);
    }

    /** Returns the range of the values that are shown, for which it reads them. */
    public ValueRange range() {
        return chart.range(style);
    }

    /** Returns the picture scaled as if its values had this range. The frames of a movie take the union of theirs. */
    public Picture withRange(ValueRange range) {
        return with(copy -> copy.range = range);
    }

    /** Returns whether samples share pixels, so that their extremes are drawn. */
    public boolean isReduced() {
        return chart.isReduced(style);
    }

    /** Returns the bytes of a PNG file. */
    public byte[] png() {
        PngCanvas canvas = new PngCanvas(style.width, style.height);
        chart.draw(canvas, style);
        return canvas.bytes();
    }

    /** Returns an SVG document. The colours of a map are an image in it, with the pixels that the PNG has. */
    public String svg() {
        SvgCanvas canvas = new SvgCanvas(style.width, style.height);
        chart.draw(canvas, style);
        return canvas.document();
    }

    /** Writes or replaces a file whose name ends in {@code .png} or {@code .svg}. */
    public void writeTo(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        require(name.endsWith(".png") || name.endsWith(".svg"), "the picture " + file + " must end in .png or .svg");
        try {
            if (name.endsWith(".png")) {
                Files.write(file, png());
            } else {
                Files.writeString(file, svg());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e, e);
        }
    }

    private Picture with(Consumer<Style> change) {
        Style copy = style.copy();
        change.accept(copy);
        return new Picture(chart, copy);
    }

    private static Picture curves(
            Curves.Quantity across,
            List<String> names,
            Function<String, String> unitOf,
            Function<String, Curves.Curve> curveOf) {
        require(!names.isEmpty(), "a picture needs at least one figure");
        String unit = unitOf.apply(names.get(0));
        for (String name : names) {
            require(
                    unitOf.apply(name).equals(unit),
                    names.get(0) + " and " + name + " differ in unit; draw them apart");
        }
        String label = String.join(", ", names);
        Curves.Quantity up = new Curves.Quantity(names.size() > 1 && label.length() > MAX_LABEL ? "" : label, unit);
        return new Picture(new Curves(across, up, names.stream().map(curveOf).toList(), false), new Style());
    }

    /** Bunches of beam physics give their iterations no time. */
    private static String defaultAcross(History history) {
        double[] times = history.times();
        return times.length == 1 || Arrays.stream(times).distinct().count() > 1 ? "time" : "iteration";
    }

    private static double[] valuesOf(History history, String name) {
        if (history.names().contains(name) || !List.of("time", "iteration").contains(name)) {
            return history.values(name);
        }
        return name.equals("time")
                ? history.times()
                : Arrays.stream(history.iterations()).asDoubleStream().toArray();
    }

    private static Curves.Quantity quantityOf(History history, String name) {
        return new Curves.Quantity(
                name, history.names().contains(name) ? history.unit(name) : name.equals("time") ? "s" : "");
    }

    /** Beams run along z, which is drawn across; x comes next. */
    private static int rankAcross(Axis axis) {
        return List.of("x", "z", "t").indexOf(axis.unit().equals("rad") ? "" : axis.label());
    }

    private static Style.Limits limits(double minimum, double maximum) {
        require(minimum < maximum, "limits must rise, and not go from " + minimum + " to " + maximum);
        return new Style.Limits(minimum, maximum);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new MisuseException(otherwise);
        }
    }
}
