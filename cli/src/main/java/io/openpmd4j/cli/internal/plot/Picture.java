package io.openpmd4j.cli.internal.plot;

import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;

/**
 * A chart as pixels. Only this class touches XChart and AWT, so that no other command loads them.
 *
 * <p>XChart draws axes, text and lines. Its heat map has only category axes, so maps are filled in here.
 */
public final class Picture {
    private static final int WIDTH = 900;
    private static final int HEIGHT = 540;
    private static final int BAR_WIDTH = 130;
    private static final int MOST_MARKERS = 60;
    private static final double LOG_DECADES = 8;

    /** A line of more samples is drawn through the extremes of this many blocks, each narrower than a pixel. */
    private static final int LINE_BLOCKS = 2 * WIDTH;

    static {
        System.setProperty("java.awt.headless", "true");
    }

    private final BufferedImage image;
    private boolean reduced;

    private Picture() {
        try {
            image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
            Graphics2D graphics = image.createGraphics();
            graphics.drawString("0", 0, 0);
            graphics.fillRect(0, 0, WIDTH, HEIGHT);
        } catch (LinkageError | InternalError | RuntimeException e) {
            throw new UnsupportedFeatureException(
                    "this Java cannot draw text (" + e + "); install fontconfig, FreeType and a font such as DejaVu");
        }
    }

    /** Draws a field of one axis; a histogram as steps. */
    public static Picture line(String title, Field field, boolean steps, boolean log) {
        Axis axis = field.axes().get(0);
        Picture picture = new Picture();
        picture.reduced = !steps && axis.length() > 2 * LINE_BLOCKS;
        double[] x;
        double[] y;
        if (picture.reduced) {
            Envelope envelope = new Envelope(field, log, LINE_BLOCKS);
            double first = axis.coordinate(0);
            double step = (axis.coordinate(axis.length() - 1) - first) / (2 * LINE_BLOCKS - 1);
            x = IntStream.range(0, 2 * LINE_BLOCKS)
                    .mapToDouble(i -> first + i * step)
                    .toArray();
            y = IntStream.range(0, x.length)
                    .mapToDouble(i -> envelope.value(i / 2, i % 2 == 1))
                    .toArray();
        } else {
            double[] values = field.withNanGaps().load();
            x = axis.coordinates();
            y = log ? logarithms(values) : values;
        }
        String name = log ? logName(field.name(), field.unit()) : field.name();
        double[] span = steps && !log ? withZero(y) : y;
        Scale up = Scale.spanning(name, log ? "" : field.unit(), padded(span));
        Scale across = edges(axis);
        XYChart chart = frame(title, across, up);
        double[] drawnX = !steps
                ? x
                : IntStream.range(0, 2 * x.length)
                        .mapToDouble(i -> x[i / 2] + (i % 2 - 0.5) * axis.spacing())
                        .toArray();
        double[] drawnY = !steps
                ? y
                : IntStream.range(0, 2 * x.length).mapToDouble(i -> y[i / 2]).toArray();
        addLine(chart, "line", across, drawnX, up, drawnY, !steps);
        chart.paint(picture.image.createGraphics(), WIDTH, HEIGHT);
        return picture;
    }

    /** Draws figures of one unit against time. */
    public static Picture againstTime(String title, History history, List<String> names, boolean log) {
        String unit = history.unit(names.get(0));
        Map<String, double[]> lines = new LinkedHashMap<>();
        for (String name : names) {
            if (!history.unit(name).equals(unit)) {
                throw new MisuseException(names.get(0) + " and " + name + " differ in unit; draw them apart");
            }
            lines.put(name, log ? logarithms(history.values(name)) : history.values(name));
        }
        // Bunches of beam physics give their iterations no time.
        double[] times = history.times();
        boolean timed = Arrays.stream(times).distinct().count() > 1 || times.length == 1;
        double[] x = timed
                ? times
                : Arrays.stream(history.iterations()).asDoubleStream().toArray();
        Scale across = Scale.spanning(timed ? "time" : "iteration", timed ? "s" : "", padded(x));
        String label = String.join(", ", names);
        double[] all = lines.values().stream().flatMapToDouble(Arrays::stream).toArray();
        Scale up = Scale.spanning(log ? logName(label, unit) : label, log ? "" : unit, padded(all));
        Picture picture = new Picture();
        XYChart chart = frame(title, across, up);
        lines.forEach((name, y) -> addLine(chart, name, across, x, up, y, true));
        chart.getStyler().setLegendVisible(names.size() > 1);
        chart.paint(picture.image.createGraphics(), WIDTH, HEIGHT);
        return picture;
    }

