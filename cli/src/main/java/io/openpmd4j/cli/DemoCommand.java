package io.openpmd4j.cli;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Runs a small plasma simulation, writes it as HDF5, reads it back and converts it.",
        footer = "%nExample:%n  openpmd demo")
final class DemoCommand implements Subcommand {
    private static final int STEPS = 350;
    private static final int OUTPUT_EVERY = 25;

    @Parameters(arity = "0..1", paramLabel = "DIR", description = "Where the files go. Default: openpmd-demo.")
    private Path directory = Path.of("openpmd-demo");

    @Override
    public int run(Console console) {
        Options replacing = Options.defaults().withOverwrite(true);
        Path written = directory.resolve("two_stream_%04T.h5");
        simulate(written, replacing);
        console.println("Simulated a two-stream instability of " + TwoStream.PARTICLES + " particles into " + written);
        console.println("Read back, the field grows until it traps the beams:");
        console.println("");
        printGrowth(written, console);
        console.println("");
        List<Problem> problems = new ArrayList<>();
        for (String name : List.of("two_stream.zarr")) {
            Conversion.Result result = Conversion.of(written, directory.resolve(name))
                    .outputOptions(replacing)
                    .run();
            console.println(
                    "Converted " + Words.count(result.iterations(), "iteration") + " to " + directory.resolve(name));
            problems.addAll(result.problems());
        }
        return console.report(problems);
    }

    private static void simulate(Path path, Options options) {
        TwoStream plasma = new TwoStream();
        try (Series series = Series.create(path, options)) {
            series.setAuthor("openpmd demo");
            for (int step = 0; step <= STEPS; step++) {
                if (step % OUTPUT_EVERY == 0) {
                    write(plasma, series, step);
                }
                plasma.advance();
            }
        }
    }

    private static void write(TwoStream plasma, Series series, int step) {
        try (Iteration iteration = series.createIteration(step)) {
            iteration.setTime(step * TwoStream.DT).setDt(TwoStream.DT);

            Grid grid = Grid.cartesian("x").withSpacing(TwoStream.DX);
            Mesh field = iteration.createMesh("E", grid).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
            field.createComponent("x", DataType.FLOAT64, TwoStream.CELLS).store(plasma.field);
            Mesh rho = iteration.createMesh("rho", grid).setUnitDimension(UnitDimension.CHARGE_DENSITY);
            rho.createScalar(DataType.FLOAT64, TwoStream.CELLS).store(plasma.chargeDensity);

            ParticleSpecies electrons = iteration.createSpecies("electrons", TwoStream.PARTICLES);
            electrons
                    .createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .store(plasma.position);
            ParticleRecord momentum = electrons.createRecord("momentum").setTimeOffset(-TwoStream.DT / 2);
            momentum.createComponent("x", DataType.FLOAT64).store(plasma.momentum);
            electrons.createRecord("charge").setConstant(TwoStream.CHARGE);
            electrons.createRecord("mass").setConstant(TwoStream.MASS);
            electrons.createRecord("weighting").setConstant(TwoStream.WEIGHTING);

            iteration.commit();
        }
    }

    private static void printGrowth(Path path, Console console) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("iteration", "time (ps)", "peak field (V/m)", "")));
        try (Series series = Series.open(path, Options.defaults())) {
            for (Iteration iteration : series.iterations()) {
                double[] field = iteration.mesh("E").component("x").load().toDoubles();
                double peak = Arrays.stream(field).map(Math::abs).max().orElseThrow();
                rows.add(List.of(
                        Long.toString(iteration.index()),
                        String.format(Locale.ROOT, "%.0f", iteration.time() * 1e12),
                        String.format(Locale.ROOT, "%.2e", peak),
                        "#".repeat((int) Math.max(1, 10 * Math.log10(peak / 100)))));
            }
        }
        console.printTable("  ", rows);
    }
}
