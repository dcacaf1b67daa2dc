package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The immutable value of an attribute, with its exact element type and shape. A scalar has an empty shape and differs
 * from a list of one element. Text keeps its bytes, also where they are not UTF-8.
 *
 * <p>The {@code as} methods are lenient where no information is lost: a list of one element reads as a scalar and the
 * reverse, and any number reads as a {@code double}.
 */
public final class Attribute {
    private static final long[] SCALAR = {};
    private static final byte[] NO_BYTES = {};
    private static final byte[][] NO_TEXTS = {};

    private final DataType type;
    private final long[] shape;
    private final byte[] bytes;
    private final byte[][] texts;
    private final boolean variableLength;

    private Attribute(DataType type, long[] shape, byte[] bytes, byte[][] texts) {
        this(type, shape, bytes, texts, false);
    }

    private Attribute(DataType type, long[] shape, byte[] bytes, byte[][] texts, boolean variableLength) {
        this.variableLength = variableLength;
        this.type = type;
        this.shape = shape;
        this.bytes = bytes;
        this.texts = texts;
    }

    /** Returns a scalar float64. */
    public static Attribute of(double value) {
        return of(DataType.FLOAT64, value);
    }

    /** Returns a scalar float32. */
    public static Attribute of(float value) {
        return of(DataType.FLOAT32, value);
    }

    /** Returns a scalar int64. */
    public static Attribute of(long value) {
        return of(DataType.INT64, value);
    }

    /** Returns a scalar int32. */
    public static Attribute of(int value) {
        return of(DataType.INT32, value);
    }

    /** Returns a scalar bool. */
    public static Attribute of(boolean value) {
        return of(DataType.BOOL, value ? 1 : 0);
    }

    /** Returns a scalar string. */
    public static Attribute of(String value) {
        return new Attribute(DataType.STRING, SCALAR, NO_BYTES, new byte[][] {value.getBytes(StandardCharsets.UTF_8)});
    }

