package io.openpmd4j.bp.internal.sst.receive;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.AttributeRecord;
import io.openpmd4j.bp.internal.bp5.Bp5Step;
import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a writer's announcements into steps, and keeps what they build on: descriptions and attributes. Not thread-safe. */
public final class StepDecoder {
    private final int ranks;
    private final boolean columnMajor;
    private final Consumer<String> warnings;
    private final Descriptions descriptions = new Descriptions();
    private final CurrentIterations current;

    /** All that the writer has defined and not taken back. */
    private Map<String, Attribute> attributes = new LinkedHashMap<>();

    /** The attributes of a discarded step, whose description comes only with the next step that is delivered. */
    private @Nullable Bytes undecoded;

    private boolean losesTextLists;

    public StepDecoder(int ranks, boolean columnMajor, Consumer<String> warnings) {
        this.ranks = ranks;
        this.columnMajor = columnMajor;
        this.warnings = warnings;
        current = new CurrentIterations(warnings);
    }

    /** Returns null for a step that the writer has discarded. */
    public @Nullable DecodedStep decode(Incoming message) {
        descriptions.addAll(message);
        List<Bytes> variableRecords = recordsOf(message, "metadata");
        boolean delivered = !variableRecords.isEmpty();
        Bytes earlier = undecoded;
        if (earlier != null && descriptions.find(earlier) != null) {
            undecoded = null;
            apply(earlier, true);
        }
        applyAll(recordsOf(message, "attribute_data"), delivered);
        if (!delivered) {
            return null;
        }
        if (variableRecords.size() != ranks) {
            throw new DamagedDataException("it has " + variableRecords.size() + " ranks, and the writer " + ranks);
        }
        IdentityHashMap<Bytes, FfsStruct> structs = new IdentityHashMap<>();
        variableRecords.forEach(record -> structs.put(record, descriptions.of(record)));
        descriptions.trim(2 * ranks);
        Step variables = new Bp5Step(variableRecords, record -> requireNonNull(structs.get(record)), columnMajor);
        long number = message.number("timestep");
        Map<String, Attribute> shown = attributes.containsKey(FlatNames.VERSION)
                ? attributes
                : current.select(number, attributes, variables.variableNames());
        return new DecodedStep(number, shown, variables, losesTextLists);
    }

    private static List<Bytes> recordsOf(Incoming message, String field) {
        List<Bytes> records = new ArrayList<>();
        long total = 0;
        for (Incoming block : message.children(field)) {
            records.add(block.bytes("BlockData"));
            total += records.get(records.size() - 1).length();
        }
        if (total > message.length()) {
            throw new DamagedDataException("the records of its ranks overlap");
        }
        return records;
    }

    private void applyAll(List<Bytes> records, boolean delivered) {
        for (int rank = 0; rank < records.size(); rank++) {
            Bytes record = records.get(rank);
            if (record.length() > 0 && !delivered && descriptions.find(record) == null) {
                undecoded = rank == 0 ? record : undecoded;
            } else if (record.length() > 0) {
                undecoded = rank == 0 ? null : undecoded;
                apply(record, rank == 0);
            }
        }
    }

    private void apply(Bytes record, boolean firstRank) {
        FfsStruct struct = descriptions.of(record);
        if (!struct.name().equals(AttributeSet.STRUCT)) {
            applyChanges(struct, record);
        } else if (firstRank) {
            // Each rank sends its own set, and ADIOS2's reader too looks at the first alone.
            attributes = AttributeSet.read(struct, record);
            if (!losesTextLists) {
                losesTextLists = true;
                warnings.accept("ADIOS2 sends no lists of texts and no complex attributes, so axisLabels are lost and"
                        + " axes are called axis0 and so on; the writer's engine parameter UseOneTimeAttributes=true"
                        + " keeps them");
            }
        }
    }

    private void applyChanges(FfsStruct struct, Bytes record) {
        // Each step of this library has all attributes. Its map is in use, and is left as it is.
        if (attributes.containsKey(FlatNames.VERSION)) {
            attributes = new LinkedHashMap<>(2 * attributes.size());
        }
        AttributeRecord.read(
                struct,
                record,
                name -> true,
                (name, value) -> attributes.compute(name, (key, old) -> value.orElse(null)));
    }
}
