package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.Reduction;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.cli.internal.plot.Picture;
import io.openpmd4j.cli.internal.plot.Scale;
import io.openpmd4j.error.MisuseException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Draws a field, a histogram, a phase space or figures against time as a PNG picture.",
        footer = "%nExample:%n  openpmd plot openpmd-demo/two_stream.zarr particles/electrons -q x,ux -o beam.png")
public final class PlotCommand implements Subcommand {

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The .png file, which is replaced. Default: plot.png.")
    private Path output = Path.of("plot.png");

    @Mixin
    private final DataSelection selection = new DataSelection();

    @Mixin
    private final Reduction reduction = new Reduction();

    @Option(names = "--log", description = "Show the logarithm of the magnitude.")
    private boolean log;

    @Override
    public int run(Console console) {
        reduction.check(selection);
        OutputFile file = new OutputFile(output, ".png");
        try (Series series = selection.input.open()) {
            Picture picture = draw(series, console);
            picture.writeTo(file);
            if (picture.isReduced()) {
                console.note("note: several samples share a pixel, and their extremes are drawn; --where zooms in");
            }
            console.println(output.toString());
            return console.report(selection.caveats.after(DataSelection.errorsOf(series)));
        }
    }

    /** Returns a title's last part, such as {@code iteration 100, t = 177 ps}. */
    public static String when(Iteration iteration) {
        return "iteration " + iteration.name() + ", t = " + Scale.format(Timeline.seconds(iteration), "s");
    }

    private Picture draw(Series series, Console console) {
        List<String> title = new ArrayList<>(List.of(selection.path().replaceFirst("^(meshes|particles)/", "")));
        title.addAll(selection.fieldOptions.describe());
        if (reduction.isHistory()) {
            History history = selection.history(series, reduction.point);
            List<String> names = history.iterationNames();
            if (!names.isEmpty()) {
                title.add("from " + names.get(0) + " to " + names.get(names.size() - 1));
            }
            reduction.point.forEach((axis, position) -> title.add(axis + " = " + HumanFormat.number(position)));
            return Picture.againstTime(String.join(", ", title), history, reduction.namesIn(history), log);
        }
        Iteration iteration = selection.iterationIn(series);
        boolean binned = !selection.isAboutField();
        Field field = binned
                ? reduction.histogram(selection, iteration, console)
                : drawable(selection.field(iteration), title);
        title.add(when(iteration));
        selection.caveats.watchTime(iteration);
        double offset = binned ? 0 : selection.timeOffset(iteration);
        if (Math.abs(offset) > 0) {
            title.add("time offset " + Scale.format(offset, "s"));
        }
        List<Axis> axes = field.axes();
        if (axes.size() == 1) {
            return Picture.line(String.join(", ", title), field, binned, log);
        }
        boolean firstAcross = binned || rankAcross(axes.get(0)) > rankAcross(axes.get(1));
        return Picture.map(String.join(", ", title), field, firstAcross, log);
    }

    /** Slices a field down to two axes through its middle, y first. */
    private static Field drawable(Field whole, List<String> title) {
        if (whole.axes().isEmpty() || whole.axes().stream().anyMatch(axis -> axis.length() == 0)) {
            throw new MisuseException(whole + " has no line or plane to draw; openpmd export prints single values");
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
            double middle = axis.coordinate(axis.length() / 2);
            boolean roundingOnly = Math.abs(middle) < 1e-9 * Math.abs(axis.spacing());
            title.add(axis.label() + " = " + Scale.format(roundingOnly ? 0 : middle, axis.unit()));
            field = field.slice(axis.label(), axis.length() / 2);
        }
        return field;
    }

    /** Beams run along z, which is drawn across; x comes next. */
    private static int rankAcross(Axis axis) {
        return List.of("x", "z").indexOf(axis.label());
    }
}
