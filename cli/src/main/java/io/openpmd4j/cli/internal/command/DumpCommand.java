package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.cli.internal.option.ComponentPath;
import io.openpmd4j.cli.internal.option.DataSelection;
import io.openpmd4j.cli.internal.option.IterationOption;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.option.WarningsOption;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Prints the values of a component: row-major, one row a line, with digits that give each value back.",
        footer = "%nExample:%n  openpmd dump openpmd-demo/two_stream.zarr meshes/E/x -i 100")
public final class DumpCommand implements Subcommand {
    private static final int PIECE = 1 << 16;

    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Parameters(
            index = "1",
            paramLabel = "PATH",
            description = "Such as E/x or electrons/position/x; with a leading /, a dataset below the file's root.")
    private String path = "";

    @Mixin
    private final IterationOption iteration = new IterationOption();

    @Option(names = "--si", description = "Multiply by unitSI, and add its positionOffset to a position.")
    private boolean si;

    @Mixin
    private final WarningsOption warnings = new WarningsOption();

    @Override
    public int run(Console console) {
        try (Series series = input.open()) {
            boolean fromRoot = series.lastIteration().isEmpty()
                    || (path.startsWith("/") && series.root().find(path).isPresent());
            if (fromRoot && si) {
                throw new MisuseException(path + " is a plain dataset; --si needs a component such as meshes/E/x");
            }
            if (fromRoot) {
                Dataset dataset = series.root().dataset(path);
                print(dataset.box(), dataset::load, console);
            } else {
                Iteration chosen = iteration.in(series);
                Dataset dataset = ComponentPath.resolve(chosen, path);
                print(dataset.box(), si ? inSi(chosen, dataset) : dataset::load, console);
            }
            return warnings.report(series, DataSelection.errorsOf(series), console);
        }
    }

    private static Function<Box, Values> inSi(Iteration iteration, Dataset dataset) {
        if (!(dataset instanceof Component component)) {
            throw new MisuseException("it is a plain dataset; --si needs a component such as meshes/E/x")
                    .at(dataset.toString());
        }
        for (ParticleSpecies species : iteration.species()) {
            if (species.recordNames().contains("position")
                    && component.path().startsWith(species.record("position").path() + "/")) {
                Particles particles = Particles.of(species);
                return box -> Values.of(DataType.FLOAT64, particles.within(box).load("position/" + component.name()));
            }
        }
        double unit = component.unitSI();
        if (unit == 1 && component.type().isInteger()) {
            // A double cannot hold every id.
            return component::load;
        }
        DataType type = component.type().isComplex() ? DataType.COMPLEX128 : DataType.FLOAT64;
        return box -> {
            double[] values = component.load(box).toDoubles();
            Arrays.setAll(values, i -> values[i] * unit);
            return Values.of(type, values);
        };
    }

    private static void print(Box whole, Function<Box, Values> load, Console console) {
        long row = whole.rank() < 2 ? 1 : whole.extent(whole.rank() - 1);
        long printed = 0;
        for (Box piece : whole.split(PIECE)) {
            Values values = load.apply(piece);
            if (values.type() == DataType.STRING) {
                printStrings(values.toStrings(), whole.rank() == 0, console);
                continue;
            }
            // As 0 and 1, so that whatever reads numbers reads these.
            values = values.type() == DataType.BOOL ? Values.of(DataType.UINT8, values.toBytes()) : values;
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < values.count(); i++) {
                text.append(values.format(i)).append(++printed % row == 0 ? '\n' : ' ');
            }
            console.print(text);
        }
    }

    /** A single text keeps its lines and tabs. Of several strings each takes one line. */
    private static void printStrings(String[] strings, boolean single, Console console) {
        if (!single) {
            Stream.of(strings).forEach(console::println);
            return;
        }
        strings[0]
                .lines()
                .forEach(line -> console.print(Stream.of(line.split("\t", -1))
                        .map(Console::escape)
                        .collect(Collectors.joining("\t", "", "\n"))));
    }
}
