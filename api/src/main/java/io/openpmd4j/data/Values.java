package io.openpmd4j.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Elements of one type in memory, flat and row-major: what a load returns.
 *
 * <p>The {@code to} method of the type's own Java type returns the underlying array, with no copy; the others widen
 * the values into a new one. A complex element takes two places, real part first.
 */
public final class Values {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private static final int SHOWN = 8;

    private final DataType type;
    private final Buffer buffer;

    /** The elements if they are strings; the buffer is empty then. */
    private final byte @Nullable [][] texts;

    private Values(DataType type, Buffer buffer) {
        this.type = type;
        this.buffer = buffer;
        texts = null;
    }

    private Values(byte[][] texts) {
        type = DataType.STRING;
        buffer = CharBuffer.allocate(0);
        this.texts = texts;
    }

    /** Returns {@code count} zeros in a new array of the Java type that holds {@code type}. */
    public static Values allocate(DataType type, long count) {
        int perElement = type.size() / holderSize(type);
        if (count < 0 || count > MAX_ARRAY_LENGTH / perElement) {
            throw new MisuseException(count + " elements do not fit one Java array; take them in smaller boxes");
        }
        try {
            return new Values(type, zeros(type, (int) count * perElement));
        } catch (OutOfMemoryError e) {
            // The count often comes from a file, and the failed allocation has harmed nothing.
            throw new MisuseException(
                    count + " " + type + " elements do not fit the heap; take them in smaller boxes", e);
        }
    }

    private static Buffer zeros(DataType type, int length) {
        return switch (type.partType()) {
            case FLOAT64 -> DoubleBuffer.allocate(length);
            case FLOAT32 -> FloatBuffer.allocate(length);
            case INT64, UINT64 -> LongBuffer.allocate(length);
            case INT32, UINT32 -> IntBuffer.allocate(length);
            case INT16, UINT16, FLOAT16 -> ShortBuffer.allocate(length);
            default -> ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        };
    }

    /**
     * Returns a view of a primitive array, or of the remaining elements of an NIO buffer, as elements of {@code type}.
     *
     * <p>The array or buffer must be of the Java type that {@link DataType} names. A {@code ByteBuffer} serves for any
     * type, in its own byte order. A {@code boolean[]} is copied. So are strings, which come as a {@code String[]}, a
     * {@code List<String>}, one {@code String}, or the bytes of each in a {@code byte[][]} or a list.
     */
    public static Values of(DataType type, Object array) {
        if (array == null) {
            throw new MisuseException("the array of " + type + " elements is null");
        }
        if (type == DataType.STRING) {
            return array instanceof Values values && values.texts != null ? values : new Values(textsOf(array));
        }
        Buffer buffer = bufferOf(type, array);
        if (buffer == null) {
            String given = array instanceof Buffer
                    ? "this kind of buffer"
                    : array instanceof List ? "a list" : array.getClass().getSimpleName();
            String hint = array instanceof double[] && holderName(type).equals("float")
                    ? "; Source.of(array).narrowed() converts doubles"
                    : array instanceof List ? "; a list goes with a function, as in store(box, list, p -> p.x)" : "";
            throw new MisuseException("the element type is " + type + ", which needs " + holderName(type)
                    + "[] or a buffer of that type, not " + given + hint);
        }
        if ((long) buffer.capacity() * holderSize(type) % type.size() != 0) {
            throw new MisuseException(buffer.capacity() + " values are no whole number of " + type + " elements");
        }
        return new Values(type, buffer);
    }

    /** Returns the element type. */
    public DataType type() {
        return type;
    }

    /** Returns the number of elements. */
    public int count() {
        return texts != null ? texts.length : buffer.capacity() / (type.size() / holderSize(type));
    }