    /** Returns a list of strings. */
    public static Attribute of(List<String> values) {
        byte[][] texts = new byte[values.size()][];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = values.get(i).getBytes(StandardCharsets.UTF_8);
        }
        return new Attribute(DataType.STRING, new long[] {texts.length}, NO_BYTES, texts);
    }

    /** Returns a list of float64. */
    public static Attribute of(double[] values) {
        return of(DataType.FLOAT64, values);
    }

    /** Returns a list of int64. */
    public static Attribute of(long[] values) {
        return of(DataType.INT64, values);
    }

    /** Returns a scalar of a real type. Floating-point types round the value; integer types must hold it exactly. */
    public static Attribute of(DataType type, double value) {
        return of(type, new double[] {value}).withShape();
    }

    /** Returns a scalar of a real type that holds the value; for uint64 the value is taken as unsigned. */
    public static Attribute of(DataType type, long value) {
        return of(type, new long[] {value}).withShape();
    }

    /** Returns a list of a numeric type; a complex type takes real and imaginary parts in turn. */
    public static Attribute of(DataType type, double[] values) {
        byte[] bytes = allocate(type, values.length);
        ByteBuffer target = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (double value : values) {
            Numbers.putDouble(target, type.partType(), value);
        }
        return listOf(type, bytes);
    }

    /** Returns a list of a numeric type that holds the values; for uint64 they are taken as unsigned. */
    public static Attribute of(DataType type, long[] values) {
        byte[] bytes = allocate(type, values.length);
        ByteBuffer target = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (long value : values) {
            Numbers.putLong(target, type.partType(), value);
        }
        return listOf(type, bytes);
    }

    /** Returns a list of numbers, copied from the remaining bytes of a buffer that holds them in little-endian order. */
    public static Attribute ofBytes(DataType type, ByteBuffer littleEndian) {
        requireNumeric(type);
        byte[] bytes = new byte[littleEndian.remaining()];
        littleEndian.get(littleEndian.position(), bytes);
        if (type.partType() == DataType.LONG_DOUBLE) {
            // The last six bytes are padding, which other programs leave uninitialised.
            for (int at = 0; at + 16 <= bytes.length; at += 16) {
                Arrays.fill(bytes, at + 10, at + 16, (byte) 0);
            }
        }
        return listOf(type, bytes);
    }

    /** Returns a list of strings from their bytes, which need not be UTF-8. */
    public static Attribute ofTextBytes(List<byte[]> texts) {
        byte[][] copies = new byte[texts.size()][];
        for (int i = 0; i < copies.length; i++) {
            copies[i] = texts.get(i).clone();
        }
        return new Attribute(DataType.STRING, new long[] {copies.length}, NO_BYTES, copies);
    }

    /** Returns the same elements in another shape; with no argument, as a scalar. */
    public Attribute withShape(long... newShape) {
        if ((newShape.length == 0 ? 1 : Box.whole(newShape).count()) != count()) {
            throw new MisuseException(count() + " elements cannot have the shape " + Arrays.toString(newShape));
        }
        return new Attribute(type, newShape.length == 0 ? SCALAR : newShape.clone(), bytes, texts, variableLength);
    }

    /** Returns the same value, marked as {@link #isVariableLength} says. */
    public Attribute withVariableLength() {
        return new Attribute(type, shape, bytes, texts, true);
    }

    /**
     * Returns whether a file stored this text with a variable length where the standard wants a fixed one. The mark is
     * no part of the value: it is neither compared nor written.
     */
    public boolean isVariableLength() {
        return variableLength;
    }

    /** Returns the element type. */
    public DataType type() {
        return type;
    }

    /** Returns the length of each axis; none for a scalar. */
    public long[] shape() {
        return shape.clone();
    }

    /** Returns the number of axes: 0 for a scalar, 1 for a list. */
    public int rank() {
        return shape.length;
    }

    /** Returns the number of elements. */
    public int count() {
        return type == DataType.STRING ? texts.length : bytes.length / type.size();
    }

    /** Returns the only element, which must be a real number. */
    public double asDouble() {
        requireOne("one real number", type != DataType.STRING && !type.isComplex());
        return Numbers.getDouble(view(), type, 0);
    }

    /** Returns the only element, which must be a whole number; a uint64 comes as its bits. */
    public long asLong() {
        requireOne("one whole number", type != DataType.STRING && !type.isComplex());
        return asLongs()[0];
    }

    /** Returns whether the only element, a bool or a whole number, is other than zero. */
    public boolean asBoolean() {
        return asLong() != 0;
    }

    /** Returns the only element, which must be text; bytes that are not UTF-8 become U+FFFD. */
    public String asString() {
        requireOne("one string", type == DataType.STRING);
        return new String(texts[0], StandardCharsets.UTF_8);
    }

    /** Returns all numbers in row-major order; a complex one as its real and its imaginary part. */
    public double[] asDoubles() {
        ByteBuffer view = bytes();
        double[] values = new double[bytes.length / type.partType().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = Numbers.getDouble(view, type.partType(), i);
        }
        return values;
    }

    /** Returns all numbers, which must be whole, in row-major order; a uint64 comes as its bits. */
    public long[] asLongs() {
        ByteBuffer view = bytes();
        long[] values = new long[count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = type.isFloat()
                    ? Numbers.toWhole(Numbers.getDouble(view, type, i), DataType.INT64)
                    : Numbers.getLong(view, type, i);
        }
        return values;
    }

    /** Returns all strings in row-major order; bytes that are not UTF-8 become U+FFFD. */
    public List<String> asStrings() {
        List<String> strings = new ArrayList<>();
        for (byte[] text : textBytes()) {
            strings.add(new String(text, StandardCharsets.UTF_8));
        }
        return strings;
    }

    /** Returns the numbers as a read-only little-endian buffer. */
    public ByteBuffer bytes() {
        requireNumeric(type);
        return ByteBuffer.wrap(bytes).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the exact bytes of each string. */
    public List<byte[]> textBytes() {
        if (type != DataType.STRING) {
            throw new MisuseException("text was asked for, but the value is " + describe());
        }
        List<byte[]> copies = new ArrayList<>(texts.length);
        for (byte[] text : texts) {
            copies.add(text.clone());
        }
        return copies;
    }

    /** Returns the type and the shape, such as {@code float64} or {@code string[3]}. */
    public String describe() {
        return shape.length == 0 ? type.toString() : type + Arrays.toString(shape);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Attribute that
                        && type == that.type
                        && Arrays.equals(shape, that.shape)
                        && (type == DataType.STRING
                                ? Arrays.deepEquals(texts, that.texts)
                                : Arrays.equals(bytes, that.bytes)));
    }

    @Override
    public int hashCode() {
        return 31 * (31 * type.size() + Arrays.hashCode(bytes)) + Arrays.deepHashCode(texts);
    }

    /** Returns the value for people to read: a scalar bare, anything else as a flat list. */
    @Override
    public String toString() {
        StringJoiner text = shape.length == 0 ? new StringJoiner("") : new StringJoiner(", ", "[", "]");
        if (type == DataType.STRING) {
            asStrings().forEach(string -> text.add('"' + string + '"'));
        } else {
            Values values = Values.of(type, view());
            for (int i = 0; i < count(); i++) {
                text.add(values.format(i));
            }
        }
        return text.toString();
    }

    private ByteBuffer view() {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void requireOne(String wanted, boolean typeFits) {
        if (!typeFits || count() != 1) {
            throw new MisuseException(wanted + " was asked for, but the value is " + describe());
        }
    }

    private static void requireNumeric(DataType type) {
        if (type == DataType.STRING) {
            throw new MisuseException("numbers were asked for, but the type is string");
        }
    }

    private static byte[] allocate(DataType type, int parts) {
        requireNumeric(type);
        return new byte[parts * type.partType().size()];
    }

    private static Attribute listOf(DataType type, byte[] bytes) {
        if (bytes.length % type.size() != 0) {
            throw new MisuseException(bytes.length + " bytes are no whole number of " + type + " elements");
        }
        return new Attribute(type, new long[] {bytes.length / type.size()}, bytes, NO_TEXTS);
    }
}
