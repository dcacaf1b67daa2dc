package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.Reduction;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.Csv;
import io.openpmd4j.cli.internal.output.Npy;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.cli.internal.output.Table;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Writes a field, particles, a histogram or figures against time as CSV or NPY, in SI units.",
        footer = "%nExample:%n  openpmd export openpmd-demo/two_stream.zarr particles/electrons -q x,ux -o beam.csv")
public final class ExportCommand implements Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A .csv or .npy file, which is replaced. Default: CSV on standard output.")
    private @Nullable Path output;

    @Mixin
    private final DataSelection selection = new DataSelection();

    @Mixin
    private final Reduction reduction = new Reduction();

    @Override
    public int run(Console console) {
        reduction.check(selection);
        OutputFile file = output == null ? null : new OutputFile(output, ".csv", ".npy");
        try (Series series = selection.input.open()) {
            if (reduction.isHistory()) {
                History history = selection.history(series, reduction.point);
                write(Table.of(history, reduction.namesIn(history)), file, console);
            } else {
                Iteration iteration = selection.iterationIn(series);
                if (selection.isAboutField()) {
                    write(selection.field(iteration).withNanGaps(), file, console);
                } else if (reduction.isHistogram()) {
                    write(reduction.histogram(selection, iteration, console), file, console);
                } else {
                    Table table = Table.of(
                            selection.species(iteration),
                            selection.particles(iteration),
                            selection.particleOptions.quantities);
                    write(table, file, console);
                }
            }
            return console.report(selection.caveats.after(DataSelection.errorsOf(series)));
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
        } else if (file.suffix.equals(".npy")) {
            file.write(out -> Npy.write(table, out));
        } else {
            file.write(out -> Csv.write(
                    table, text -> out.accept(ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8)))));
        }
    }
}
