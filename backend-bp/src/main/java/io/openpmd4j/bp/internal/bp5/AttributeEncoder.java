package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link AttributeRecord}. A step may define a million attributes, so numbers are encoded as they come, and the
 * record is never in one array. ADIOS2 crashes unless each list is followed by what it points to.
 */
public final class AttributeEncoder implements BiConsumer<String, @Nullable Attribute> {
    private static final int PART_BYTES = 256 << 10;
    private static final int LISTS_BYTES = 32;

    private final Section numbers = new Section();
    private final Section numberValues = new Section();
    private final List<Map.Entry<String, Attribute>> texts = new ArrayList<>();
    private final List<String> absent = new ArrayList<>();

    /** Bytes in parts of a bounded size, each a multiple of 8. */
    private static final class Section {
        final List<ByteBuffer> parts = new ArrayList<>();
        ByteSink sink = new ByteSink(256);
        long sealed;

        long size() {
            return sealed + sink.size();
        }

        List<ByteBuffer> all() {
            List<ByteBuffer> all = new ArrayList<>(parts);
            all.add(sink.view());
            return all;
        }

        ByteSink next() {
            if (sink.size() > PART_BYTES - 4096) {
                sealed += sink.size();
                parts.add(sink.view());
                sink = new ByteSink(PART_BYTES);
            }
            return sink;
        }
    }

    /** Defines an attribute. Null deletes it, for this library's reader. */
    @Override
    public void accept(String name, @Nullable Attribute value) {
        if (value == null) {
            absent.add(name);
            return;
        }
        add(name, value);
        if (value.type() == DataType.BOOL) {
            add(FlatNames.BOOLEAN + name, Attribute.of(DataType.UINT8, 1L));
        }
        if (value.rank() > 1) {
            add(FlatNames.SHAPE + name, Attribute.of(DataType.UINT64, value.shape()));
        }
    }

    /** Returns the parts of the record. The markers of the group table get the step's number. */
    public List<ByteBuffer> finish(Collection<String> groupMarkers, int step) {
        int tag = AttributeRecord.SCALAR_TAG + TypeCodes.bp5(DataType.UINT64);
        for (String marker : groupMarkers) {
            begin(marker, tag, Long.BYTES, numbers, numberValues, 0).u64(step);
        }
        if (!absent.isEmpty()) {
            add(FlatNames.ABSENT, Attribute.of(absent));
        }
        long valuesStart = LISTS_BYTES + numbers.size();
        for (ByteBuffer part : numbers.all()) {
            part.order(ByteOrder.LITTLE_ENDIAN);
            for (int at = 0; at < part.limit(); at += AttributeRecord.ENTRY) {
                part.putLong(at, valuesStart + part.getLong(at)).putLong(at + 16, valuesStart + part.getLong(at + 16));
            }
        }
        long textsStart = valuesStart + numberValues.size();
        long stringsStart = textsStart + (long) AttributeRecord.ENTRY * texts.size();
        Section textEntries = new Section();
        Section strings = new Section();
        for (Map.Entry<String, Attribute> text : texts) {
            encode(text.getKey(), text.getValue(), textEntries, strings, stringsStart);
        }
        ByteSink head = AttributeRecord.Layout.DESCRIPTION.headerOf(stringsStart + strings.size());
        head.u64(numbers.size() / AttributeRecord.ENTRY).u64(numbers.size() == 0 ? 0 : LISTS_BYTES);
        head.u64(texts.size()).u64(texts.isEmpty() ? 0 : textsStart);
        List<ByteBuffer> parts = new ArrayList<>(List.of(head.view()));
        for (Section section : List.of(numbers, numberValues, textEntries, strings)) {
            parts.addAll(section.all());
        }
        return parts;
    }

    private void add(String name, Attribute value) {
        if (value.type() == DataType.STRING) {
            texts.add(Map.entry(name, value));
        } else {
            encode(name, value, numbers, numberValues, 0);
        }
    }

    /** @param start where {@code values} will be in the record's body */
    private static void encode(String name, Attribute value, Section entries, Section values, long start) {
        boolean text = value.type() == DataType.STRING;
        int tag = (value.rank() == 0 ? AttributeRecord.SCALAR_TAG : AttributeRecord.LIST_TAG)
                + TypeCodes.bp5(value.type());
        long size = text ? value.count() : (long) value.count() * value.type().size();
        ByteSink body = begin(name, tag, size, entries, values, start);
        long base = start + values.sealed;
        if (text) {
            int pointer = body.skip(8L * value.count());
            for (byte[] string : value.textBytes()) {
                body.setU64(pointer, base + body.size());
                body.bytes(string).skip(1);
                pointer += 8;
            }
        } else {
            body.bytes(value.bytes());
        }
        body.align(8);
    }

    /** Adds an attribute's entry and its name, and returns where its value goes. */
    private static ByteSink begin(String name, int tag, long size, Section entries, Section values, long start) {
        ByteSink body = values.next();
        long base = start + values.sealed;
        ByteSink entry = entries.next().u64(base + body.size());
        body.u8(tag).terminated(name);
        entry.u64(size).u64(base + body.align(8));
        return body;
    }
}
