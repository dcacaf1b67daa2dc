package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Serializes what JSON and TOML have in common, hands it on in pieces, and stops at the size limit. */
public final class Output implements AutoCloseable {
    private static final int PIECE_BYTES = 128 << 10;
    private static final int NUMBERS_PER_LINE = 8;

    private final Syntax syntax;
    private final SizeBudget footprint;
    private final Consumer<ByteBuffer> sink;
    private final PooledBuffer scratch = PooledBuffer.heap(PIECE_BYTES);
    private final ByteBuffer buffer = scratch.buffer();

    public Output(Syntax syntax, SizeBudget footprint, Consumer<ByteBuffer> sink) {
        this.syntax = syntax;
        this.footprint = footprint;
        this.sink = sink;
    }

    /** Counts one key of a table. */
    void countEntry() {
        footprint.addEntries(1);
    }

    Output put(char ascii) {
        if (!buffer.hasRemaining()) {
            flush();
        }
        buffer.put((byte) ascii);
        return this;
    }

    Output put(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        put(bytes, 0, bytes.length);
        return this;
    }

    private void put(byte[] bytes, int from, int to) {
        int at = from;
        while (to - at > buffer.remaining()) {
            int part = buffer.remaining();
            buffer.put(bytes, at, part);
            at += part;
            flush();
        }
        buffer.put(bytes, at, to - at);
    }

    /** Writes a string in double quotes, with only the escapes that both syntaxes know. */
    Output putQuoted(String text) {
        put('"');
        for (byte unit : text.getBytes(UTF_8)) {
            if (unit == '"' || unit == '\\') {
                put('\\').put((char) unit);
            } else if (unit == '\n') {
                put("\\n");
            } else if ((unit >= 0 && unit < ' ') || unit == 0x7f) {
                put("\\u00").put(Character.forDigit(unit >> 4, 16)).put(Character.forDigit(unit & 15, 16));
            } else {
                put((char) (unit & 0xff));
            }
        }
        return put('"');
    }

    /** Writes any value but a table, which each syntax serializes in its own way. */
    void putValue(Value value) {
        if (value instanceof Value.Text text) {
            putQuoted(text.text());
        } else if (value instanceof Value.Texts list) {
            footprint.addEntries(list.texts().size());
            char separator = '[';
            for (String text : list.texts()) {
                put(separator).putQuoted(text);
                separator = ',';
            }
            put(']');
        } else if (value instanceof Value.Span span) {
            put(span.bytes(), span.from(), span.to());
        } else if (value instanceof Value.Cells cells) {
            putCells(cells, new NumberWriter(syntax, cells.type(), cells.bytes()), 0, 0);
        } else {
            Value.Rendered rendered = (Value.Rendered) value;
            footprint.addEntries(rendered.entries());
            for (byte[] piece : rendered.pieces()) {
                put(piece, 0, piece.length);
            }
        }
    }

    /** Returns the index of the next cell. */
    private int putCells(Value.Cells cells, NumberWriter numbers, int axis, int first) {
        if (axis == cells.shape().length) {
            put(numbers.inline(first));
            return first + 1;
        }
        int next = first;
        int lineStart = first;
        put('[');
        for (long i = 0; i < cells.shape()[axis]; i++) {
            if (i > 0) {
                put(',');
                if (next - lineStart >= NUMBERS_PER_LINE && syntax.breaksLines()) {
                    put('\n');
                    lineStart = next;
                }
            }
            next = putCells(cells, numbers, axis + 1, next);
        }
        put(']');
        return next;
    }

    public void flush() {
        footprint.addBytes(buffer.position());
        sink.accept(buffer.flip());
        buffer.clear().limit(PIECE_BYTES);
    }

    /** Drops what was not flushed. */
    @Override
    public void close() {
        scratch.close();
    }
}
