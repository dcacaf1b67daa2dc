package io.openpmd4j.cli.internal.command;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.vtk.VtkHdf;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.Frames;
import io.openpmd4j.cli.internal.option.Reduction;
import io.openpmd4j.cli.internal.option.SeriesExport;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.Csv;
import io.openpmd4j.cli.internal.output.Npy;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.cli.internal.output.Table;
import io.openpmd4j.error.MisuseException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Writes a field, particles or what follows from them as CSV, NPY or VTKHDF, in SI units; or saves a selection as a series.",
        footer = "%nExample:%n  openpmd export openpmd-demo/two_stream.zarr electrons -q x,ux -o beam.csv")
public final class ExportCommand implements Subcommand {
    private static final String VTK = ".vtkhdf";
    private static final String[] SUFFIXES = {".csv", ".npy", VTK};

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .csv, .npy or .vtkhdf file, which is replaced; with %%T, one for each iteration."
                    + " Or a series, such as hot.h5. Default: CSV on standard output.")
    private @Nullable Path output;

    @Mixin
    private final DataSelection selection = new DataSelection();

    @Mixin
    private final Reduction reduction = new Reduction();

    @Mixin
    private final SeriesExport asSeries = new SeriesExport();

    @Override
    public int run(Console console) {
        if (asSeries.takes(output, SUFFIXES)) {
            return asSeries.write(selection, reduction, requireNonNull(output), console);
        }
        OutputFile file = output == null ? null : new OutputFile(output, SUFFIXES);
        try (Series series = selection.open()) {
            reduction.check(selection);
            if (reduction.history.isGiven() || reduction.isTracks()) {
                if (file != null) {
                    file.requireSingle();
                }
                write(reduction.isTracks() ? tracks(series) : history(series), file, console);
            } else {
                Frames.forEach(
                        reduction.frames.in(series, selection, file != null && file.isPattern()),
                        selection,
                        console,
                        iteration -> export(iteration, file == null ? null : file.of(iteration.index()), console));
            }
            return selection.report(series, console);
        }
    }

    private Table history(Series series) {
        History history = reduction.historyOf(series, selection);
        Stream<String> first = reduction.history.against().filter(name -> !name.matches("time|iteration")).stream();
        return Table.of(
                history,
                Stream.concat(first, reduction.history.namesIn(history).stream())
                        .distinct()
                        .toList());
    }

    private Table tracks(Series series) {
        Iteration some = selection.firstWithData(series);
        List<String> named = selection.particleOptions.quantities.stream()
                .filter(name -> !name.equals("id"))
                .toList();
        List<String> quantities = named.isEmpty() ? selection.particles(some).coordinates() : named;
        return Table.of(selection.species(some), reduction.tracks(series, selection, quantities));
    }

    private void export(Iteration iteration, @Nullable OutputFile file, Console console) {
        if (file != null && file.suffix.equals(VTK) && !reduction.bins.isSlices()) {
            exportForVtk(iteration, file);
        } else if (selection.isAboutField()) {
            write(selection.field(iteration).withNanGaps(), file, console);
        } else if (reduction.bins.isSlices()) {
            write(Table.of(reduction.bins.slices(selection, iteration), reduction.bins.slicedNames()), file, console);
        } else if (reduction.bins.isHistogram()) {
            write(reduction.bins.histogram(selection, iteration).asField(), file, console);
        } else {
            Table table = Table.of(
                    selection.species(iteration), selection.particles(iteration), selection.particleOptions.quantities);
            write(table.counted(rows -> selection.explainIfEmpty(iteration, rows)), file, console);
        }
    }

    private void exportForVtk(Iteration iteration, OutputFile file) {
        double seconds = Timeline.seconds(iteration);
        selection.caveats.watchTime(iteration);
        if (selection.isAboutField() || reduction.bins.isHistogram()) {
            selection.preferVolume();
            Field field = selection.isAboutField()
                    ? selection.field(iteration)
                    : reduction.bins.histogram(selection, iteration).asField();
            file.create(path -> VtkHdf.write(field, seconds, path));
        } else {
            Particles particles = selection.particles(iteration);
            file.create(path -> selection.explainIfEmpty(
                    iteration, VtkHdf.write(particles, selection.particleOptions.quantities, seconds, path)));
        }
    }

    private static void write(Field field, @Nullable OutputFile file, Console console) {
        if (file != null && file.suffix.equals(".npy")) {
            file.write(out -> Npy.write(field, out));
        } else {
            write(Table.of(field), file, console);
        }
    }

    private static void write(Table table, @Nullable OutputFile file, Console console) {
        if (file == null) {
            Csv.write(table, console::print);
        } else if (file.suffix.equals(VTK)) {
            throw new MisuseException(
                    "VTKHDF takes a field, particles or a histogram; write this table as .csv or .npy");
        } else if (file.suffix.equals(".npy")) {
            file.write(out -> Npy.write(table, out));
        } else {
            file.write(out -> Csv.write(
                    table, text -> out.accept(ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8)))));
        }
    }
}
