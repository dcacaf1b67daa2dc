package io.openpmd4j.analysis;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** SI quantities with one value for each iteration of a series; NaN where an iteration has none. */
public final class History {
    private final long[] iterations;
    private final double[] times;
    private final List<String> iterationNames;
    private final List<Problem> problems;
    private final Map<String, double[]> values = new LinkedHashMap<>();
    private final Map<String, String> units = new LinkedHashMap<>();

    History(List<? extends Reading<?>> rows, List<Problem> problems) {
        iterations = rows.stream().mapToLong(Reading::index).toArray();
        times = rows.stream().mapToDouble(Reading::seconds).toArray();
        iterationNames = rows.stream().allMatch(row -> row.name().isEmpty())
                ? List.of()
                : rows.stream().map(Reading::name).toList();
        this.problems = problems;
    }

    /** Makes a history of the same iterations, without quantities. */
    History(History other) {
        iterations = other.iterations;
        times = other.times;
        iterationNames = other.iterationNames;
        problems = other.problems;
    }

    void put(int row, Figure figure) {
        declare(figure.name(), figure.unit())[row] = figure.value();
    }

    double[] declare(String name, String unit) {
        units.putIfAbsent(name, unit);
        return values.computeIfAbsent(name, unused -> {
            double[] missing = new double[times.length];
            Arrays.fill(missing, Double.NaN);
            return missing;
        });
    }

    /** Returns the indices of the iterations, in rising order; named ones go by their time. */
    public long[] iterations() {
        return iterations.clone();
    }

    /** Returns the names of the iterations; none if they only have numbers. */
    public List<String> iterationNames() {
        return iterationNames;
    }

    /**
     * Returns an error for each broken iteration, and a warning for each thing that was assumed. A broken iteration has NaN,
     * or is left out if not even its time can be read.
     */
    public List<Problem> problems() {
        return problems;
    }

    /** Returns their times, in seconds. */
    public double[] times() {
        return times.clone();
    }

    /** Returns the names of the quantities. */
    public List<String> names() {
        return List.copyOf(values.keySet());
    }

    /** Returns the values of a quantity. */
    public double[] values(String name) {
        return named(values, name).clone();
    }

    /** Returns the unit of a quantity; empty for a pure number. */
    public String unit(String name) {
        return named(units, name);
    }

    private static <T> T named(Map<String, T> byName, String name) {
        T found = byName.get(name);
        if (found == null) {
            throw new MisuseException(
                    "there is no figure '" + name + "'; there are: " + String.join(", ", byName.keySet()));
        }
        return found;
    }

    /** Returns whether another history has the same iterations, times, quantities and values. NaN equals NaN. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof History that
                && Arrays.equals(iterations, that.iterations)
                && Arrays.equals(times, that.times)
                && iterationNames.equals(that.iterationNames)
                && units.equals(that.units)
                && names().equals(that.names())
                && names().stream().allMatch(name -> Arrays.equals(values.get(name), that.values.get(name)));
    }

    @Override
    public int hashCode() {
        return Objects.hash(Arrays.hashCode(iterations), Arrays.hashCode(times), units);
    }

    /** Returns the names of the quantities, and the times that they span. */
    @Override
    public String toString() {
        return names()
                + (times.length == 0
                        ? " in no iteration"
                        : " in " + times.length + (times.length == 1 ? " iteration" : " iterations") + " from "
                                + times[0] + " to " + times[times.length - 1] + " s");
    }
}
