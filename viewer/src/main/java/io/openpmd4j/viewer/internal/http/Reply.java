package io.openpmd4j.viewer.internal.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.CancellationException;

/**
 * The answer to one query: frames that reach the page as they are sent. Once nobody wants them, each method throws a
 * {@link CancellationException}, which ends the work.
 *
 * <pre>header's length:u32  header:JSON  arrays:f64[]      little-endian; the header's "lengths" counts the arrays' values</pre>
 *
 * <p>A header with only {@code progress} tells the share that is done. The last one has {@code done}.
 */
public final class Reply {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final long PROGRESS_NANOS = 150_000_000;

    /** Rises with each question that a page asks. */
    final long turn;

    private final OutputStream out;
    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private volatile boolean cancelled;
    private long lastSent = System.nanoTime();

    Reply(OutputStream out, long turn) {
        this.out = out;
        this.turn = turn;
    }

    public static ObjectNode header() {
        return JSON.createObjectNode();
    }

    /** Sends the last frame. */
    public void finish(ObjectNode header, double[]... arrays) {
        send(header.put("done", true), arrays);
    }

    /** Ends with a remark that is no error, such as that an iteration lacks a record. */
    public void finishWithNote(String note) {
        finish(header().put("note", note));
    }

    /** Sends a frame that a better one will follow. */
    public synchronized void send(ObjectNode header, double[]... arrays) {
        requireWanted();
        ArrayNode lengths = header.putArray("lengths");
        for (double[] array : arrays) {
            lengths.add(array.length);
        }
        try {
            byte[] text = JSON.writeValueAsBytes(header);
            out.write(buffer.clear().putInt(text.length).array(), 0, Integer.BYTES);
            out.write(text);
            for (double[] array : arrays) {
                write(array);
            }
            out.flush();
        } catch (IOException pageIsGone) {
            cancel();
            requireWanted();
        }
        lastSent = System.nanoTime();
    }

    /** Tells the page the share of the work that is done, unless it has just heard from us. */
    public synchronized void progress(double share) {
        requireWanted();
        if (System.nanoTime() - lastSent > PROGRESS_NANOS) {
            send(header().put("progress", share));
        }
    }

    void fail(String message) {
        finish(header().put("error", message));
    }

    void cancel() {
        cancelled = true;
    }

    public void requireWanted() {
        if (cancelled) {
            throw new CancellationException();
        }
    }

    private void write(double[] array) throws IOException {
        int piece = buffer.capacity() / Double.BYTES;
        for (int at = 0; at < array.length; at += piece) {
            int count = Math.min(piece, array.length - at);
            buffer.clear().asDoubleBuffer().put(array, at, count);
            out.write(buffer.array(), 0, count * Double.BYTES);
        }
    }
}
