package io.openpmd4j.spark.internal.read;

import com.google.common.primitives.UnsignedLong;
import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Shows Spark a primitive array with no copy. Spark's own vectors own their arrays, and are not public API. */
final class ArrayVector extends ColumnVector {
    private final Object array;
    private final int nulls;

    ArrayVector(DataType type, Object array) {
        this(type, array, 0);
    }

    private ArrayVector(DataType type, Object array, int nulls) {
        super(type);
        this.array = array;
        this.nulls = nulls;
    }

    static ArrayVector ofNulls(DataType type, int count) {
        return new ArrayVector(type, new byte[0], count);
    }

    @Override
    public boolean hasNull() {
        return nulls > 0;
    }

    @Override
    public int numNulls() {
        return nulls;
    }

    @Override
    public boolean isNullAt(int row) {
        return nulls > 0;
    }

    @Override
    public boolean getBoolean(int row) {
        return getByte(row) != 0;
    }

    @Override
    public byte getByte(int row) {
        return nulls > 0 ? 0 : ((byte[]) array)[row];
    }

    @Override
    public short getShort(int row) {
        return nulls > 0 ? 0 : ((short[]) array)[row];
    }

    @Override
    public int getInt(int row) {
        return nulls > 0 ? 0 : ((int[]) array)[row];
    }

    @Override
    public long getLong(int row) {
        return nulls > 0 ? 0 : ((long[]) array)[row];
    }

    @Override
    public float getFloat(int row) {
        return nulls > 0 ? 0 : ((float[]) array)[row];
    }

    @Override
    public double getDouble(int row) {
        return nulls > 0 ? 0 : ((double[]) array)[row];
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw notHeld();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw notHeld();
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return Decimal.apply(
                new BigDecimal(UnsignedLong.fromLongBits(getLong(row)).bigIntegerValue()), precision, scale);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        // A column of text has one for all rows.
        return nulls > 0 ? UTF8String.EMPTY_UTF8 : (UTF8String) array;
    }

    @Override
    public byte[] getBinary(int row) {
        throw notHeld();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw notHeld();
    }

    @Override
    public void close() {}

    private UnsupportedOperationException notHeld() {
        return new UnsupportedOperationException("the column holds " + type.simpleString());
    }
}
