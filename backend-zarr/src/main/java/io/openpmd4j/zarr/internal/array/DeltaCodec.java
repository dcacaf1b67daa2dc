package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Decoder;
import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The filter {@code delta} of numcodecs: the first element, and then the difference of each from the one before. */
record DeltaCodec(Element stored, Element decoded) implements Decoder {
    record Element(DataType type, ByteOrder order) {
        /** Takes a name such as {@code int32}, or one of NumPy's codes. */
        static Element of(String name, @Nullable ByteOrder stated) {
            DataType type = name.matches("[a-z]{3,}[0-9]+")
                    ? ElementTypes.ofV3(new Members(Map.of("data_type", name)))
                    : ElementTypes.ofV2(new Members(Map.of("dtype", name.matches("[a-z].*") ? "<" + name : name)));
            if (!type.isInteger() && type != DataType.FLOAT32 && type != DataType.FLOAT64) {
                throw new UnsupportedFeatureException("the Zarr codec 'delta' is not supported for " + type);
            }
            ByteOrder own = name.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            return new Element(type, stated == null ? own : stated);
        }
    }

    /** In Zarr 3 the codec {@code bytes} states the byte order, and in Zarr 2 the types do. */
    static DeltaCodec of(Members configuration, @Nullable ByteOrder order) {
        Element decoded = Element.of(configuration.text("dtype"), order);
        Element stored =
                configuration.find("astype") == null ? decoded : Element.of(configuration.text("astype"), order);
        // NumPy would sum the others in a type that is neither of the two.
        boolean summable = decoded.type.isFloat()
                ? stored.type == decoded.type || stored.type.size() < decoded.type.size()
                : stored.type.isInteger();
        if (!summable) {
            throw new UnsupportedFeatureException(
                    "the Zarr codec 'delta' is not supported from " + decoded.type + " to " + stored.type);
        }
        return new DeltaCodec(stored, decoded);
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return (int) Math.min(Integer.MAX_VALUE, (long) rawSize / decoded.type.size() * stored.type.size());
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        int count = encoded.remaining() / stored.type.size();
        if (encoded.remaining() % stored.type.size() != 0 || count > raw.remaining() / decoded.type.size()) {
            throw new DamagedDataException(
                    encoded.remaining() + " bytes of differences do not fit a chunk of " + raw.remaining());
        }
        ByteBuffer in = encoded.slice().order(stored.order);
        ByteBuffer out = raw.slice().order(decoded.order);
        if (decoded.type == DataType.FLOAT32) {
            // Adding to negative zero changes nothing, not even a zero's sign.
            for (float sum = -0f; in.hasRemaining(); out.putFloat(sum)) {
                sum += (float) nextReal(in);
            }
        } else if (decoded.type == DataType.FLOAT64) {
            for (double sum = -0.0; in.hasRemaining(); out.putDouble(sum)) {
                sum += nextReal(in);
            }
        } else {
            for (long sum = 0; in.hasRemaining(); put(out, sum)) {
                sum += next(in);
            }
        }
        encoded.position(encoded.limit());
        raw.position(raw.position() + out.position());
    }

    private double nextReal(ByteBuffer in) {
        return switch (stored.type) {
            case FLOAT64 -> in.getDouble();
            case FLOAT32 -> in.getFloat();
            default -> (double) next(in);
        };
    }

    private long next(ByteBuffer in) {
        int size = stored.type.size();
        long signed = size == 1 ? in.get() : size == 2 ? in.getShort() : size == 4 ? in.getInt() : in.getLong();
        return stored.type.isUnsigned() ? signed & (-1L >>> (Long.SIZE - 8 * size)) : signed;
    }

    private void put(ByteBuffer out, long value) {
        switch (decoded.type.size()) {
            case 1 -> out.put((byte) value);
            case 2 -> out.putShort((short) value);
            case 4 -> out.putInt((int) value);
            default -> out.putLong(value);
        }
    }
}