    /** Returns a view of the elements: a {@code DoubleBuffer} for float64, and so on, as {@link DataType} lists. */
    public Buffer buffer() {
        requireNumbers();
        return buffer instanceof ByteBuffer bytes
                ? bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN)
                : buffer.duplicate();
    }

    /** Returns numbers of any type as doubles; 64-bit integers and long doubles are rounded. */
    public double[] toDoubles() {
        if (buffer instanceof DoubleBuffer && isWholeArray()) {
            return (double[]) buffer.array();
        }
        requireNumbers();
        double[] values = new double[count() * (type.isComplex() ? 2 : 1)];
        if (buffer instanceof DoubleBuffer doubles) {
            doubles.get(0, values);
        } else if (buffer instanceof FloatBuffer floats) {
            for (int i = 0; i < values.length; i++) {
                values[i] = floats.get(i);
            }
        } else {
            ByteBuffer scratch = scratch();
            for (int i = 0; i < values.length; i++) {
                values[i] = buffer instanceof ByteBuffer bytes
                        ? Numbers.getDouble(bytes, type.partType(), i)
                        : Numbers.getDouble(bytesOf(i, scratch), type, 0);
            }
        }
        return values;
    }

    /** Returns float32, complex64 or float16 elements as floats. */
    public float[] toFloats() {
        if (buffer instanceof FloatBuffer && isWholeArray()) {
            return (float[]) buffer.array();
        }
        require(buffer instanceof FloatBuffer || type == DataType.FLOAT16, "float");
        double[] wide = toDoubles();
        float[] values = new float[wide.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) wide[i];
        }
        return values;
    }

    /** Returns integers of any width as longs; a uint64 comes as its bits. */
    public long[] toLongs() {
        if (buffer instanceof LongBuffer && isWholeArray()) {
            return (long[]) buffer.array();
        }
        require(!type.partType().isFloat() && texts == null, "long");
        long[] values = new long[count()];
        ByteBuffer scratch = scratch();
        for (int i = 0; i < values.length; i++) {
            values[i] = Numbers.getLong(bytesOf(i, scratch), type, 0);
        }
        return values;
    }

    /** Returns integers of up to 32 bits as ints; a uint32 comes as its bits. */
    public int[] toInts() {
        if (buffer instanceof IntBuffer && isWholeArray()) {
            return (int[]) buffer.array();
        }
        require(!type.partType().isFloat() && type.size() <= 4 && texts == null, "int");
        return Arrays.stream(toLongs()).mapToInt(value -> (int) value).toArray();
    }

    /** Returns the bits of 16-bit elements. */
    public short[] toShorts() {
        require(buffer instanceof ShortBuffer, "short");
        if (isWholeArray()) {
            return (short[]) buffer.array();
        }
        short[] values = new short[count()];
        ((ShortBuffer) buffer).get(0, values);
        return values;
    }

    /** Returns the bytes of 8-bit or long double elements. */
    public byte[] toBytes() {
        require(buffer instanceof ByteBuffer, "byte");
        if (isWholeArray()) {
            return (byte[]) buffer.array();
        }
        byte[] values = new byte[buffer.capacity()];
        ((ByteBuffer) buffer).get(0, values);
        return values;
    }

    /** Returns bool elements in a new array. */
    public boolean[] toBooleans() {
        require(type == DataType.BOOL, "boolean");
        boolean[] values = new boolean[count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ((ByteBuffer) buffer).get(i) != 0;
        }
        return values;
    }

    /** Returns string elements in a new array. Bytes that are not UTF-8 become U+FFFD. */
    public String[] toStrings() {
        require(texts != null, "String");
        String[] values = new String[count()];
        Arrays.setAll(values, this::format);
        return values;
    }

    /** Returns a copy of the bytes of each string element. */
    public List<byte[]> textBytes() {
        require(texts != null, "String");
        return Arrays.stream(requireNonNull(texts)).map(byte[]::clone).toList();
    }

    /** Formats one element so that parsing gives the same value; a complex one as {@code 1.5-2.0j}, and a string as it is. */
    public String format(int index) {
        if (texts != null) {
            return new String(texts[index], UTF_8);
        }
        if (!type.isComplex()) {
            return formatPart(index);
        }
        String imaginary = formatPart(2 * index + 1);
        return formatPart(2 * index) + (imaginary.startsWith("-") ? "" : "+") + imaginary + "j";
    }

    /** Values are equal if they have the same type and the same bits. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Values that) || type != that.type || count() != that.count()) {
            return false;
        }
        if (texts != null) {
            return Arrays.deepEquals(texts, that.texts);
        }
        ByteBuffer left = scratch();
        ByteBuffer right = scratch();
        for (int i = 0; i < buffer.capacity(); i++) {
            if (bytesOf(i, left).getLong(0) != that.bytesOf(i, right).getLong(0)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return 31 * type.size() + count();
    }

    /** Returns the type, the count and the first elements, such as {@code float64[3] 1.0, 2.5, 4.0}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", type + "[" + count() + "] ", count() > SHOWN ? ", ..." : "");
        for (int i = 0; i < Math.min(SHOWN, count()); i++) {
            text.add(format(i));
        }
        return text.toString().strip();
    }

    private String formatPart(int index) {
        return buffer instanceof ByteBuffer bytes
                ? Numbers.format(bytes, type.partType(), index)
                : Numbers.format(bytesOf(index, scratch()), type.partType(), 0);
    }

    private static ByteBuffer scratch() {
        return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer bytesOf(int index, ByteBuffer scratch) {
        if (buffer instanceof LongBuffer longs) {
            return scratch.putLong(0, longs.get(index));
        } else if (buffer instanceof IntBuffer ints) {
            return scratch.putInt(0, ints.get(index));
        } else if (buffer instanceof ShortBuffer shorts) {
            return scratch.putShort(0, shorts.get(index));
        } else if (buffer instanceof DoubleBuffer doubles) {
            return scratch.putDouble(0, doubles.get(index));
        } else if (buffer instanceof FloatBuffer floats) {
            return scratch.putFloat(0, floats.get(index));
        }
        return scratch.put(0, ((ByteBuffer) buffer).get(index));
    }

    private boolean isWholeArray() {
        return buffer.hasArray() && java.lang.reflect.Array.getLength(buffer.array()) == buffer.capacity();
    }

    private void require(boolean fits, String wanted) {
        if (!fits) {
            throw new MisuseException(wanted + "[] was asked for, but cannot hold the element type " + type);
        }
    }

    private void requireNumbers() {
        if (texts != null) {
            throw new MisuseException("numbers were asked for, but the type is string");
        }
    }

    private static byte[][] textsOf(Object array) {
        List<?> items = array instanceof List<?> list
                ? list
                : array instanceof Object[] elements ? Arrays.asList(elements) : List.of(array);
        byte[][] texts = new byte[items.size()][];
        int next = 0;
        for (Object item : items) {
            if (item instanceof String text) {
                texts[next++] = text.getBytes(UTF_8);
            } else if (item instanceof byte[] bytes && !(array instanceof byte[])) {
                texts[next++] = bytes.clone();
            } else {
                throw new MisuseException("the element type is string, which needs a flat String[] without null, not "
                        + array.getClass().getSimpleName() + (item == null ? " with null" : ""));
            }
        }
        return texts;
    }

    private static @Nullable Buffer bufferOf(DataType type, Object array) {
        if (array instanceof Values values) {
            return values.type == type ? values.buffer : null;
        }
        if (array instanceof ByteBuffer bytes) {
            return view(type, bytes.slice().order(bytes.order()));
        }
        return switch (type.partType()) {
            case FLOAT64 -> array instanceof double[] a ? DoubleBuffer.wrap(a) : slice(array, DoubleBuffer.class);
            case FLOAT32 -> array instanceof float[] a ? FloatBuffer.wrap(a) : slice(array, FloatBuffer.class);
            case INT64, UINT64 -> array instanceof long[] a ? LongBuffer.wrap(a) : slice(array, LongBuffer.class);
            case INT32, UINT32 -> array instanceof int[] a ? IntBuffer.wrap(a) : slice(array, IntBuffer.class);
            case INT16, UINT16, FLOAT16 ->
                array instanceof short[] a ? ShortBuffer.wrap(a) : slice(array, ShortBuffer.class);
            default -> {
                Object bytes = type == DataType.BOOL && array instanceof boolean[] a ? toBytes(a) : array;
                yield bytes instanceof byte[] a ? view(type, ByteBuffer.wrap(a)) : null;
            }
        };
    }

    private static byte[] toBytes(boolean[] flags) {
        byte[] bytes = new byte[flags.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return bytes;
    }

    private static @Nullable Buffer slice(Object array, Class<? extends Buffer> kind) {
        return kind.isInstance(array) ? kind.cast(array).slice() : null;
    }

    private static Buffer view(DataType type, ByteBuffer bytes) {
        if (bytes.remaining() % holderSize(type) != 0) {
            throw new MisuseException(bytes.remaining() + " bytes are no whole number of " + type + " elements");
        }
        return switch (type.partType()) {
            case FLOAT64 -> bytes.asDoubleBuffer();
            case FLOAT32 -> bytes.asFloatBuffer();
            case INT64, UINT64 -> bytes.asLongBuffer();
            case INT32, UINT32 -> bytes.asIntBuffer();
            case INT16, UINT16, FLOAT16 -> bytes.asShortBuffer();
            default -> bytes.order(ByteOrder.LITTLE_ENDIAN);
        };
    }

    private static int holderSize(DataType type) {
        if (type == DataType.STRING) {
            throw new MisuseException("strings have no fixed size; make their values with Values.of");
        }
        return type.partType() == DataType.LONG_DOUBLE ? 1 : type.partType().size();
    }

    private static String holderName(DataType type) {
        return switch (holderSize(type)) {
            case 1 -> type == DataType.BOOL ? "boolean" : "byte";
            case 2 -> "short";
            case 4 -> type.isInteger() ? "int" : "float";
            default -> type.isInteger() ? "long" : "double";
        };
    }
}
