package io.openpmd4j.spark.internal.write;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The meshes and species that a DataFrame's columns were read from: one, or several after a join. */
final class Origins implements AutoCloseable {
    private final Layout layout;
    private final OptionalDouble seconds;
    private final List<Metadata> columns;
    private final List<Origin> all = new ArrayList<>();

    /** The attributes for an iteration that is written, and for its meshes or species by their names. */
    record Attributes(Map<String, Attribute> ofIteration, Map<String, Map<String, Attribute>> ofRecords) {}

    /** @param seconds the time that the options give, in place of any other */
    Origins(StructType schema, Layout layout, OptionalDouble seconds) {
        this.layout = layout;
        this.seconds = seconds;
        columns = Stream.of(schema.fields()).map(StructField::metadata).toList();
    }

    /** Opens their series. Until then, all that is known of them is what the columns say. */
    void open(List<Source> ofQuery) {
        for (MeshAxis axis : layout.axes()) {
            if (axis.needsItsSeries()
                    && Source.of(axis.metadata()).orElseThrow().path().isEmpty()) {
                throw new MisuseException(
                        "several series may have different grids; keep the column " + axis.label() + ", or load one");
            }
        }
        columns.stream()
                .flatMap(column -> Source.of(column).stream())
                .filter(source -> !source.path().isEmpty())
                .distinct()
                .forEach(source -> Origin.open(source.withAccessOf(ofQuery), columns, layout)
                        .ifPresent(all::add));
    }

    /** Returns the columns as they are in an iteration. */
    Layout layoutIn(long index) {
        Layout own = layout;
        for (Origin origin : all) {
            own = origin.layoutIn(index, own);
        }
        return own;
    }

    /** Returns what the iterations that some rows may be from agree on, fitted to the number of rows. */
    Attributes attributesOf(long index, Layout own, Tally tally) {
        List<Match> raw = new ArrayList<>();
        all.forEach(origin -> origin.match(index, own, tally).ifPresent(raw::add));
        Map<String, Attribute> ofIteration =
                new LinkedHashMap<>(raw.isEmpty() ? Map.of() : raw.get(0).ofIteration());
        // Raw times and time offsets are in this unit.
        columns.stream()
                .filter(column -> column.contains(ColumnMetadata.TIME_UNIT))
                .findFirst()
                .ifPresent(column -> ofIteration.putIfAbsent(
                        ColumnMetadata.TIME_UNIT, Attribute.of(column.getDouble(ColumnMetadata.TIME_UNIT))));
        addTime(ofIteration, tally);
        Map<String, Map<String, Attribute>> ofRecords = new HashMap<>();
        if (!raw.isEmpty() && own.isOfCells()) {
            for (ComponentField field : own.fields()) {
                ofRecords.computeIfAbsent(
                        field.recordName(),
                        mesh -> ownerOf(raw, own, other -> other.recordName().equals(mesh))
                                .ofMesh());
            }
        } else if (!raw.isEmpty()) {
            Match owner = ownerOf(raw, own, Layout::isPosition);
            tally.groups.forEach((name, group) -> ofRecords.put(name, owner.ofSpecies(own, group.rows)));
            if (tally.rows == 0) {
                ofRecords.put(own.onlySpecies(), owner.ofSpecies(own, 0));
            }
        }
        return new Attributes(ofIteration, ofRecords);
    }

    @Override
    public void close() {
        all.forEach(Origin::close);
    }

    private void addTime(Map<String, Attribute> ofIteration, Tally tally) {
        double unit = ofIteration
                .getOrDefault(ColumnMetadata.TIME_UNIT, Attribute.of(1.0))
                .asDouble();
        if (seconds.isPresent()) {
            ofIteration.put("time", Attribute.of(seconds.getAsDouble() / unit));
        } else if (tally.times.size() == 1) {
            double time = tally.times.iterator().next();
            if (ColumnMetadata.isRaw(columns.get(layout.time()))) {
                ofIteration.putIfAbsent("time", Attribute.of(time));
            } else {
                ofIteration.put("time", Attribute.of(time / unit));
            }
        }
    }

    /** Returns where some columns are from. Computed ones count as from the first. */
    private static Match ownerOf(List<Match> matches, Layout layout, Predicate<ComponentField> chosen) {
        return layout.fields().stream()
                .filter(chosen)
                .flatMap(
                        field -> matches.stream().filter(match -> match.source().gave(field.metadata())))
                .findFirst()
                .orElse(matches.get(0));
    }
}
