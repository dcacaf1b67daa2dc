package io.openpmd4j.spark.internal.write;

import io.openpmd4j.error.MisuseException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What is known of one iteration's rows, in one partition or in all. It refuses the rows that cannot be stored. */
final class Tally implements Serializable {
    /** Rows with so many times are not told apart by them. */
    static final int MAX_TIMES = 1000;

    private static final long serialVersionUID = 1;

    final HashSet<Double> times = new HashSet<>();

    /** The rows of each species; for cells, under the empty name. */
    final TreeMap<String, Group> groups = new TreeMap<>();

    final MeshAxis.@Nullable Span[] spans;
    long rows;

    private final Layout layout;
    private final TreeSet<String> series = new TreeSet<>();
    private transient @Nullable UTF8String lastSeries;
    private transient @Nullable UTF8String lastSpecies;
    private transient @Nullable Group lastGroup;
    private double lastTime = Double.NaN;

    /** The rows of one species, and how many of them have a value in each field. */
    static final class Group implements Serializable {
        private static final long serialVersionUID = 1;

        final String name;
        final long[] values;
        long rows;

        private Group(String name, int fields) {
            this.name = name;
            values = new long[fields];
        }
    }

    Tally(Layout layout) {
        this.layout = layout;
        spans = new MeshAxis.Span[layout.axes().size()];
    }

    /** Counts a row, and returns the group that it is in. */
    Group add(InternalRow row) {
        rows++;
        int time = layout.time();
        if (time >= 0 && !row.isNullAt(time) && row.getDouble(time) != lastTime && times.size() < MAX_TIMES) {
            lastTime = row.getDouble(time);
            times.add(lastTime);
        }
        int from = layout.series();
        if (from >= 0 && !row.isNullAt(from) && !row.getUTF8String(from).equals(lastSeries)) {
            lastSeries = row.getUTF8String(from).clone();
            addSeries(lastSeries.toString());
        }
        for (int i = 0; i < spans.length; i++) {
            long index = layout.axes().get(i).indexIn(row);
            MeshAxis.Span span = spans[i];
            if (span == null || index < span.first() || index > span.last()) {
                widen(i, layout.axes().get(i).spanOf(row));
            }
        }
        Group group = groupOf(row);
        group.rows++;
        for (int i = 0; i < group.values.length; i++) {
            group.values[i] += layout.fields().get(i).isNullIn(row) ? 0 : 1;
        }
        return group;
    }

    void addAll(Tally other) {
        rows += other.rows;
        times.addAll(other.times);
        other.series.forEach(this::addSeries);
        for (int i = 0; i < spans.length; i++) {
            widen(i, other.spans[i]);
        }
        for (Group more : other.groups.values()) {
            Group group = group(more.name);
            group.rows += more.rows;
            Arrays.setAll(group.values, i -> group.values[i] + more.values[i]);
        }
    }

    /** Refuses a species that has a value for only some of its particles. One that has none lacks the component. */
    void requireWholeSpecies() {
        for (Group group : groups.values()) {
            boolean placed = false;
            for (int i = 0; i < group.values.length; i++) {
                ComponentField field = layout.fields().get(i);
                placed |= Layout.isPosition(field) && group.values[i] > 0;
                if (group.values[i] > 0 && group.values[i] < group.rows) {
                    throw partlyNull(field, group.name);
                }
            }
            if (!placed) {
                throw new MisuseException("the species " + group.name + " has only nulls for a position");
            }
        }
    }

    static MisuseException partlyNull(ComponentField field, String species) {
        return new MisuseException("the column " + field.column() + " is null for some particles of " + species
                + ", which a species cannot hold; use fillna or dropna");
    }

    private Group groupOf(InternalRow row) {
        int species = layout.species();
        if (species >= 0 && row.isNullAt(species)) {
            throw new MisuseException("the column species is null in a row");
        }
        if (species >= 0 && !row.getUTF8String(species).equals(lastSpecies)) {
            lastSpecies = row.getUTF8String(species).clone();
            lastGroup = group(WriteOptions.requireValidName("the species", lastSpecies.toString()));
        }
        if (lastGroup == null) {
            lastGroup = group(layout.onlySpecies());
        }
        return lastGroup;
    }

    private Group group(String name) {
        return groups.computeIfAbsent(
                name, unused -> new Group(name, layout.fields().size()));
    }

    private void widen(int axis, MeshAxis.@Nullable Span more) {
        MeshAxis.Span known = spans[axis];
        spans[axis] = known == null ? more : more == null ? known : known.union(more);
    }

    private void addSeries(String name) {
        series.add(name);
        if (series.size() > 1) {
            throw new MisuseException("one iteration has rows of both " + series.first() + " and " + series.last()
                    + "; filter by the column series, or drop it to put them together");
        }
    }
}
