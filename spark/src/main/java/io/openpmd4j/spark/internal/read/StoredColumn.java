package io.openpmd4j.spark.internal.read;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * A component: as doubles in SI units, or in the narrowest type of Spark's that holds it.
 *
 * @param shape that of all rows, which the component must have
 * @param trusting whether to skip by extremes that are not certain
 * @param complexPart 0 for the real part of a complex element, 1 for the imaginary part
 */
record StoredColumn(BaseRecord parent, Component component, Box shape, boolean si, boolean trusting, int complexPart)
        implements Column {
    @Override
    public DataType type() {
        if (si) {
            return DataTypes.DoubleType;
        }
        return switch (component.type().partType()) {
            case BOOL -> DataTypes.BooleanType;
            case INT8, CHAR -> DataTypes.ByteType;
            case INT16 -> DataTypes.ShortType;
            case INT32, UINT8, UINT16 -> DataTypes.IntegerType;
            case INT64, UINT32, UINT64 -> DataTypes.LongType;
            case FLOAT16, FLOAT32 -> DataTypes.FloatType;
            default -> DataTypes.DoubleType;
        };
    }

    @Override
    public Metadata metadata() {
        return ColumnMetadata.of(parent, component, si);
    }

    @Override
    public ColumnVector read(Box box) {
        requireShape();
        Values values = component.load(box);
        DataType type = type();
        return new ArrayVector(
                type,
                switch (type.typeName()) {
                    case "boolean", "byte" -> values.toBytes();
                    case "short" -> values.toShorts();
                    case "integer" -> values.toInts();
                    case "long" -> values.toLongs();
                    case "float" -> floats(values);
                    default -> doubles(values);
                });
    }

    @Override
    public List<Box> outside(Bounds bounds) {
        io.openpmd4j.data.DataType stored = component.type();
        // The extremes of a block say nothing about NaN, and Spark sees the upper half of uint64 as negative.
        if (!(stored.isInteger() || (stored.isFloat() && !bounds.admitsNaN()))
                || isUint64()
                || !(trusting || component.hasCertainExtremes())) {
            return List.of();
        }
        requireShape();
        double unit = si ? component.unitSI() : 1;
        return Regions.where(component.blocks(), block -> excludes(bounds, block, unit));
    }

    private static boolean excludes(Bounds bounds, Block block, double unit) {
        return unit > 0
                && Double.isFinite(unit)
                && block.minimum() <= block.maximum()
                && bounds.excludes(block.minimum() * unit, block.maximum() * unit);
    }

    private float[] floats(Values values) {
        float[] all = values.toFloats();
        if (!values.type().isComplex()) {
            return all;
        }
        float[] parts = new float[values.count()];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = all[2 * i + complexPart];
        }
        return parts;
    }

    private double[] doubles(Values values) {
        double[] all = values.toDoubles();
        int stride = values.type().isComplex() ? 2 : 1;
        double unit = si ? component.unitSI() : 1;
        if (stride > 1 || unit != 1) {
            for (int i = 0, count = values.count(); i < count; i++) {
                all[i] = all[stride * i + complexPart] * unit;
            }
        }
        return all;
    }

    boolean isUint64() {
        return !si && component.type() == io.openpmd4j.data.DataType.UINT64;
    }

    void requireShape() {
        if (!component.box().equals(shape)) {
            throw new DamagedDataException("it has the shape " + Arrays.toString(component.shape())
                            + ", but the rows have " + Arrays.toString(shape.extent()))
                    .at(component.toString());
        }
    }
}
