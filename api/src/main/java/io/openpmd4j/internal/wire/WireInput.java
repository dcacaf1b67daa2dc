package io.openpmd4j.internal.wire;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Reads what {@link WireOutput} writes. */
public final class WireInput {
    private final byte[] in;
    private int position;

    public WireInput(byte[] in) {
        this.in = in;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE && position < in.length; shift += 7) {
            byte next = in[position++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw damaged("a number has no end");
    }

    /** Reads the length of a list whose items take at least a byte each. */
    public int count() {
        long count = number();
        if (count < 0 || count > in.length - position) {
            throw damaged(Long.toUnsignedString(count) + " items are announced");
        }
        return (int) count;
    }

    public boolean flag() {
        return number() != 0;
    }

    public long[] numbers() {
        long[] values = new long[count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = number();
        }
        return values;
    }

    public byte[] bytes() {
        int length = count();
        position += length;
        return Arrays.copyOfRange(in, position - length, position);
    }

    public String text() {
        int length = count();
        position += length;
        return new String(in, position - length, length, StandardCharsets.UTF_8);
    }

    /** Reads a text that is a relative path, and cannot lead upwards. */
    public String path() {
        String path = text();
        if (path.startsWith("/") || (path.contains("..") && ("/" + path + "/").contains("/../"))) {
            throw damaged("the path " + path + " leads outside");
        }
        return path;
    }

    public <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(reader.get());
        }
        return items;
    }

    public Box box() {
        return Box.of(numbers(), numbers());
    }

    public DatasetSpec spec() {
        DatasetSpec spec = new DatasetSpec(
                constant(DataType.class),
                box(),
                flag(),
                numbers(),
                numbers(),
                new Compression(constant(Compression.Algorithm.class), (int) number(), flag()),
                flag());
        if (!spec.holdsStrings()) {
            return spec;
        }
        List<byte[]> strings = list(this::bytes);
        if (strings.size() != spec.shape().count()) {
            throw damaged(strings.size() + " strings do not fill " + spec.shape());
        }
        return DatasetSpec.ofStrings(spec.shape(), spec.growable(), spec.checksums())
                .withStrings(new StringBox(spec.shape(), strings));
    }

    public Attribute attribute() {
        DataType type = constant(DataType.class);
        if (type != DataType.STRING) {
            return Attribute.ofBytes(type, ByteBuffer.wrap(bytes())).withShape(numbers());
        }
        return Attribute.ofTextBytes(list(this::bytes)).withShape(numbers());
    }

    private <E extends Enum<E>> E constant(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw damaged(name + " is no " + type.getSimpleName());
        }
    }

    private DamagedDataException damaged(String what) {
        return new DamagedDataException(
                "a message between writers is damaged: " + what + " at byte " + position + " of " + in.length);
    }
}
