package io.openpmd4j.spark.internal.write;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.Rows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What each column of a DataFrame is for. The first four are positions in a row, or -1.
 *
 * @param onlyIteration that of all rows, unless they are {@code split} by their column
 * @param onlySpecies that of all rows; empty for cells, and where a column names it
 * @param axes empty for particles
 */
record Layout(
        int iteration,
        int time,
        int series,
        int species,
        boolean split,
        long onlyIteration,
        String onlySpecies,
        List<MeshAxis> axes,
        List<ComponentField> fields)
        implements Serializable {
    static final String SPECIES = "species";

    /** Gives the columns that place a row the spelling and the types that are read from them. */
    static Dataset<Row> withUsualTypes(Dataset<Row> given, WriteOptions options) {
        Dataset<Row> data = given;
        for (String name : given.columns()) {
            String usual = name.toLowerCase(Locale.ROOT);
            if (!usual.equals(name) && (usual.equals(Rows.ITERATION) || usual.equals(Rows.TIME))) {
                // Spark ignores case, and names a column as the query has spelled it.
                data = data.withColumnRenamed(name, usual);
            }
        }
        StructType schema = data.schema();
        List<String> indices = new ArrayList<>(List.of(Rows.ITERATION));
        List<String> reals = new ArrayList<>(List.of(Rows.TIME));
        if (isOfCells(schema, options)) {
            for (String label : MeshAxis.labelsIn(schema)) {
                indices.add(label + MeshAxis.INDEX);
                reals.add(label);
            }
        }
        Dataset<Row> typed = data;
        Set<String> seen = new HashSet<>();
        for (StructField field : schema.fields()) {
            if (!seen.add(field.name())) {
                throw new MisuseException("two columns are named " + field.name() + "; drop one, or join on it too");
            }
            boolean isIndex = indices.contains(field.name());
            String wanted = isIndex ? "long" : "double";
            String found = field.dataType().typeName();
            if ((isIndex || reals.contains(field.name())) && !found.equals(wanted)) {
                if (!found.matches(isIndex ? "byte|short|integer" : "byte|short|integer|long|float|decimal.*")) {
                    throw new MisuseException("the column " + field.name() + " is "
                            + field.dataType().simpleString() + "; cast it to " + wanted + ", or drop it");
                }
                typed = typed.withColumn(field.name(), typed.col(field.name()).cast(wanted));
            }
        }
        return typed;
    }

    /** Refuses, on the driver, what every task would. */
    static Layout of(StructType schema, WriteOptions options) {
        int iteration = List.of(schema.fieldNames()).indexOf(Rows.ITERATION);
        int time = List.of(schema.fieldNames()).indexOf(Rows.TIME);
        int series = textColumn(schema, Rows.SERIES);
        int species = textColumn(schema, SPECIES);
        if (species >= 0 && !(options.species() + options.mesh()).isEmpty()) {
            throw new MisuseException("the column species says what the rows are; drop it, or the option "
                    + (options.mesh().isEmpty() ? SPECIES : "mesh"));
        }
        boolean ofCells = isOfCells(schema, options);
        List<MeshAxis> axes = ofCells ? MeshAxis.allOf(schema) : List.of();
        Set<Integer> taken = new HashSet<>(List.of(iteration, time, series, species));
        axes.forEach(axis -> taken.addAll(List.of(axis.index(), axis.coordinate())));
        List<ComponentField> fields = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            String name = schema.apply(i).name();
            boolean passed = ofCells
                    ? ComponentField.partnerOf(schema, name, ComponentField.IMAGINARY, ComponentField.REAL) >= 0
                    : name.equals(Rows.INDEX);
            if (!passed && !taken.contains(i) && !name.equals(Rows.NAME)) {
                fields.add(ofCells ? ComponentField.ofCells(schema, i) : ComponentField.ofParticles(schema, i));
            }
        }
        if (ofCells ? fields.isEmpty() : fields.stream().noneMatch(Layout::isPosition)) {
            String need = ofCells
                    ? "a mesh needs a column of values"
                    : "a species needs a position, such as the column x or position_x";
            throw new MisuseException(need + ", but there are " + List.of(schema.fieldNames()));
        }
        return new Layout(
                iteration,
                time,
                series,
                species,
                iteration >= 0 && options.iteration().isEmpty(),
                options.iteration().orElse(0),
                options.species(),
                axes,
                requireDistinct(options.mesh().isEmpty() ? fields : inOneMesh(fields, options.mesh())));
    }

    static boolean isPosition(ComponentField field) {
        return field.recordName().equals("position");
    }

    private static boolean isOfCells(StructType schema, WriteOptions options) {
        return options.species().isEmpty() && textColumn(schema, SPECIES) < 0;
    }

    private static int textColumn(StructType schema, String name) {
        int ordinal = List.of(schema.fieldNames()).indexOf(name);
        return ordinal >= 0 && schema.apply(ordinal).dataType() instanceof StringType ? ordinal : -1;
    }

    /** One value without a component's name is a scalar. Of several, such a one's own name becomes the component's. */
    private static List<ComponentField> inOneMesh(List<ComponentField> fields, String mesh) {
        return fields.stream()
                .map(field -> field.at(
                        mesh,
                        field.componentName().isEmpty() && fields.size() > 1
                                ? field.recordName()
                                : field.componentName()))
                .toList();
    }

    private static List<ComponentField> requireDistinct(List<ComponentField> fields) {
        for (int i = 0; i < fields.size(); i++) {
            ComponentField field = fields.get(i);
            for (ComponentField other : fields.subList(0, i)) {
                if (field.collidesWith(other)) {
                    throw new MisuseException("the columns " + other.column() + " and " + field.column()
                            + " need the same place in the record " + field.recordName() + "; drop or rename one");
                }
            }
        }
        return List.copyOf(fields);
    }

    boolean isOfCells() {
        return !axes.isEmpty();
    }

    long iterationOf(InternalRow row) {
        if (iteration < 0) {
            return onlyIteration;
        }
        if (row.isNullAt(iteration) || (split && row.getLong(iteration) < 0)) {
            throw new MisuseException("the column iteration is null or negative in a row");
        }
        long index = row.getLong(iteration);
        if (!split && index != onlyIteration) {
            throw new MisuseException("a row is of iteration " + index + ", but the option iteration is "
                    + Long.toUnsignedString(onlyIteration)
                    + "; drop the option to write each row's own, or the column to put all rows into this one");
        }
        return index;
    }

    /** Returns the columns as they were in the iteration that the rows are from. */
    Layout in(Rows rows) {
        return new Layout(
                iteration,
                time,
                series,
                species,
                split,
                onlyIteration,
                onlySpecies,
                axes.stream().map(axis -> axis.in(rows)).toList(),
                fields.stream().map(field -> field.in(rows)).toList());
    }
}
