package io.openpmd4j.analysis;

import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** SI quantities with one value for each iteration of a series; NaN where an iteration has none. */
public final class History {
    private final long[] iterations;
    private final double[] times;
    private final Map<String, double[]> values = new LinkedHashMap<>();
    private final Map<String, String> units = new LinkedHashMap<>();

    History(long[] iterations, double[] times) {
        this.iterations = iterations;
        this.times = times;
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

    /** Returns the indices of the iterations, in rising order. */
    public long[] iterations() {
        return iterations.clone();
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
}
