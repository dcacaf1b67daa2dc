package io.openpmd4j.spark.internal.read;

import java.util.BitSet;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Shows the cells that nobody wrote as nulls. */
final class GappedVector extends ColumnVector {
    private final ColumnVector values;
    private final BitSet gaps;

    GappedVector(ColumnVector values, BitSet gaps) {
        super(values.dataType());
        this.values = values;
        this.gaps = gaps;
    }

    @Override
    public boolean hasNull() {
        return !gaps.isEmpty();
    }

    @Override
    public int numNulls() {
        return gaps.cardinality();
    }

    @Override
    public boolean isNullAt(int row) {
        return gaps.get(row);
    }

    @Override
    public boolean getBoolean(int row) {
        return values.getBoolean(row);
    }

    @Override
    public byte getByte(int row) {
        return values.getByte(row);
    }

    @Override
    public short getShort(int row) {
        return values.getShort(row);
    }

    @Override
    public int getInt(int row) {
        return values.getInt(row);
    }

    @Override
    public long getLong(int row) {
        return values.getLong(row);
    }

    @Override
    public float getFloat(int row) {
        return values.getFloat(row);
    }

    @Override
    public double getDouble(int row) {
        return values.getDouble(row);
    }

    @Override
    public ColumnarArray getArray(int row) {
        return values.getArray(row);
    }

    @Override
    public ColumnarMap getMap(int row) {
        return values.getMap(row);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        return values.getUTF8String(row);
    }

    @Override
    public byte[] getBinary(int row) {
        return values.getBinary(row);
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return values.getDecimal(row, precision, scale);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return values.getChild(ordinal);
    }

    @Override
    public void close() {
        values.close();
    }
}
