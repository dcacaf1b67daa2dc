package io.openpmd4j.cli.internal.output;

import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Slices;
import io.openpmd4j.data.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rows of numbers that are streamed, never held.
 *
 * @param rows gives each row to its argument, in an array that is reused and that holds the 64 bits of each cell
 */
public record Table(List<Column> columns, LongSupplier count, Consumer<Consumer<long[]>> rows) {
    private static final String ID = "id";

    /**
     * The type is float64, int64 or uint64, or string.
     *
     * @param texts for strings, of which a cell holds the index
     */
    record Column(String name, String unit, DataType type, List<String> texts) {
        Column(String name, String unit, DataType type) {
            this(name, unit, type, List.of());
        }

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

    /** Returns a row for each particle; with no quantities, of its id, its coordinates and its weight. */
    public static Table of(ParticleSpecies species, Particles particles, List<String> quantities) {

        Stream<String> names = quantities.isEmpty()
                ? Stream.of(
                                species.findRecord(ID).map(Node::name).stream(),
                                particles.coordinates().stream(),
                                Stream.of("w"))
                        .flatMap(each -> each)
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

    /** Returns a row for each iteration: its index, its name if it has one, its time and the figures. */
    public static Table of(History history, List<String> names) {
        List<Column> columns =
                new ArrayList<>(List.of(new Column("iteration", "", DataType.UINT64), new Column("time", "s")));
        if (!history.iterationNames().isEmpty()) {
            columns.add(1, new Column("name", "", DataType.STRING, history.iterationNames()));
        }
        int first = columns.size() - 1;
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
                Arrays.fill(row, 1, first, i);
                for (int column = first; column < row.length; column++) {
                    row[column] = bits(values.get(column - first)[i]);
                }
                action.accept(row);
            }
        });
    }

    /** Returns a row for each slice: its centre and the figures. */
    public static Table of(Slices slices, List<String> names) {
        Axis axis = slices.axis();
        List<Column> columns = new ArrayList<>(List.of(new Column(axis.label(), axis.unit())));
        List<double[]> values = new ArrayList<>(List.of(axis.coordinates()));
        for (String name : names) {
            Field figure = slices.asField(name);
            columns.add(new Column(name, figure.unit()));
            values.add(figure.load());
        }
        return new Table(
                columns,
                axis::length,
                action -> IntStream.range(0, (int) axis.length())
                        .forEach(row -> action.accept(values.stream()
                                .mapToLong(column -> bits(column[row]))
                                .toArray())));
    }

    /** Returns the rows of each particle's history, with its id before them. There is at least one particle. */
    public static Table of(ParticleSpecies species, Map<Long, History> tracks) {
        History first = tracks.values().iterator().next();
        Table one = of(first, first.names());
        List<Column> columns = new ArrayList<>(one.columns());
        columns.add(0, new Column(ID, "", idType(species)));
        return new Table(columns, () -> tracks.size() * one.count().getAsLong(), action -> {
            long[] row = new long[columns.size()];
            tracks.forEach((id, track) -> of(track, first.names()).rows().accept(cells -> {
                row[0] = id;
                System.arraycopy(cells, 0, row, 1, cells.length);
                action.accept(row);
            }));
        });
    }

    /** Returns the same table, which tells an action how many rows it had once it has given them all. */
    public Table counted(LongConsumer atEnd) {
        return new Table(columns, count, action -> {
            long[] given = {0};
            rows.accept(row -> {
                given[0]++;
                action.accept(row);
            });
            atEnd.accept(given[0]);
        });
    }

    private static DataType idType(ParticleSpecies species) {
        return species.record(ID).scalar().type().isUnsigned() ? DataType.UINT64 : DataType.INT64;
    }

    private static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }
}
