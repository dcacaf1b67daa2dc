package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Writes small series for a test, and closes them after it. */
abstract class Fixtures {
    static final double ELECTRON_MASS = 9.1093837139e-31;
    static final double MC = ELECTRON_MASS * SPEED_OF_LIGHT;

    @TempDir
    Path directory;

    /** The series that was written last, open for reading. */
    Series series;

    private final List<Series> opened = new ArrayList<>();

    @AfterEach
    void closeAll() {
        opened.forEach(Series::close);
    }

    /** Writes the iterations 0, 1, ... into a new file, and opens it. */
    Series write(String suffix, int iterations, Consumer<Iteration> fill) {
        Path path = directory.resolve("series" + opened.size() + suffix);
        try (Series created = Series.create(path, Options.defaults())) {
            for (int index = 0; index < iterations; index++) {
                try (Iteration iteration = created.createIteration(index)) {
                    fill.accept(iteration);
                    iteration.commit();
                }
            }
        }
        series = Series.open(path, Options.defaults());
        opened.add(series);
        return series;
    }

    Iteration iteration(Consumer<Iteration> fill) {
        return write(".h5", 1, fill).iteration(0);
    }

    Particles particles(long count, Consumer<ParticleSpecies> fill) {
        return Particles.of(iteration(iteration -> fill.accept(iteration.createSpecies("e", count)))
                .species("e"));
    }

    /** Stores a component such as {@code position/x}, or a scalar record. */
    static Component store(ParticleSpecies species, String path, double... values) {
        Component component = create(species, path, DataType.FLOAT64);
        component.store(values);
        return component;
    }

    static Component create(ParticleSpecies species, String path, DataType type) {
        String[] names = path.split("/");
        return (species.recordNames().contains(names[0]) ? species.record(names[0]) : species.createRecord(names[0]))
                .createComponent(names.length == 1 ? "" : names[1], type);
    }

    /** Stores a function of the indices. */
    static Component fill(Component component, ToDoubleFunction<double[]> formula) {
        long[] shape = component.shape();
        component.store(values((int) component.box().count(), flat -> {
            double[] index = new double[shape.length];
            for (int axis = shape.length - 1, rest = flat; axis >= 0; rest /= (int) shape[axis--]) {
                index[axis] = (double) (rest % shape[axis]);
            }
            return formula.applyAsDouble(index);
        }));
        return component;
    }

    static void makeElectrons(ParticleSpecies species) {
        species.createRecord("mass").setConstant(ELECTRON_MASS);
        species.createRecord("charge").setConstant(-ELEMENTARY_CHARGE);
    }

    static double[] values(int count, IntToDoubleFunction formula) {
        return IntStream.range(0, count).mapToDouble(formula).toArray();
    }
}
