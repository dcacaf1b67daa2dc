package io.openpmd4j.spark.internal;

import io.openpmd4j.Component;
import io.openpmd4j.Part;
import io.openpmd4j.PartToken;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** One task's attempt at its partition of a species: gathers rows into columns, and appends them to its part. */
final class PartWriter implements DataWriter<InternalRow> {
    private static final int BATCH_ROWS = 1 << 16;

    /** Rows with so many times are not told apart by them. */
    static final int MAX_TIMES = 1000;

    private final Content content;
    private final Part part;
    private final Component[] components;
    private final ByteBuffer[] buffers;
    private final String speciesPath;
    private final Set<Double> times = new HashSet<>();
    private double lastTime = Double.NaN;
    private long rows;
    private boolean open = true;

    /**
     * What all parts have in common.
     *
     * @param iterationColumn the position of the column that says which iteration a row is from, or -1
     * @param timeColumn likewise, of its time
     */
    record Content(String species, String config, List<ComponentField> fields, int iterationColumn, int timeColumn)
            implements Serializable {}

    record Factory(PartToken token, Content content) implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long task) {
            Part part = token.createPart(partition, Options.parse(content.config()));
            try {
                return new PartWriter(content, part);
            } catch (RuntimeException e) {
                try (part) {
                    throw e;
                }
            }
        }
    }

    /** What a task has written: where, how many rows, and their distinct times. */
    record Done(String speciesPath, long rows, Set<Double> times) implements WriterCommitMessage {}

    private PartWriter(Content content, Part part) {
        this.content = content;
        this.part = part;
        ParticleSpecies species = part.iteration().createSpecies(content.species());
        speciesPath = species.path();
        components = new Component[content.fields().size()];
        buffers = new ByteBuffer[components.length];
        for (int i = 0; i < components.length; i++) {
            ComponentField field = content.fields().get(i);
            components[i] = field.createIn(species);
            buffers[i] = ByteBuffer.allocate(BATCH_ROWS * field.type().size()).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    @Override
    public void write(InternalRow row) {
        int origin = content.iterationColumn();
        if (origin >= 0 && row.getLong(origin) != part.iteration().index()) {
            throw new MisuseException("a row is of iteration " + row.getLong(origin)
                            + "; filter by the column iteration, or drop it to put all rows into this one")
                    .at(part.iteration().toString());
        }
        if (content.timeColumn() >= 0
                && !row.isNullAt(content.timeColumn())
                && row.getDouble(content.timeColumn()) != lastTime
                && times.size() < MAX_TIMES) {
            lastTime = row.getDouble(content.timeColumn());
            times.add(lastTime);
        }
        rows++;
        for (int i = 0; i < buffers.length; i++) {
            ComponentField field = content.fields().get(i);
            int column = field.ordinal();
            if (row.isNullAt(column)) {
                throw new MisuseException(components[i] + ": a row is null here, which a species cannot hold");
            }
            switch (field.type()) {
                case BOOL -> buffers[i].put((byte) (row.getBoolean(column) ? 1 : 0));
                case INT8 -> buffers[i].put(row.getByte(column));
                case INT16 -> buffers[i].putShort(row.getShort(column));
                case INT32 -> buffers[i].putInt(row.getInt(column));
                case FLOAT32 -> buffers[i].putFloat(row.getFloat(column));
                case FLOAT64 -> buffers[i].putDouble(row.getDouble(column));
                default ->
                    buffers[i].putLong(field.decimal() ? bitsOf(row, column, components[i]) : row.getLong(column));
            }
        }
        if (!buffers[0].hasRemaining()) {
            append();
        }
    }

    @Override
    public WriterCommitMessage commit() {
        append();
        part.iteration().commit();
        open = false;
        return new Done(speciesPath, rows, times);
    }

    @Override
    public void abort() {
        if (open) {
            open = false;
            part.iteration().discard();
        }
    }

    @Override
    public void close() {
        part.close();
    }

    private void append() {
        for (int i = 0; i < buffers.length; i++) {
            components[i].append(buffers[i].flip());
            buffers[i].clear();
        }
    }

    private static long bitsOf(InternalRow row, int column, Component component) {
        BigInteger value = row.getDecimal(column, Unsigned.TYPE.precision(), 0).toJavaBigInteger();
        if (value.signum() < 0 || value.bitLength() > Long.SIZE) {
            throw new MisuseException("a uint64 cannot hold " + value).at(component.toString());
        }
        return value.longValue();
    }
}
