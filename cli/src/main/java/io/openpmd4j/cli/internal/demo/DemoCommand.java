package io.openpmd4j.cli.internal.demo;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.plot.Picture;
import io.openpmd4j.cli.internal.command.PlotCommand;
import io.openpmd4j.cli.internal.command.Subcommand;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Runs a small plasma simulation, writes it as HDF5, reads it back, converts and draws it.",
        footer = "%nExample:%n  openpmd demo")
public final class DemoCommand implements Subcommand {
    private static final int STEPS = 350;
    private static final int OUTPUT_EVERY = 25;
    /** The iteration at which the vortices have closed and are not yet mixed. */
    private static final int TRAPPED = 300;

    private static final List<String> SHADES = List.of(" ", ".", ":", "+", "*", "#", "@");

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
        for (String name : List.of("two_stream.zarr", "two_stream.bp5")) {
            Conversion.Result result = Conversion.of(written, directory.resolve(name))
                    .withOutputOptions(replacing)
                    .run();
            console.println("Converted " + HumanFormat.count(result.iterations(), "iteration") + " to "
                    + directory.resolve(name));
            problems.addAll(result.problems());
        }
        Path focus = directory.resolve("focus.h5");
        Focus.write(focus, replacing);
        console.println("Wrote a laser pulse and an electron bunch in three dimensions to " + focus);
        try (Series series = Series.open(written, Options.defaults())) {
            showPhaseSpace(series.iteration(TRAPPED), console, problems);
        }
        return console.report(problems);
    }

    private void showPhaseSpace(Iteration iteration, Console console, List<Problem> problems) {
        Particles electrons = Particles.of(iteration.species("electrons"));
        console.println("");
        console.println("The beams roll up into vortices; velocity against position, " + PlotCommand.when(iteration));
        console.println("");
        Field coarse = electrons.histogram(Bins.of("vx", 19), Bins.of("x", 76)).asField();
        double most = coarse.statistics().maximum();
        for (long row = coarse.axis("vx").length() - 1; row >= 0; row--) {
            console.println(Arrays.stream(coarse.slice("vx", row).load())
                    .mapToObj(count -> SHADES.get((int) (Math.sqrt(count / most) * (SHADES.size() - 1) + 0.5)))
                    .collect(Collectors.joining("", "  ", ""))
                    .stripTrailing());
        }
        Path path = directory.resolve("phase_space.png");
        Histogram fine = electrons.histogram(Bins.of("x", 150), Bins.of("vx", 100));
        try {
            PlotCommand.write(
                    Picture.of(fine).withTitle("electrons, " + PlotCommand.when(iteration)),
                    new OutputFile(path, ".png"));
            console.println("");
            console.println("Drew this phase space into " + path);
        } catch (UnsupportedFeatureException e) {
            problems.add(Problem.warning(path.toString(), e.reason()));
        }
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
            electrons.setPatches(List.of(
                    new Patch(0, TwoStream.PARTICLES, Map.of("x", 0.0), Map.of("x", TwoStream.CELLS * TwoStream.DX))));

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