    /** Draws a field of two axes in colours, with a colour bar. Where samples share pixels, these alternate between the extremes. */
    public static Picture map(String title, Field field, boolean firstAcross, boolean log) {
        Axis x = field.axes().get(firstAcross ? 0 : 1);
        Axis y = field.axes().get(firstAcross ? 1 : 0);
        Picture picture = new Picture();
        XYChart chart = frame(title, edges(x), edges(y));
        chart.paint(picture.image.createGraphics(), WIDTH - BAR_WIDTH, HEIGHT);
        Area area = Area.of(chart, 0);
        int width = Math.max(1, area.right() - area.left());
        int height = Math.max(1, area.bottom() - area.top());
        picture.reduced = x.length() > width || y.length() > height;
        Envelope envelope = new Envelope(field, log, firstAcross ? width : height, firstAcross ? height : width);
        int columns = envelope.blocks(firstAcross ? 0 : 1);
        int rows = envelope.blocks(firstAcross ? 1 : 0);
        DoubleSummaryStatistics range = envelope.range;
        double reach = Math.max(-range.getMin(), range.getMax());
        boolean signed = !log && Math.min(-range.getMin(), range.getMax()) > reach / 10 && reach > 0;
        ColorMap colors = signed ? ColorMap.DIVERGING : ColorMap.SEQUENTIAL;
        Scale level = log
                ? Scale.spanning(
                        logName(field.name(), field.unit()),
                        "",
                        Math.max(range.getMin(), range.getMax() - LOG_DECADES),
                        range.getMax())
                : Scale.spanning(
                        field.name(), field.unit(), signed ? -reach : range.getMin(), signed ? reach : range.getMax());

        picture.fill(area, colors, (right, up) -> {
            int column = block(x, columns, right);
            int row = block(y, rows, up);
            boolean upper = ((int) (right * width) + (int) (up * height)) % 2 == 0;
            double value = envelope.value(firstAcross ? column * rows + row : row * columns + column, upper);
            return log && value == Double.NEGATIVE_INFINITY
                    ? 0
                    : (level.show(value) - level.low()) / (level.high() - level.low());
        });
        picture.drawColorBar(title, edges(x), level, colors);
        return picture;
    }

    /** Returns whether the field has more samples than can be drawn one by one. */
    public boolean isReduced() {
        return reduced;
    }

