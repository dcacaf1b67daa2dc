package io.openpmd4j.internal.wire;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.function.Consumer;

/**
 * Serializes what the writers of one series tell each other, for {@link WireInput}. These bytes never outlive a run.
 *
 * <p>A number takes seven bits in each byte, lowest first, with the top bit set on all bytes but the last. Bytes, texts
 * and lists start with their length.
 */
public final class WireOutput {
    private final ByteSink out = new ByteSink(256);

    public WireOutput number(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.u8((int) rest | 0x80);
        }
        out.u8((int) rest);
        return this;
    }

    public WireOutput flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public WireOutput numbers(long[] values) {
        number(values.length);
        for (long value : values) {
            number(value);
        }
        return this;
    }

    public WireOutput bytes(byte[] value) {
        number(value.length);
        out.bytes(value);
        return this;
    }

    public WireOutput text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    public <T> WireOutput list(Collection<T> items, Consumer<T> writer) {
        number(items.size());
        items.forEach(writer);
        return this;
    }

    public WireOutput box(Box box) {
        return numbers(box.offset()).numbers(box.extent());
    }

    public WireOutput spec(DatasetSpec spec) {
        Compression compression = spec.compression();
        text(spec.type().name())
                .box(spec.shape())
                .flag(spec.growable())
                .numbers(spec.chunks())
                .numbers(spec.shards())
                .text(compression.algorithm().name())
                .number(compression.level())
                .flag(compression.shuffle())
                .flag(spec.checksums());
        return spec.holdsStrings() ? list(spec.allStrings().strings(), this::bytes) : this;
    }

    public WireOutput attribute(Attribute value) {
        text(value.type().name());
        if (value.type() == DataType.STRING) {
            list(value.textBytes(), this::bytes);
        } else {
            ByteBuffer numbers = value.bytes();
            byte[] copy = new byte[numbers.remaining()];
            numbers.get(copy);
            bytes(copy);
        }
        return numbers(value.shape());
    }

    public byte[] toBytes() {
        return out.toArray();
    }
}
