package io.openpmd4j.bp.internal.sst;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.net.Connection;
import io.openpmd4j.internal.net.Listener;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** One end of a connection on loopback, which sends what a test tells it to. */
final class MockPeer implements AutoCloseable {
    private static final int FOREIGN_PROCESS_ID = 0x12345612;

    final Connection connection;
    /** All that the other side has sent. */
    final ByteSink received = new ByteSink(1024);

    private final FrameReader frames;
    private final FrameWriter writer = new FrameWriter();

    private MockPeer(Connection connection) {
        this.connection = connection;
        frames = new FrameReader(into -> {
            ByteBuffer filled = into.duplicate();
            connection.read(into, Streams.PATIENCE);
            received.bytes(filled);
        });
    }

    static ContactFile contactOf(Path stream) throws IOException {
        return ContactFile.parse(Files.readString(stream));
    }

    /** Connects to the writer of a stream, and says nothing yet. */
    static MockPeer connect(Path stream) throws IOException {
        Contact writer = contactOf(stream).writer();
        assertThat(writer.host()).isEqualTo("127.0.0.1");
        return new MockPeer(Connection.to(new InetSocketAddress(writer.host(), writer.port()), Streams.PATIENCE));
    }

    /** Takes the part of a reader of ADIOS2, up to the handshake. */
    static MockPeer greet(Path stream) throws IOException {
        MockPeer reader = connect(stream);
        reader.write(FrameWriter.greeting().putInt(16, FOREIGN_PROCESS_ID));
        return reader;
    }

    static Listener listen() throws IOException {
        return new Listener(new InetSocketAddress("127.0.0.1", 0));
    }

    /** Takes the part of a writer of ADIOS2, up to the handshake. */
    static MockPeer accept(Listener listener) throws IOException {
        MockPeer peer = new MockPeer(requireNonNull(listener.accept()));
        peer.frames.skipPort();
        peer.write(FrameWriter.answer().putInt(12, FOREIGN_PROCESS_ID));
        return peer;
    }

    /** Registers and activates a reader that claims to listen at a contact. Returns its ID. */
    long register(long streamId, String contact) throws IOException {
        Outgoing message =
                new Outgoing(Message.REGISTER).number("writer_ID", streamId).number("ReaderCohortSize", 1);
        message.child("CP_ReaderInfo").text("ContactInfo", contact);
        message.child("DP_ReaderInfo").text("ContactString", contact);
        send(message);
        long id = expect(Message.RESPONSE).children("cp_WriterInfo").get(0).number("WriterID");
        send(new Outgoing(Message.ACTIVATE).number("WSR_Stream", id));
        return id;
    }

    void write(ByteBuffer bytes) throws IOException {
        connection.write(Streams.PATIENCE, bytes);
    }

    void send(Outgoing message) throws IOException {
        write(writer.frameOf(message));
    }

    Incoming next() throws IOException {
        Incoming message = null;
        while (message == null) {
            message = frames.next(1 << 20);
        }
        return message;
    }

    Incoming expect(Message wanted) throws IOException {
        Incoming message = next();
        assertThat(message.message()).isEqualTo(wanted);
        return message;
    }

    void assertHungUp() {
        assertThatThrownBy(() -> expect(Message.OTHER))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(SocketTimeoutException.class);
    }

    @Override
    public void close() {
        connection.close();
    }
}