    public void writeTo(OutputFile file) {
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        try {
            ImageIO.setUseCache(false);
            ImageIO.write(image, "png", png);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file.write(out -> out.accept(ByteBuffer.wrap(png.toByteArray())));
    }

    /** The pixels inside the axes of a chart that has been painted. */
    private record Area(int left, int top, int right, int bottom) {
        static Area of(XYChart chart, int left) {
            XYStyler style = chart.getStyler();
            return new Area(
                    left + (int) Math.round(chart.getScreenXFromChart(style.getXAxisMin())),
                    (int) Math.round(chart.getScreenYFromChart(style.getYAxisMax())),
                    left + (int) Math.round(chart.getScreenXFromChart(style.getXAxisMax())),
                    (int) Math.round(chart.getScreenYFromChart(style.getYAxisMin())));
        }
    }

    /** Colours each pixel by a function of its shares of the way to the right and up. */
    private void fill(Area area, ColorMap colors, DoubleBinaryOperator share) {
        for (int y = Math.max(0, area.top()); y < Math.min(HEIGHT, area.bottom()); y++) {
            for (int x = Math.max(0, area.left()); x < Math.min(WIDTH, area.right()); x++) {
                double right = (x + 0.5 - area.left()) / (area.right() - area.left());
                double up = (area.bottom() - y - 0.5) / (area.bottom() - area.top());
                image.setRGB(x, y, colors.at(share.applyAsDouble(right, up)));
            }
        }
    }

    /** The bar is a narrow chart with the title and the horizontal axis of the map in white, so that they line up. */
    private void drawColorBar(String title, Scale across, Scale level, ColorMap colors) {
        XYChart bar = frame(title, across, level);
        XYStyler style = bar.getStyler();
        style.setXAxisTickLabelsColor(Color.WHITE).setXAxisTickMarksColor(Color.WHITE);
        style.setYAxisTitleColor(Color.BLACK).setChartFontColor(Color.WHITE);
        style.setYAxisGroupPosition(0, Styler.YAxisPosition.Right);
        Graphics2D graphics = image.createGraphics();
        graphics.translate(WIDTH - BAR_WIDTH, 0);
        graphics.clipRect(0, 0, BAR_WIDTH, HEIGHT);
        bar.paint(graphics, BAR_WIDTH, HEIGHT);
        // XChart places nothing on an axis that is shorter than this.
        style.setXAxisTickMarkSpacingHint(1);
        fill(Area.of(bar, WIDTH - BAR_WIDTH), colors, (right, up) -> up);
    }

    private static XYChart frame(String title, Scale across, Scale up) {
        XYChart chart = new XYChart(WIDTH, HEIGHT);
        chart.setTitle(Console.escape(title));
        chart.setXAxisTitle(Console.escape(across.label()));
        chart.setYAxisTitle(Console.escape(up.label()));
        Font font = new Font(Font.SANS_SERIF, Font.PLAIN, 15);
        XYStyler style = chart.getStyler();
        style.setChartBackgroundColor(Color.WHITE)
                .setChartPadding(16)
                .setChartTitlePadding(12)
                .setPlotContentSize(1);
        style.setChartTitleFont(font.deriveFont(17f)).setLegendFont(font).setLegendVisible(false);
        style.setSeriesColors(IntStream.of(0, 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00)
                .mapToObj(Color::new)
                .toArray(Color[]::new));
        style.setAxisTitleFont(font).setAxisTickLabelsFont(font.deriveFont(13f)).setMarkerSize(6);
        style.setXAxisMin(across.low()).setXAxisMax(across.high());
        style.setYAxisMin(up.low()).setYAxisMax(up.high());
        style.setxAxisTickLabelsFormattingFunction(Picture::tick).setyAxisTickLabelsFormattingFunction(Picture::tick);
        // XChart needs a series, and it puts ticks at round numbers only if the data are unevenly spaced.
        chart.addSeries(" ", uneven(across), uneven(up))
                .setMarker(SeriesMarkers.NONE)
                .setLineColor(new Color(0, true))
                .setShowInLegend(false);
        return chart;
    }

    private static void addLine(
            XYChart chart, String name, Scale across, double[] x, Scale up, double[] y, boolean marked) {
        // NaN makes a gap in the line.
        int[] placed =
                IntStream.range(0, x.length).filter(i -> Double.isFinite(x[i])).toArray();
        if (IntStream.of(placed).anyMatch(i -> Double.isFinite(y[i]))) {
            chart.addSeries(
                            Console.escape(name),
                            IntStream.of(placed)
                                    .mapToDouble(i -> across.show(x[i]))
                                    .toArray(),
                            IntStream.of(placed)
                                    .mapToDouble(i -> Double.isFinite(y[i]) ? up.show(y[i]) : Double.NaN)
                                    .toArray())
                    .setMarker(marked && x.length <= MOST_MARKERS ? SeriesMarkers.CIRCLE : SeriesMarkers.NONE)
                    .setLineStyle(new BasicStroke(1.8f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        }
    }

    private static String tick(double value) {
        return Math.abs(value) < 1e-12 ? "0" : Scale.digits(value, 9);
    }

    private static double[] uneven(Scale scale) {
        return new double[] {scale.low(), scale.high(), (scale.low() + scale.high()) / 2};
    }

    private static Scale edges(Axis axis) {
        double half = axis.spacing() / 2;
        return Scale.spanning(
                axis.label(), axis.unit(), axis.coordinate(0) - half, axis.coordinate(axis.length() - 1) + half);
    }

    /** Returns which of an axis' blocks lies at a share of the way along the rising coordinates. */
    private static int block(Axis axis, int blocks, double share) {
        return (int) ((axis.spacing() < 0 ? 1 - share : share) * blocks);
    }

    private static double[] padded(double[] values) {
        DoubleSummaryStatistics range = finite(values);
        double margin = (range.getMax() - range.getMin()) / 30;
        return new double[] {range.getMin() - margin, range.getMax() + margin};
    }

    private static double[] withZero(double[] values) {
        return Arrays.copyOf(values, values.length + 1);
    }

    private static DoubleSummaryStatistics finite(double[] values) {
        return Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    }

    private static double[] logarithms(double[] values) {
        return Arrays.stream(values).map(value -> Math.log10(Math.abs(value))).toArray();
    }

    private static String logName(String name, String unit) {
        return "log₁₀ |" + name + (unit.isEmpty() ? "|" : "| in " + unit);
    }
}
