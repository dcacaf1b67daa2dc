package io.openpmd4j.bp.internal.sst;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.AttributeRecord;
import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.bp5.VariableRecord;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Messages of a writer, made by hand. */
final class Transcripts {
    private Transcripts() {}

    static Outgoing step(long number, List<String> meshes) {
        return step(number, meshes, Box.whole(1));
    }

    /** Returns a step in variable encoding, with scalar meshes of float64. */
    static Outgoing step(long number, List<String> meshes, Box shape) {
        long bytes = 8 * shape.count();
        Map<String, Variable> variables = new LinkedHashMap<>();
        for (String mesh : meshes) {
            var block = new StoredBlock(
                    shape, 0, 0, bytes * variables.size(), bytes, StoredBlock.Packing.RAW, StoredBlock.NO_MIN_MAX);
            variables.put("/data/meshes/" + mesh, new Variable(DataType.FLOAT64, shape, false, false, List.of(block)));
        }
        VariableRecord record = VariableRecord.of(variables, 0, 0);
        StepContent content = new StepContent();
        Map.of(
                        "/openPMD",
                        "1.1.0",
                        "/basePath",
                        "/data/%T/",
                        "/meshesPath",
                        "meshes/",
                        FlatNames.ENCODING,
                        "variableBased")
                .forEach((name, text) -> content.define(name, Attribute.of(text)));
        Outgoing message = new Outgoing(Message.STEP).number("timestep", number).number("cohort_size", 1);
        describe(
                describe(message.child("formats"), requireNonNull(record.description()))
                        .child("Next"),
                AttributeRecord.Layout.DESCRIPTION);
        message.child("metadata").bytes("BlockData", List.of(record.bytes().buffer()));
        message.child("attribute_data").bytes("BlockData", content.attributeRecord(0));
        return message;
    }

    private static Outgoing describe(Outgoing block, FfsStruct.Description description) {
        return block.bytes("FormatServerRep", List.of(ByteBuffer.wrap(description.bytes())))
                .bytes("FormatIDRep", List.of(ByteBuffer.wrap(description.id())));
    }

    static Outgoing reply(long condition, ByteBuffer values) {
        return new Outgoing(Message.REPLY).number("NotifyCondition", condition).bytes("Data", List.of(values));
    }
}
