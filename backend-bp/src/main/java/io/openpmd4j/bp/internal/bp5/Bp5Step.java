package io.openpmd4j.bp.internal.bp5;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One step of {@code md.0}.
 *
 * <pre>restLength:u64  variableRecordSizes:u64[writers]  attributeRecordSizes:u64[writers]  the records in that order</pre>
 */
public final class Bp5Step implements Step {
    private final Function<Bytes, FfsStruct> formats;
    private final List<Placement> placements;
    private final boolean columnMajor;
    private final List<Bytes> records = new ArrayList<>();
    private @Nullable Map<String, List<Slot>> slots;
    private @Nullable OnlyWriter only;
    private final AttributeNames firstWritersNames;

    /** The variables of a step with one writer, which need no slots. */
    private record OnlyWriter(VariableRecord record, Map<String, Integer> names) {}

    private record Slot(VariableRecord record, int writer, int number) {}

    Bp5Step(
            Bytes bytes,
            List<Placement> placements,
            FfsFormatReader formats,
            boolean columnMajor,
            AttributeNames firstWritersNames) {
        this.firstWritersNames = firstWritersNames;
        this.formats = formats;
        this.placements = placements;
        this.columnMajor = columnMajor;
        long at = 8 + 16L * placements.size();
        for (int i = 0; i < 2 * placements.size(); i++) {
            Bytes record = bytes.slice(at, bytes.u64(8 + 8L * i));
            records.add(record);
            at += record.length();
        }
        if (bytes.u64(0) != at - 8) {
            throw new DamagedDataException("its records in md.0 take " + (at - 8) + " bytes, not " + bytes.u64(0));
        }
    }

    /** A step of a stream, without its attributes. Each writer's data starts at 0 in a subfile of its own. */
    public Bp5Step(List<Bytes> variableRecords, Function<Bytes, FfsStruct> formats, boolean columnMajor) {
        this.formats = formats;
        this.columnMajor = columnMajor;
        firstWritersNames = AttributeNames.RECENT;
        placements = new ArrayList<>();
        for (Bytes record : variableRecords) {
            placements.add(new Placement(placements.size(), new long[1]));
            records.add(record);
        }
    }

    private Bp5Step(Bp5Step whole) {
        formats = whole.formats;
        placements = whole.placements;
        columnMajor = whole.columnMajor;
        firstWritersNames = AttributeNames.RECENT;
        for (Bytes record : whole.records.subList(0, placements.size())) {
            records.add(new Bytes(record.toArray()));
        }
    }

    /** Returns the parts of a step whose attributes all come from the first writer. */
    public static List<ByteBuffer> partsOf(List<VariableRecord> writers, List<ByteBuffer> attributes) {
        ByteSink sizes = new ByteSink(8 + 16 * writers.size());
        sizes.skip(8);
        List<ByteBuffer> parts = new ArrayList<>();
        long length = 16L * writers.size();
        for (VariableRecord writer : writers) {
            sizes.u64(writer.bytes().length());
            length += writer.bytes().length();
            parts.add(writer.bytes().buffer());
        }
        long attributeBytes = 0;
        for (ByteBuffer part : attributes) {
            attributeBytes += part.remaining();
        }
        sizes.u64(attributeBytes).skip(8L * (writers.size() - 1));
        sizes.setU64(0, length + attributeBytes);
        parts.add(0, sizes.view());
        parts.addAll(attributes);
        return parts;
    }

    @Override
    public Map<String, Optional<Attribute>> attributes(Predicate<String> wanted) {
        Map<String, Optional<Attribute>> attributes = new LinkedHashMap<>();
        forEachAttribute(wanted, attributes::put);
        return attributes;
    }

    @Override
    public void forEachAttribute(Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> action) {
        for (int i = placements.size(); i < records.size(); i++) {
            if (records.get(i).length() > 0) {
                AttributeNames names = i == placements.size() ? firstWritersNames : AttributeNames.RECENT;
                AttributeRecord.read(formats.apply(records.get(i)), records.get(i), names, wanted, action);
            }
        }
    }

    List<VariableRecord> variableRecords() {
        List<VariableRecord> writers = new ArrayList<>();
        for (int i = 0; i < placements.size(); i++) {
            writers.add(new VariableRecord(placements.get(i), records.get(i), formats.apply(records.get(i)), null));
        }
        return writers;
    }

    @Override
    public Collection<String> variableNames() {
        return placements.size() == 1 ? only().names.keySet() : slots().keySet();
    }

    @Override
    public Step variablesOnly() {
        return records.size() > placements.size()
                        && records.get(placements.size()).length() > 1 << 20
                ? new Bp5Step(this)
                : this;
    }

    @Override
    public Variable variable(String name) {
        VariableRecord.Share first = null;
        List<StoredBlock> blocks = new ArrayList<>();
        for (Slot slot : placements.size() == 1
                ? List.of(new Slot(only().record, 0, requireNonNull(only().names.get(name))))
                : requireNonNull(slots().get(name))) {
            VariableRecord.Share share = slot.record.share(slot.number, slot.writer, columnMajor);
            first = first == null ? share : first;
            if (share.type() != first.type() || share.shape().length != first.shape().length) {
                throw new DamagedDataException("its writers disagree on the element type or the number of axes");
            }
            blocks.addAll(share.blocks());
        }
        return Variable.of(requireNonNull(first).type(), first.shape(), first.compressed(), first.statistics(), blocks);
    }

    private OnlyWriter only() {
        if (only == null) {
            VariableRecord record = variableRecords().get(0);
            only = new OnlyWriter(record, record.names());
        }
        return only;
    }

    private Map<String, List<Slot>> slots() {
        if (slots == null) {
            Map<String, List<Slot>> found = new LinkedHashMap<>();
            int writer = 0;
            for (VariableRecord record : variableRecords()) {
                for (Map.Entry<String, Integer> name : record.names().entrySet()) {
                    found.computeIfAbsent(name.getKey(), key -> new ArrayList<>(1))
                            .add(new Slot(record, writer, name.getValue()));
                }
                writer++;
            }
            slots = found;
        }
        return slots;
    }
}
