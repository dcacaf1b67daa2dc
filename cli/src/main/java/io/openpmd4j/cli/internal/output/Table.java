package io.openpmd4j.cli.internal.output;

import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Rows of numbers that are streamed, never held.
 *
 * @param rows gives each row to its argument, in an array that is reused and that holds the 64 bits of each cell
 */
public record Table(List<Column> columns, LongSupplier count, Consumer<Consumer<long[]>> rows) {
    private static final String ID = "id";

    /** The type is float64, int64 or uint64. */
    record Column(String name, String unit, DataType type) {
        Column(String name, String unit) {
            this(name, unit, DataType.FLOAT64);
        }
    }

    /** Returns a row for each sample: its coordinates and its value. */
    public static Table of(Field field) {
        List<Axis> axes = field.axes();
        List<Column> columns = new ArrayList<>();
        axes.forEach(axis -> columns.add(new Column(axis.label(), axis.unit())));
        columns.add(new Column(field.name(), field.unit()));
        LongSupplier count = () -> axes.stream().mapToLong(Axis::length).reduce(1, Math::multiplyExact);
        return new Table(columns, count, action -> {
            long[] row = new long[columns.size()];
            long[] done = {0};
            field.forEachPiece((values, size) -> {
                for (int i = 0; i < size; i++) {
                    long rest = done[0]++;
                    for (int axis = axes.size() - 1; axis >= 0; axis--) {
                        row[axis] = bits(
                                axes.get(axis).coordinate(rest % axes.get(axis).length()));
                        rest /= axes.get(axis).length();
                    }
                    row[axes.size()] = bits(values[i]);
                    action.accept(row);
                }
            });
        });
    }

    /** Returns a row for each particle; with no quantities, of its id, position, time, momentum and weight. */
    public static Table of(ParticleSpecies species, Particles particles, List<String> quantities) {
        List<String> available = new ArrayList<>(particles.quantities());
        species.recordNames().stream().filter(ID::equals).forEach(available::add);
        Stream<String> names = quantities.isEmpty()
                ? Stream.of(ID, "x", "y", "z", "t", "px", "py", "pz", "w").filter(available::contains)
                : quantities.stream().distinct();
        List<Column> columns = names.map(name ->
                        name.equals(ID) ? new Column(ID, "", idType(species)) : new Column(name, particles.unit(name)))
                .toList();
        return new Table(
                columns,
                particles::count,
                action -> particles.forEachBatch(batch -> {
                    long[] row = new long[columns.size()];
                    double[][] values = columns.stream()
                            .map(column -> column.name().equals(ID) ? new double[0] : batch.values(column.name()))
                            .toArray(double[][]::new);
                    for (int i = 0; i < batch.size(); i++) {
                        for (int column = 0; column < row.length; column++) {
                            row[column] = values[column].length == 0 ? batch.ids()[i] : bits(values[column][i]);
                        }
                        action.accept(row);
                    }
                }));
    }

    /** Returns a row for each iteration: its index, its time and the figures. */
    public static Table of(History history, List<String> names) {
        List<Column> columns =
                new ArrayList<>(List.of(new Column("iteration", "", DataType.UINT64), new Column("time", "s")));
        List<double[]> values = new ArrayList<>(List.of(history.times()));
        for (String name : names) {
            columns.add(new Column(name, history.unit(name)));
            values.add(history.values(name));
        }
        long[] iterations = history.iterations();
        return new Table(columns, () -> iterations.length, action -> {
            long[] row = new long[columns.size()];
            for (int i = 0; i < iterations.length; i++) {
                row[0] = iterations[i];
                for (int column = 1; column < row.length; column++) {
                    row[column] = bits(values.get(column - 1)[i]);
                }
                action.accept(row);
            }
        });
    }

    private static DataType idType(ParticleSpecies species) {
        return species.record(ID).scalar().type().isUnsigned() ? DataType.UINT64 : DataType.INT64;
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
