package io.openpmd4j.cli;

import io.openpmd4j.Dataset;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Prints the values of a component: row-major, one row a line, with digits that give each value back.",
        footer = "%nExample:%n  openpmd dump openpmd-demo/two_stream.zarr meshes/E/x -i 100")
final class DumpCommand implements Subcommand {
    private static final int PIECE = 1 << 16;

    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Parameters(
            index = "1",
            paramLabel = "PATH",
            description =
                    "Such as meshes/E/x or particles/e/position/x; with a leading /, a dataset below the file's root.")
    private String path = "";

    @Mixin
    private final IterationOption iteration = new IterationOption();

    @Override
    public int run(Console console) {
        try (Series series = input.open()) {
            boolean fromRoot = series.lastIteration().isEmpty()
                    || (path.startsWith("/") && series.root().find(path).isPresent());
            print(fromRoot ? series.root().dataset(path) : ComponentPath.resolve(iteration.in(series), path), console);
            return console.report(series.problems().stream()
                    .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                    .toList());
        }
    }

    private static void print(Dataset dataset, Console console) {
        Box whole = dataset.box();
        long row = whole.rank() < 2 ? 1 : whole.extent(whole.rank() - 1);
        long printed = 0;
        for (Box piece : whole.split(PIECE)) {
            Values values = dataset.load(piece);
            // As 0 and 1, so that whatever reads numbers reads these.
            values = values.type() == DataType.BOOL ? Values.of(DataType.UINT8, values.toBytes()) : values;
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < values.count(); i++) {
                text.append(values.format(i)).append(++printed % row == 0 ? '\n' : ' ');
            }
            console.print(text);
        }
    }
}
