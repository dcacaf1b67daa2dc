package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.sst.FrameWriter;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.Outgoing;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.net.Connection;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What the writer sends on one connection. Answers wait for the peer to take them. Announcements never wait: the thread that
 * commits can make them, and a reader that is far behind still has its releases and requests served. Thread-safe.
 */
final class Outbox {
    /** Values of about the size of a step's metadata go with it, which saves the reader a round trip. */
    private static final int MAX_PRELOADED_BYTES = 4096;

    private final StepQueue queue;
    private final Connection connection;
    private final Duration timeout;
    private final ReentrantLock lock = new ReentrantLock();
    private final FrameWriter writer = new FrameWriter();

    /** The rest of an announcement for which the connection had no room. */
    private @Nullable ByteBuffer unsent;

    private boolean endIsFramed;

    /** The descriptions that the step before has needed. Sending any other again keeps both sides' memory bounded. */
    private List<FfsStruct.Description> described = List.of();

    Outbox(StepQueue queue, Connection connection, Duration timeout) {
        this.queue = queue;
        this.connection = connection;
        this.timeout = timeout;
    }

    /** Announces what is due, and leaves to the connection's own thread what cannot be done at once. */
    void tryAnnounce(Subscriber reader) {
        boolean done = false;
        if (lock.tryLock()) {
            try {
                done = announce(reader);
            } finally {
                lock.unlock();
            }
        }
        if (!done) {
            connection.wake();
        }
    }

    /** Announces what is due. Returns false if some of it waits for room. */
    boolean announce(Subscriber reader) {
        lock.lock();
        try {
            for (unsent = unsent != null ? unsent : nextFor(reader); unsent != null; unsent = nextFor(reader)) {
                if (!connection.offer(unsent)) {
                    return false;
                }
            }
            if (endIsFramed) {
                queue.toldOfEnd(reader);
            }
        } catch (IOException seenByTheNextRead) {
            // The reader may have said goodbye before it left, and that is still to be read.
            unsent = null;
        } finally {
            lock.unlock();
        }
        return true;
    }

    private @Nullable ByteBuffer nextFor(Subscriber reader) {
        StepQueue.Step step = queue.nextToAnnounce(reader);
        if (step != null) {
            Outgoing values = reader.isOurs ? preloadOf(step, reader) : null;
            Outgoing metadata = metadataOf(step, reader).number("preload_mode", values == null ? 0 : 1);
            return writer.framesOf(values == null ? List.of(metadata) : List.of(values, metadata));
        }
        OptionalLong last = endIsFramed ? OptionalLong.empty() : queue.endToAnnounce(reader);
        if (last.isEmpty()) {
            return null;
        }
        endIsFramed = true;
        return writer.frameOf(new Outgoing(Message.WRITER_CLOSE)
                .number("RS_Stream", reader.readerId)
                .number("FinalTimestep", last.getAsLong()));
    }

    private @Nullable Outgoing preloadOf(StepQueue.Step step, Subscriber reader) {
        try (StepValues values = queue.borrow(reader, step.number)) {
            if (values == null || values.size() > MAX_PRELOADED_BYTES) {
                return null;
            }
            return new Outgoing(Message.PRELOAD)
                    .number("Timestep", step.number)
                    .number("RS_Stream", reader.readerId)
                    .bytes("Data", List.of(values.read(0, values.size())));
        }
    }

    private Outgoing metadataOf(StepQueue.Step step, Subscriber reader) {
        Outgoing message = new Outgoing(Message.STEP)
                .number("RS_Stream", reader.readerId)
                .number("timestep", step.number)
                .number("cohort_size", 1);
        Outgoing last = null;
        for (FfsStruct.Description description : step.metadata.descriptions()) {
            if (!isDescribed(description)) {
                last = last == null ? message.child("formats") : last.child("Next");
                last.bytes("FormatServerRep", List.of(ByteBuffer.wrap(description.bytes())))
                        .bytes("FormatIDRep", List.of(ByteBuffer.wrap(description.id())));
            }
        }
        described = step.metadata.descriptions();
        message.child("metadata").bytes("BlockData", List.of(step.metadata.variables()));
        message.child("attribute_data").bytes("BlockData", step.metadata.attributes());
        return message;
    }

    private boolean isDescribed(FfsStruct.Description description) {
        for (FfsStruct.Description known : described) {
            if (Arrays.equals(known.id(), description.id())) {
                return true;
            }
        }
        return false;
    }

    void send(Outgoing answer) throws IOException {
        lock.lock();
        try {
            finishAnnouncement();
            connection.write(timeout, writer.frameOf(answer));
        } finally {
            lock.unlock();
        }
    }

    /** Sends a reply with a range of values. It is one message of any size, and goes out piece by piece. */
    void send(Outgoing reply, StepValues values, long offset, long length, Subscriber reader) throws IOException {
        lock.lock();
        try {
            finishAnnouncement();
            ByteBuffer head = writer.frameOf(reply.announce("Data", length), length);
            long done = 0;
            do {
                done += sendPiece(
                        head, values, offset + done, (int) Math.min(length - done, PooledBuffer.TRANSFER_BYTES));
                reader.hear();
            } while (done < length);
        } finally {
            lock.unlock();
        }
    }

    private void finishAnnouncement() throws IOException {
        if (unsent != null) {
            connection.write(timeout, unsent);
            unsent = null;
        }
    }

    /** Sends what is left of {@code head} and at most {@code length} bytes of values, and returns how many. */
    private int sendPiece(ByteBuffer head, StepValues values, long offset, int length) throws IOException {
        List<ByteBuffer> parts = values.inMemory(offset, length);
        if (parts.isEmpty() && length > 0) {
            try (PooledBuffer scratch = PooledBuffer.direct()) {
                ByteBuffer spilled = scratch.buffer().limit(length);
                values.read(spilled, offset);
                connection.write(timeout, head, spilled.flip());
                return length;
            }
        }
        int count = 0;
        for (ByteBuffer part : parts) {
            count += part.remaining();
        }
        parts.add(0, head);
        connection.write(timeout, parts.toArray(new ByteBuffer[0]));
        return count;
    }
}
