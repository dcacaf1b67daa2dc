package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.sst.FrameReader;
import io.openpmd4j.bp.internal.sst.FrameWriter;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.Outgoing;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.net.Connection;
import io.openpmd4j.internal.text.Messages;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one process of the writer. It has no thread: whoever waits for something reads the frames, for all that
 * wait. So a reader that is busy with a step takes nothing in. After any failure it stays broken. Thread-safe.
 */
final class WriterLink implements AutoCloseable {
    private static final Duration PARTING = Duration.ofSeconds(1);

    /** A writer without a limit on its queue sends metadata that we must read past to get at a reply. */
    private static final int MAX_WAITING_BYTES = (int) Math.min(1 << 30, MemoryBudget.heapShare(4));

    /** Few enough for any socket's buffer, since a writer may read no further request until we have taken its reply. */
    private static final int MAX_REQUESTS_AHEAD = 256;

    private final Connection connection;
    private final Duration patience;
    private final FrameReader frames;

    /** Its monitor is held while a message is sent. */
    private final FrameWriter writer = new FrameWriter();

    private final Deque<Incoming> waiting = new ArrayDeque<>();

    /** By their conditions. */
    private final Map<Integer, Request> awaited = new HashMap<>();

    private long waitingBytes;
    private int lastCondition;
    private boolean reading;
    private boolean lastWord;
    private @Nullable OpenPmdException failure;

    /** @param patience the longest silence of the writer while it owes us bytes */
    WriterLink(Connection connection, Duration patience) {
        this.connection = connection;
        this.patience = patience;
        frames = new FrameReader(into -> connection.read(into, patience));
        write(FrameWriter.greeting());
    }

    /** The minor version of the writer's ADIOS2, as far as its handshake tells. */
    int writerVersion() {
        return frames.isOldPeer() ? 10 : 12;
    }

    boolean isOurPeer() {
        return frames.isOurPeer();
    }

    /** Whether the writer has said that it closes the stream, be that message taken or not. */
    synchronized boolean hasSaidLastWord() {
        return lastWord;
    }

    /** A failure is not thrown here: what the writer has sent before is still to be read, and after that the reading fails. */
    void send(Outgoing message) {
        send(List.of(message));
    }

    private void send(List<Outgoing> messages) {
        synchronized (writer) {
            write(writer.framesOf(messages));
        }
    }

    private void write(ByteBuffer frame) {
        try {
            connection.write(patience, frame);
        } catch (SocketTimeoutException e) {
            fail(lost(e));
        } catch (IOException seenByTheNextRead) {
            // See send.
        }
    }

    /** Returns the next message that is no reply; null at the timeout, or if the thread is interrupted. */
    @Nullable
    Incoming next(Duration timeout) {
        long start = System.nanoTime();
        while (true) {
            if (!takeTurn(() -> !waiting.isEmpty())) {
                Incoming message = take();
                if (message != null) {
                    return message;
                }
                continue;
            }
            Duration left = timeout.minusNanos(System.nanoTime() - start);
            if (!readFrame(left)
                    && (System.nanoTime() - start >= timeout.toNanos()
                            || Thread.currentThread().isInterrupted())) {
                return null;
            }
        }
    }

    private synchronized @Nullable Incoming take() {
        Incoming message = waiting.poll();
        waitingBytes -= message == null ? 0 : message.length();
        return message;
    }

    /** Sends requests for values, many at a time, and returns once their sinks have the replies. */
    void fetch(List<Request> requests, Function<Request, Outgoing> messageOf) {
        for (int next = 0; next < requests.size(); ) {
            List<Outgoing> messages = new ArrayList<>();
            List<Integer> conditions = new ArrayList<>();
            synchronized (this) {
                for (; next < requests.size() && messages.size() < MAX_REQUESTS_AHEAD; next++) {
                    messages.add(messageOf.apply(requests.get(next)).number("NotifyCondition", ++lastCondition));
                    conditions.add(lastCondition);
                    awaited.put(lastCondition, requests.get(next));
                }
            }
            send(messages);
            for (Integer condition : conditions) {
                while (takeTurn(() -> !awaited.containsKey(condition))) {
                    readFrame(null);
                }
            }
        }
    }

    /** Returns true once this thread is the one to read a frame, or false once its goal is reached. */
    private synchronized boolean takeTurn(BooleanSupplier reached) {
        boolean interrupted = false;
        while (reading && !reached.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (reached.getAsBoolean()) {
            return false;
        }
        if (failure != null) {
            throw failure.at(failure.place());
        }
        reading = true;
        return true;
    }

    /**
     * Reads a frame and ends the turn. Returns false if none began in time.
     *
     * @param timeout null if the writer owes us a frame
     */
    private boolean readFrame(@Nullable Duration timeout) {
        try {
            if (timeout != null && !connection.awaitInput(timeout)) {
                return false;
            }
            Incoming message = frames.next(MAX_WAITING_BYTES);
            if (message == null && frames.isOurPeer()) {
                connection.expectNoDelay();
            } else if (message != null && message.message() == Message.REPLY) {
                readReply(message);
            } else if (message != null && message.message() != Message.OTHER) {
                keep(message);
            }
        } catch (IOException e) {
            fail(lost(e));
        } catch (OpenPmdException e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            // The rest of the frame must not be taken for the next.
            fail(new StorageException("a message of the writer was left half read", e));
            throw e;
        } finally {
            synchronized (this) {
                reading = false;
                notifyAll();
            }
        }
        return true;
    }

    private void readReply(Incoming reply) throws IOException {
        int condition = (int) reply.number("NotifyCondition");
        Request request;
        synchronized (this) {
            request = awaited.get(condition);
        }
        if (request == null) {
            throw new DamagedDataException("the writer has sent values that nobody asked for");
        }
        frames.readValues(reply, request.length(), request.sink());
        synchronized (this) {
            awaited.remove(condition);
        }
    }

    private synchronized void keep(Incoming message) {
        lastWord |= message.message() == Message.WRITER_CLOSE;
        waiting.add(message);
        waitingBytes += message.length();
        if (waitingBytes + 100L * waiting.size() > MAX_WAITING_BYTES) {
            throw new UnsupportedFeatureException("the writer is " + waiting.size() + " steps ahead, whose metadata is"
                    + " over a quarter of the heap; limit its queue, or raise -Xmx");
        }
    }

    private StorageException lost(IOException cause) {
        return new StorageException(
                "the writer at " + connection.peer()
                        + (cause instanceof SocketTimeoutException
                                ? " has not answered for " + Messages.seconds(patience)
                                : " has died, or has dropped this reader"),
                cause);
    }

    /** The steps that wait are forgotten, since their values can no longer be fetched. */
    private synchronized void fail(OpenPmdException cause) {
        failure = failure == null ? cause : failure;
        waiting.clear();
        waitingBytes = 0;
        connection.close();
    }

    /** Sends the last messages, waits a moment for the writer to take them, and closes. */
    void hangUp(List<Outgoing> last) {
        boolean idle;
        // First, so that a thread which waits does not take the writer's reaction for its death.
        synchronized (this) {
            idle = !reading && failure == null;
            failure = failure == null ? new MisuseException("the series is closed") : failure;
        }
        send(last);
        if (idle) {
            connection.closeGently(PARTING);
        }
        close();
    }

    @Override
    public void close() {
        fail(new MisuseException("the series is closed"));
    }
}
