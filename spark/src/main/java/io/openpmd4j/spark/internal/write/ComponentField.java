package io.openpmd4j.spark.internal.write;

import static io.openpmd4j.spark.internal.read.ColumnMetadata.DIMENSION;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.MACRO_WEIGHTED;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.PATH;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.TIME_OFFSET;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.UINT64;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.UNIT;
import static io.openpmd4j.spark.internal.read.ColumnMetadata.WEIGHTING_POWER;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Rows;
import io.openpmd4j.spark.internal.read.Unsigned;
import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A DataFrame's column as a component of a mesh or a species.
 *
 * @param ordinal the column's position in a row
 * @param imaginary that of the imaginary part, or -1
 */
record ComponentField(
        String column,
        int ordinal,
        int imaginary,
        String recordName,
        String componentName,
        DataType type,
        boolean decimal,
        Metadata metadata)
        implements Serializable {
    static final String REAL = "_real";
    static final String IMAGINARY = "_imaginary";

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

    static ComponentField ofParticles(StructType schema, int ordinal) {
        String name = schema.apply(ordinal).name();
        return of(schema.apply(ordinal), ordinal, -1, name, ColumnMetadata.SHORT_NAMES.getOrDefault(name, name));
    }

    /** Joins a real part with its imaginary part. */
    static ComponentField ofCells(StructType schema, int ordinal) {
        StructField field = schema.apply(ordinal);
        int imaginary = partnerOf(schema, field.name(), REAL, IMAGINARY);
        String name = field.name().substring(0, field.name().length() - (imaginary < 0 ? 0 : REAL.length()));
        if (imaginary >= 0
                && !(typeOf(field, name).isFloat()
                        && field.dataType().equals(schema.apply(imaginary).dataType()))) {
            throw new MisuseException("the two parts of " + name + " must both be float, or both be double");
        }
        return of(field, ordinal, imaginary, name, name);
    }

    /** Returns the position of the column whose name has the other ending, or -1. */
    static int partnerOf(StructType schema, String name, String ending, String other) {
        return name.endsWith(ending)
                ? List.of(schema.fieldNames()).indexOf(name.substring(0, name.length() - ending.length()) + other)
                : -1;
    }

    private static ComponentField of(StructField field, int ordinal, int imaginary, String name, String guess) {
        Metadata metadata = field.metadata();
        // A column that was not renamed goes back to its place. Reading has added _ to a name that was taken.
        String stored = metadata.contains(PATH) ? metadata.getString(PATH) : "";
        boolean placed = stored.matches("\\w+(/\\w+)?") && name.matches(stored.replace('/', '_') + "_*");
        String path = placed ? stored : guess;
        String[] names = path.split(placed || path.contains("/") ? "/" : "_(?=[xyzrt]$)", 2);
        if (!path.matches("\\w+(/\\w+)?") || names[0].isEmpty()) {
            throw new MisuseException("the column '" + field.name() + "' needs a name of A-Z, a-z, 0-9 and _");
        }
        DataType type = typeOf(field, path);
        return new ComponentField(
                field.name(),
                ordinal,
                imaginary,
                names[0],
                names.length > 1 ? names[1] : BaseRecord.SCALAR,
                imaginary < 0 ? type : type == DataType.FLOAT32 ? DataType.COMPLEX64 : DataType.COMPLEX128,
                field.dataType().equals(Unsigned.TYPE),
                metadata);
    }

    private static DataType typeOf(StructField field, String path) {
        Metadata metadata = field.metadata();
        return switch (field.dataType().typeName()) {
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
    }

    boolean isNullIn(InternalRow row) {
        return row.isNullAt(ordinal) || (imaginary >= 0 && row.isNullAt(imaginary));
    }

    boolean collidesWith(ComponentField other) {
        return recordName.equals(other.recordName)
                && (componentName.equals(other.componentName)
                        || componentName.isEmpty()
                        || other.componentName.isEmpty());
    }

    ComponentField at(String record, String component) {
        return new ComponentField(column, ordinal, imaginary, record, component, type, decimal, metadata);
    }

    /** Returns this column with the units and the weighting that it has in another iteration. */
    ComponentField in(Rows rows) {
        return new ComponentField(
                column, ordinal, imaginary, recordName, componentName, type, decimal, rows.metadataFor(metadata));
    }

    /** Returns whether a stored value means the same in both. */
    boolean meansTheSameAs(ComponentField other) {
        return Stream.of(UNIT, MACRO_WEIGHTED, WEIGHTING_POWER)
                .allMatch(name -> metadata.contains(name)
                        ? other.metadata.contains(name) && metadata.getDouble(name) == other.metadata.getDouble(name)
                        : !other.metadata.contains(name));
    }

    Component createIn(ParticleSpecies species) {
        ParticleRecord record = species.findRecord(recordName).orElseGet(() -> species.createRecord(recordName));
        UnitDimension usual = DIMENSIONS.get(recordName);
        if (usual != null && !metadata.contains(DIMENSION)) {
            record.setUnitDimension(usual);
        }
        if (metadata.contains(MACRO_WEIGHTED) && metadata.contains(WEIGHTING_POWER)) {
            record.setWeighting(metadata.getDouble(MACRO_WEIGHTED) != 0, metadata.getDouble(WEIGHTING_POWER));
        } else if (metadata.contains(MACRO_WEIGHTED)) {
            record.setAttribute(
                    MACRO_WEIGHTED, Attribute.of(DataType.UINT32, metadata.getDouble(MACRO_WEIGHTED) != 0 ? 1 : 0));
        }
        return withUnits(record, record.createComponent(componentName, type));
    }

    Component createIn(Mesh mesh, long[] shape) {
        return withUnits(mesh, mesh.createComponent(componentName, type, shape));
    }

    private Component withUnits(BaseRecord record, Component component) {
        if (metadata.contains(DIMENSION)) {
            record.setAttribute(DIMENSION, Attribute.of(metadata.getDoubleArray(DIMENSION)));
        }
        if (metadata.contains(TIME_OFFSET)) {
            record.setTimeOffset(metadata.getDouble(TIME_OFFSET));
        }
        return metadata.contains(UNIT) ? component.setUnitSI(metadata.getDouble(UNIT)) : component;
    }

    ByteBuffer newBuffer(int rows) {
        return ByteBuffer.allocate(rows * type.size()).order(ByteOrder.LITTLE_ENDIAN);
    }

    void copy(InternalRow row, ByteBuffer into) {
        switch (type) {
            case BOOL -> into.put((byte) (row.getBoolean(ordinal) ? 1 : 0));
            case INT8 -> into.put(row.getByte(ordinal));
            case INT16 -> into.putShort(row.getShort(ordinal));
            case INT32 -> into.putInt(row.getInt(ordinal));
            case FLOAT32 -> into.putFloat(row.getFloat(ordinal));
            case FLOAT64 -> into.putDouble(row.getDouble(ordinal));
            case COMPLEX64 -> into.putFloat(row.getFloat(ordinal)).putFloat(row.getFloat(imaginary));
            case COMPLEX128 -> into.putDouble(row.getDouble(ordinal)).putDouble(row.getDouble(imaginary));
            default -> into.putLong(decimal ? bitsIn(row) : row.getLong(ordinal));
        }
    }

    private long bitsIn(InternalRow row) {
        BigInteger value = row.getDecimal(ordinal, Unsigned.TYPE.precision(), 0).toJavaBigInteger();
        if (value.signum() < 0 || value.bitLength() > Long.SIZE) {
            throw new MisuseException("the column " + column + " is stored as uint64, which cannot hold " + value);
        }
        return value.longValue();
    }
}
