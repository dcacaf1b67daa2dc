package io.openpmd4j.spark.internal;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame's column as a component of a species. Units travel from reading to writing in the column's metadata.
 *
 * @param ordinal the column's position in a row
 */
record ComponentField(
        int ordinal, String recordName, String componentName, DataType type, boolean decimal, Metadata metadata)
        implements Serializable {
    static final Map<String, String> SHORT_NAMES = Map.of(
            "x", "position/x",
            "y", "position/y",
            "z", "position/z",
            "px", "momentum/x",
            "py", "momentum/y",
            "pz", "momentum/z",
            "w", "weighting");

    /** Of the derived quantities; the standard's own records get theirs when they are created. */
    private static final Map<String, UnitDimension> DIMENSIONS = Map.of(
            "r", UnitDimension.LENGTH,
            "t", UnitDimension.TIME,
            "p", UnitDimension.MOMENTUM,
            "vx", UnitDimension.VELOCITY,
            "vy", UnitDimension.VELOCITY,
            "vz", UnitDimension.VELOCITY,
            "energy", UnitDimension.ENERGY,
            "kineticEnergy", UnitDimension.ENERGY);

    /** These say where a row was read from. */
    private static final Set<String> NOT_STORED = Set.of(Rows.ITERATION, Rows.TIME, Rows.NAME, ParticleRows.INDEX);

    private static final String DIMENSION = "unitDimension";
    private static final String UNIT = "unitSI";
    private static final String PATH = "path";
    private static final String UINT64 = "uint64";
    private static final String TIME_OFFSET = "timeOffset";
    private static final String MACRO_WEIGHTED = "macroWeighted";
    private static final String WEIGHTING_POWER = "weightingPower";

    static MetadataBuilder describe(BaseRecord record) {
        UnitDimension dimension = record.unitDimension();
        MetadataBuilder metadata = new MetadataBuilder();
        return dimension.equals(UnitDimension.NONE) ? metadata : metadata.putDoubleArray(DIMENSION, dimension.powers());
    }

    static Metadata pureNumber() {
        return new MetadataBuilder()
                .putDoubleArray(DIMENSION, UnitDimension.NONE.powers())
                .build();
    }

    static Metadata describe(BaseRecord record, Component component, boolean si) {
        MetadataBuilder metadata = describe(record);
        if (!si) {
            metadata.putDouble(UNIT, component.unitSI());
            metadata.putBoolean(UINT64, component.type() == DataType.UINT64);
            metadata.putString(
                    PATH, component.name().isEmpty() ? record.name() : record.name() + "/" + component.name());
            if (record.findAttribute(DIMENSION)
                    .or(() -> component.findAttribute(DIMENSION))
                    .isPresent()) {
                metadata.putDoubleArray(DIMENSION, record.unitDimension().powers());
            }
            for (String name : List.of(MACRO_WEIGHTED, WEIGHTING_POWER, TIME_OFFSET)) {
                record.findAttribute(name)
                        .or(() -> component.findAttribute(name))
                        .filter(value -> value.type() != DataType.STRING && value.count() == 1)
                        .ifPresent(value -> metadata.putDouble(name, value.asDouble()));
            }
        }
        return metadata.build();
    }

    /** Refuses, on the driver, what every task would. */
    static List<ComponentField> allOf(StructType schema) {
        List<ComponentField> all = new ArrayList<>();
        StructField[] fields = schema.fields();
        for (int i = 0; i < fields.length; i++) {
            if (NOT_STORED.contains(fields[i].name())) {
                continue;
            }
            ComponentField field = of(i, fields[i]);
            for (ComponentField other : all) {
                if (field.collidesWith(other)) {
                    throw new MisuseException("the columns " + fields[other.ordinal].name() + " and " + fields[i].name()
                            + "  need the same place in the record " + field.recordName + "; drop or rename one");
                }
            }
            all.add(field);
        }
        if (all.stream().noneMatch(field -> field.recordName.equals("position"))) {
            throw new MisuseException("a species needs a position, such as the column x or position_x, but there are "
                    + List.of(schema.fieldNames()));
        }
        return List.copyOf(all);
    }

    private static ComponentField of(int ordinal, StructField field) {
        Metadata metadata = field.metadata();
        // A raw column that was not renamed goes back to its place.
        boolean placed = metadata.contains(PATH)
                && metadata.getString(PATH).replace('/', '_').equals(field.name());
        String path = placed ? metadata.getString(PATH) : SHORT_NAMES.getOrDefault(field.name(), field.name());
        String[] names = path.split(placed || path.contains("/") ? "/" : "_(?=[xyzrt]$)", 2);
        if (!path.matches("\\w+(/\\w+)?") || names[0].isEmpty()) {
            throw new MisuseException("the column '" + field.name() + "' needs a name of A-Z, a-z, 0-9 and _");
        }
        DataType type = switch (field.dataType().typeName()) {
            case "boolean" -> DataType.BOOL;
            case "byte" -> DataType.INT8;
            case "short" -> DataType.INT16;
            case "integer" -> DataType.INT32;
            case "long" ->
                (metadata.contains(UINT64) ? metadata.getBoolean(UINT64) : path.equals("id"))
                        ? DataType.UINT64
                        : DataType.INT64;
            case "decimal(20,0)" -> DataType.UINT64;
            case "float" -> DataType.FLOAT32;
            case "double" -> DataType.FLOAT64;
            default ->
                throw new UnsupportedFeatureException("the column " + field.name() + " is "
                        + field.dataType().simpleString() + "; cast it to an integer or floating-point type");
        };
        return new ComponentField(
                ordinal,
                names[0],
                names.length > 1 ? names[1] : BaseRecord.SCALAR,
                type,
                field.dataType().equals(Unsigned.TYPE),
                metadata);
    }

    private boolean collidesWith(ComponentField other) {
        return recordName.equals(other.recordName)
                && (componentName.equals(other.componentName)
                        || componentName.isEmpty()
                        || other.componentName.isEmpty());
    }

    /** Returns this column with the units and the weighting that it has in another iteration. */
    ComponentField in(Rows rows) {
        return new ComponentField(ordinal, recordName, componentName, type, decimal, Origin.metadataIn(rows, metadata));
    }

    /** Returns whether a stored value means the same in both. */
    boolean meansTheSameAs(ComponentField other) {
        return Stream.of(UNIT, MACRO_WEIGHTED, WEIGHTING_POWER)
                .allMatch(name -> metadata.contains(name)
                        ? other.metadata.contains(name) && metadata.getDouble(name) == other.metadata.getDouble(name)
                        : !other.metadata.contains(name));
    }

    Component createIn(ParticleSpecies species) {
        ParticleRecord record = species.recordNames().contains(recordName)
                ? species.record(recordName)
                : species.createRecord(recordName);
        UnitDimension usual = DIMENSIONS.get(recordName);
        if (metadata.contains(DIMENSION)) {
            record.setAttribute(DIMENSION, Attribute.of(metadata.getDoubleArray(DIMENSION)));
        } else if (usual != null) {
            record.setUnitDimension(usual);
        }
        if (metadata.contains(MACRO_WEIGHTED) && metadata.contains(WEIGHTING_POWER)) {
            record.setWeighting(metadata.getDouble(MACRO_WEIGHTED) != 0, metadata.getDouble(WEIGHTING_POWER));
        } else if (metadata.contains(MACRO_WEIGHTED)) {
            record.setAttribute(
                    MACRO_WEIGHTED, Attribute.of(DataType.UINT32, metadata.getDouble(MACRO_WEIGHTED) != 0 ? 1 : 0));
        }
        if (metadata.contains(TIME_OFFSET)) {
            record.setTimeOffset(metadata.getDouble(TIME_OFFSET));
        }
        Component component = record.createComponent(componentName, type);
        return metadata.contains(UNIT) ? component.setUnitSI(metadata.getDouble(UNIT)) : component;
    }
}
