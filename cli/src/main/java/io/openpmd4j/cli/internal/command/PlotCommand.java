package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.analysis.plot.Picture;
import io.openpmd4j.analysis.plot.ValueRange;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.Frames;
import io.openpmd4j.cli.internal.option.PictureOptions;
import io.openpmd4j.cli.internal.option.Reduction;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.error.MisuseException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Draws a field, a histogram, a phase space, slices, tracks or a history as PNG or SVG.",
        footer = "%nExample:%n  openpmd plot openpmd-demo/two_stream.zarr electrons -q x,ux -o beam.png")
public final class PlotCommand implements Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "A .png or .svg file, which is replaced; with %%T, one for each iteration. Default: plot.png.")
    private Path output = Path.of("plot.png");

    @Mixin
    private final DataSelection selection = new DataSelection();

    @Mixin
    private final Reduction reduction = new Reduction();

    @Mixin
    private final PictureOptions looks = new PictureOptions();

    private boolean reduced;

    @Override
    public int run(Console console) {
        OutputFile file = new OutputFile(output, ".png", ".svg");
        try (Series series = selection.open()) {
            reduction.check(selection);
            if (reduction.history.isGiven() || reduction.isTracks()) {
                file.requireSingle();
                write(looks.applyTo(reduction.isTracks() ? tracks(series) : history(series)), file, console);
            } else {
                writeFrames(reduction.frames.in(series, selection, file.isPattern()), file, console);
            }
            if (reduced) {
                console.note("note: several samples share a pixel, and their extremes are drawn; --where zooms in");
            }
            return selection.report(series, console);
        }
    }

    /** Returns a title's last part, such as {@code iteration 100, t = 177 ps}. */
    public static String when(Iteration iteration) {
        return "iteration " + iteration.name() + ", t = " + Units.format(Timeline.seconds(iteration), "s");
    }

    public static void write(Picture picture, OutputFile file) {
        // Java would otherwise connect to the display that the environment names, which over ssh is often gone.
        System.setProperty("java.awt.headless", "true");
        byte[] bytes = file.suffix.equals(".svg") ? picture.svg().getBytes(StandardCharsets.UTF_8) : picture.png();
        file.write(out -> out.accept(ByteBuffer.wrap(bytes)));
    }

    private void write(Picture picture, OutputFile file, Console console) {
        write(picture, file);
        reduced |= picture.isReduced();
        console.println(file.path.toString());
    }

    /** Several frames share one scale, which takes a first pass. */
    private void writeFrames(List<Iteration> wanted, OutputFile file, Console console) {
        boolean shared = wanted.size() > 1 && !looks.hasBothLimits();
        ValueRange[] range = {ValueRange.NONE};
        List<Iteration> readable = shared
                ? Frames.forEach(
                        wanted,
                        selection,
                        console,
                        each -> range[0] = range[0].union(frame(each).range()))
                : wanted;
        Frames.forEach(
                readable,
                selection,
                console,
                each -> write(shared ? frame(each).withRange(range[0]) : frame(each), file.of(each.index()), console));
    }

    private Picture frame(Iteration iteration) {
        boolean field = selection.isAboutField();
        Picture picture = field
                ? Picture.of(selection.field(iteration))
                : reduction.bins.isSlices()
                        ? Picture.of(reduction.bins.slices(selection, iteration), array(reduction.bins.slicedNames()))
                        : Picture.of(reduction.bins.histogram(selection, iteration));
        List<String> title = new ArrayList<>(
                List.of(field ? picture.title() : selection.species(iteration).name()));
        title.addAll(selection.fieldOptions.describe(false));
        title.add(when(iteration));
        selection.caveats.watchTime(iteration);
        double offset = field ? selection.timeOffset(iteration) : 0;
        if (Math.abs(offset) > 0) {
            title.add("time offset " + Units.format(offset, "s"));
        }
        return looks.applyTo(picture.withTitle(String.join(", ", title)));
    }

    private Picture history(Series series) {
        History history = reduction.historyOf(series, selection);
        List<String> title = new ArrayList<>(List.of(subject()));
        title.addAll(selection.fieldOptions.describe(true));
        List<String> names = history.iterationNames();
        if (!names.isEmpty()) {
            title.add("from " + names.get(0) + " to " + names.get(names.size() - 1));
        }
        reduction.history.point.forEach((axis, position) -> title.add(axis + " = " + position));
        String[] figures = array(reduction.history.namesIn(history));
        return reduction
                .history
                .against()
                .map(across -> Picture.against(across, history, figures))
                .orElseGet(() -> Picture.of(history, figures))
                .withTitle(String.join(", ", title));
    }

    private Picture tracks(Series series) {
        List<String> quantities = selection.particleOptions.quantities;
        if (quantities.isEmpty() || quantities.size() > 2) {
            throw new MisuseException("a picture of tracks needs one quantity against time, or two, as in -q z,x");
        }
        Map<Long, History> tracks = reduction.tracks(series, selection, quantities);
        Picture picture = quantities.size() == 1
                ? Picture.ofTracks(tracks, quantities.get(0))
                : Picture.ofTracks(tracks, quantities.get(0), quantities.get(1));
        return picture.withTitle(subject() + ", " + HumanFormat.count(tracks.size(), "track"));
    }

    private String subject() {
        return selection.path().isEmpty() ? "fields" : selection.path().replaceFirst("^(meshes|particles)/", "");
    }

    private static String[] array(List<String> names) {
        return names.toArray(String[]::new);
    }
}
