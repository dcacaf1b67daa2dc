package io.openpmd4j.bp.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.AttributeRecord;
import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.bp5.VariableRecord;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.Encoding;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds one step of a stream. Unlike a step of a file it stands alone: it has all attributes and the whole root, since
 * ADIOS2's reader forgets those of the step before, and a reader may join at any step.
 */
public final class StreamStep implements AutoCloseable {
    /** The entries of openPMD-api's group table are step numbers, which its releases count differently in a stream. */
    private static final AppendConstraints NO_GROUP_TABLE = new AppendConstraints(false, Map.of(), Map.of());

    private final Encoding encoding;
    private final boolean statistics;
    private final DataFile data;
    private final BlockWriter blocks;

    /** A step's records, and the descriptions that they need. */
    public record Metadata(
            List<FfsStruct.Description> descriptions, ByteBuffer variables, List<ByteBuffer> attributes) {
        public long length() {
            long length = variables.remaining();
            for (ByteBuffer part : attributes) {
                length += part.remaining();
            }
            for (FfsStruct.Description description : descriptions) {
                length += description.bytes().length;
            }
            return length;
        }
    }

    /**
     * @param values takes the blocks, and is closed with this; boxes that must wait may spill beside its path
     * @param statistics whether the blocks get their minimum and maximum
     */
    public StreamStep(FormatContext context, Encoding encoding, WritableFile values, boolean statistics) {
        this.statistics = statistics;
        this.encoding = encoding;
        data = new DataFile(values, 0, 0, statistics);
        blocks = new BlockWriter(context, data, values.path());
    }

    public void write(Draft iteration, List<Piece> pieces) {
        blocks.write(iteration, pieces, false);
    }

    /** Writes the last boxes, and returns the records. */
    public Metadata finish(Draft iteration, List<Piece> pieces, Draft root, List<Piece> rootPieces) {
        blocks.write(iteration, pieces, true);
        blocks.write(root, rootPieces, true);
        StepBuilder builder = StepBuilder.forOneStep(encoding, NO_GROUP_TABLE);
        StepContent step = new StepContent();
        Map<String, Variable> variables = new LinkedHashMap<>();
        builder.addPreamble(step);
        builder.addRoot(root, blocks.finishRoot(root), step, variables);
        builder.addIteration(iteration, blocks.finish(iteration), step, variables);
        data.flush(false);
        if (!statistics) {
            variables.replaceAll(
                    (name, all) -> new Variable(all.type(), all.shape(), all.compressed(), false, all.blocks()));
        }
        VariableRecord record = VariableRecord.of(variables, 0, 0);
        return new Metadata(
                List.of(requireNonNull(record.description()), AttributeRecord.Layout.DESCRIPTION),
                record.bytes().buffer(),
                step.attributeRecord(0));
    }

    @Override
    public void close() {
        try (data) {
            blocks.close();
        }
    }
}
