package io.openpmd4j.spark.internal.write;

import static io.openpmd4j.spark.internal.read.ColumnMetadata.number;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Rows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that place cells along one axis.
 *
 * @param index the position of the column of indices in a row
 * @param coordinate that of the column of coordinates, or -1
 * @param metadata of either column, if one is still as it was read
 * @param ofCoordinate that of the coordinates alone
 */
record MeshAxis(String label, int index, int coordinate, Metadata metadata, Metadata ofCoordinate)
        implements Serializable {
    static final String INDEX = "_index";

    /** The indices that occur, and the coordinates at both ends. */
    record Span(long first, long last, double from, double to) implements Serializable {
        Span union(Span other) {
            Span low = first <= other.first ? this : other;
            Span high = last >= other.last ? this : other;
            return new Span(low.first, high.last, low.from, high.to);
        }

        double step() {
            return last == first ? 0 : (to - from) / (double) (last - first);
        }
    }

    /**
     * The axis of the grid that is written.
     *
     * @param base where in the old cell the new one starts
     * @param ratio the old cell's size over the new one's
     */
    record Fit(double offset, double spacing, double unit, double base, double ratio) {}

    static List<String> labelsIn(StructType schema) {
        return Stream.of(schema.fieldNames())
                .filter(name -> name.matches("\\w+" + INDEX))
                .map(name -> name.substring(0, name.length() - INDEX.length()))
                .toList();
    }

    /** Returns the axes, slowest first: in the order of the mesh that was read, or else in that of the columns. */
    static List<MeshAxis> allOf(StructType schema) {
        List<String> names = List.of(schema.fieldNames());
        List<MeshAxis> axes = new ArrayList<>();
        for (String label : labelsIn(schema)) {
            int index = names.indexOf(label + INDEX);
            int coordinate = names.indexOf(label);
            Metadata own = schema.apply(index).metadata();
            Metadata other =
                    coordinate < 0 ? Metadata.empty() : schema.apply(coordinate).metadata();
            axes.add(new MeshAxis(label, index, coordinate, own.contains(ColumnMetadata.ORIGIN) ? own : other, other));
        }
        if (axes.stream().allMatch(MeshAxis::isOfModes)) {
            throw new MisuseException(
                    "particles need the option species or a column species, and cells a column such as"
                            + " x_index for each axis, but there are " + names);
        }
        if (axes.stream().allMatch(axis -> axis.isOfModes() || axis.isKnown())) {
            axes.sort(Comparator.comparingDouble(axis -> number(axis.metadata, ColumnMetadata.AXIS, 0)));
        }
        axes.sort(Comparator.comparing(axis -> !axis.isOfModes()));
        return List.copyOf(axes);
    }

    boolean isOfModes() {
        return label.equals("mode") && !isKnown();
    }

    /** Returns whether the axis is that of a mesh that was read. */
    boolean isKnown() {
        return metadata.contains(ColumnMetadata.SPACING);
    }

    /** Returns whether only the series that was read can say where the cells lie. */
    boolean needsItsSeries() {
        return coordinate < 0 && isKnown();
    }

    MeshAxis in(Rows rows) {
        return new MeshAxis(label, index, coordinate, rows.metadataFor(metadata), rows.metadataFor(ofCoordinate));
    }

    /** Returns whether a cell lies at the same place in both. */
    boolean meansTheSameAs(MeshAxis other) {
        return coordinate >= 0
                || Stream.of(ColumnMetadata.SPACING, ColumnMetadata.OFFSET, ColumnMetadata.GRID_UNIT)
                        .allMatch(key -> number(metadata, key, 0) == number(other.metadata, key, 0));
    }

    Span spanOf(InternalRow row) {
        long at = indexIn(row);
        double place = coordinate < 0 ? 0 : row.getDouble(coordinate);
        return new Span(at, at, place, place);
    }

    long indexIn(InternalRow row) {
        if (row.isNullAt(index) || (coordinate >= 0 && row.isNullAt(coordinate))) {
            throw new MisuseException("the column " + label + INDEX + ", or its coordinate, is null in a row");
        }
        return row.getLong(index);
    }

    /** Refuses a row that does not lie on the regular grid through both ends. */
    void requireOnGrid(InternalRow row, Span span) {
        if (coordinate >= 0) {
            double expected = span.from() + span.step() * (double) (row.getLong(index) - span.first());
            double tolerance = 1e-3 * Math.abs(span.step()) + 4 * Math.ulp(expected);
            if (!(Math.abs(row.getDouble(coordinate) - expected) <= tolerance)) {
                throw new MisuseException("the column " + label + " is not evenly spaced: it is "
                        + row.getDouble(coordinate) + " where " + label + INDEX + " is " + row.getLong(index)
                        + ", and should be " + expected);
            }
        }
    }

    /** Keeps the grid that was read if it gives the coordinates, and else draws one through them. */
    Fit fit(Span span) {
        double spacing = number(metadata, ColumnMetadata.SPACING, 1);
        double offset = number(metadata, ColumnMetadata.OFFSET, 0);
        double unit = number(metadata, ColumnMetadata.GRID_UNIT, 1);
        double inCell = number(metadata, ColumnMetadata.IN_CELL, 0);
        boolean raw = ColumnMetadata.isRaw(ofCoordinate);
        double factor = raw ? 1 : unit;
        LongToDoubleFunction asRead = at -> (offset + ((double) at + inCell) * spacing) * factor;
        if (coordinate < 0
                || (asRead.applyAsDouble(span.first()) == span.from()
                        && asRead.applyAsDouble(span.last()) == span.to())) {
            return new Fit(offset + (double) span.first() * spacing, spacing, unit, 0, 1);
        }
        double step = span.first() == span.last() ? spacing * factor : span.step();
        if (step == 0 || !Double.isFinite(step) || !Double.isFinite(span.from())) {
            throw new MisuseException(
                    "the column " + label + " must be finite, and rise or fall with " + label + INDEX);
        }
        boolean asItWas = ofCoordinate.contains(ColumnMetadata.SPACING);
        return new Fit(span.from(), step, raw ? unit : 1, inCell, asItWas ? spacing * factor / step : 1);
    }

    /** Returns where in its cell a value lies. One that was computed lies like the component of its name, or at the coordinate. */
    double positionOf(ComponentField field, Fit fit) {
        String name =
                field.imaginary() < 0 ? field.column() : field.column().replaceFirst(ComponentField.REAL + "$", "");
        double byName = number(metadata, ColumnMetadata.POSITION + name, number(metadata, ColumnMetadata.IN_CELL, 0));
        double own = isKnown() ? number(field.metadata(), ColumnMetadata.POSITION + label, byName) : 0;
        return (own - fit.base()) * fit.ratio();
    }
}
