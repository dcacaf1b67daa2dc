package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.bp.internal.sst.Contact;
import io.openpmd4j.bp.internal.sst.FrameReader;
import io.openpmd4j.bp.internal.sst.FrameWriter;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.bp.internal.sst.Message;
import io.openpmd4j.bp.internal.sst.Outgoing;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.net.Connection;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The writer's side of one connection, on a thread of its own. It answers each request on that connection, and never looks at
 * the addresses that a reader sends. The first message must show the stream's ID, or that of a reader which has registered.
 */
final class Session implements Runnable {
    /** The wait for a stranger's next byte, and for a reader to accept our answer. */
    private static final Duration OPENING = Duration.ofSeconds(30);

    private static final int MAX_STRANGER_BYTES = 64 << 10;
    private static final int MAX_STRANGER_FRAMES = 8;

    /** A registration has about 150 bytes for each rank of the reader. */
    private static final int MAX_MESSAGE_BYTES = 8 << 20;

    private final Server server;
    private final StepQueue queue;
    private final Connection connection;
    private final FrameReader frames;
    private final Outbox outbox;
    private volatile boolean admitted;

    /** The reader that has registered on this connection. */
    private @Nullable Subscriber own;

    private boolean activated;
    private boolean finished;

    Session(Server server, Connection connection) {
        this.server = server;
        this.connection = connection;
        queue = server.queue;
        outbox = new Outbox(queue, connection, server.timeout);
        frames = new FrameReader(into -> connection.read(into, admitted ? server.timeout : OPENING));
    }

    boolean isAdmitted() {
        return admitted;
    }

    void close() {
        connection.close();
    }

    @Override
    public void run() {
        String reason = "met an error of the writer";
        try {
            greet();
            while (!finished) {
                serve();
            }
            reason = null;
        } catch (SocketTimeoutException e) {
            reason = "stopped in the middle of a message";
        } catch (IOException e) {
            reason = "went away without closing the stream";
        } catch (OpenPmdException e) {
            reason = "failed: " + e.getMessage();
        } finally {
            if (own != null) {
                queue.leave(own, reason);
            }
            connection.close();
            server.forget(this);
        }
    }

    private void greet() throws IOException {
        frames.skipPort();
        if (frames.next(0) != null || !frames.hasHandshake()) {
            throw new DamagedDataException("it did not begin with a handshake");
        }
        if (frames.isOurPeer()) {
            connection.expectNoDelay();
        }
        connection.write(OPENING, FrameWriter.answer());
        for (int count = 0; !admitted; count++) {
            Incoming first = frames.next(MAX_STRANGER_BYTES);
            if (first != null) {
                handle(first);
            }
            if (!admitted && (first != null || count == MAX_STRANGER_FRAMES)) {
                throw new DamagedDataException("it did not show the stream's ID");
            }
        }
    }

    private void serve() throws IOException {
        Subscriber reader = own;
        boolean announced = reader == null || outbox.announce(reader);
        if (announced ? connection.awaitInput(OPENING) : connection.awaitInputOrRoom(OPENING)) {
            Incoming message = frames.next(MAX_MESSAGE_BYTES);
            if (message != null) {
                handle(message);
            }
        } else if (reader != null && !activated && System.nanoTime() - reader.heardAt >= OPENING.toNanos()) {
            throw new UnsupportedFeatureException("it did not accept our answer, which suits ADIOS2 2.9 to 2.12");
        }
    }

    private void handle(Incoming message) throws IOException {
        switch (message.message()) {
            case QUERY -> {
                requireStreamId(message);
                outbox.send(new Outgoing(Message.QUERY_RESPONSE)
                        .number("writer_response_condition", message.number("writer_response_condition"))
                        .text("writer_data_plane", "evpath"));
            }
            case REGISTER -> register(message);
            case ACTIVATE -> {
                queue.activate(senderOf(message, "WSR_Stream"));
                activated = true;
            }
            case REQUEST_STEP -> queue.demand(senderOf(message, "WSR_Stream"));
            case READ -> reply(senderOf(message, "WS_Stream"), message);
            case RELEASE -> queue.release(senderOf(message, "WSR_Stream"), message.number("Timestep"));
            case READER_CLOSE -> {
                queue.leave(senderOf(message, "WSR_Stream"), null);
                finished = true;
            }
            default -> {
                // Hints, such as that the reader will ask for the same in each step.
            }
        }
    }

    private void requireStreamId(Incoming message) {
        if (message.number("writer_ID") != server.streamId) {
            throw new DamagedDataException("it asked for another stream");
        }
        admitted = true;
    }

    private Subscriber senderOf(Incoming message, String idField) {
        Subscriber subscriber = queue.find(message.number(idField));
        if (subscriber == null) {
            throw new DamagedDataException("it is no reader of this stream");
        }
        admitted = true;
        subscriber.hear();
        return subscriber;
    }

    private void register(Incoming message) throws IOException {
        requireStreamId(message);
        List<Incoming> ranks = message.children("CP_ReaderInfo");
        if (own != null || ranks.isEmpty()) {
            throw new DamagedDataException("it registered twice, or without a rank");
        }
        Subscriber subscriber = new Subscriber(
                server.freshId(), ranks.get(0).number("reader_ID"), frames.isOurPeer(), connection, outbox);
        own = subscriber;
        Outgoing response = new Outgoing(frames.isOldPeer() ? Message.OLD_RESPONSE : Message.RESPONSE)
                .number("WriterResponseCondition", message.number("writer_response_condition"))
                .number("WriterCohortSize", 1)
                .number("NextStepNumber", queue.join(subscriber));
        response.child("WriterConfigParams")
                .number("MarshalMethod", Message.BP5_MARSHALLING)
                .number("StepDistributionMode", server.distribution.code)
                .number("IsRowMajor", 1)
                .text("DataTransport", "evpath")
                .text("ControlTransport", "sockets");
        String contact = Contact.encode(server.address());
        response.child("cp_WriterInfo").text("ContactInfo", contact).number("WriterID", subscriber.id);
        response.child("dp_WriterInfo").text("ContactString", contact).number("writer_ID", subscriber.id);
        outbox.send(response);
    }

    private void reply(Subscriber reader, Incoming request) throws IOException {
        long offset = request.number("Offset");
        long length = request.number("Length");
        try (StepValues values = queue.borrow(reader, request.number("Timestep"))) {
            if (values == null || offset < 0 || length < 0 || length > values.size() - offset) {
                throw new DamagedDataException("it asked for bytes that are in none of its steps");
            }
            Outgoing reply = new Outgoing(Message.REPLY)
                    .number("Timestep", request.number("Timestep"))
                    .number("RS_Stream", request.number("RS_Stream"))
                    .number("NotifyCondition", request.number("NotifyCondition"));
            outbox.send(reply, values, offset, length, reader);
        }
    }
}
