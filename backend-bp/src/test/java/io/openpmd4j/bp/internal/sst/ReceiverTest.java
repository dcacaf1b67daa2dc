package io.openpmd4j.bp.internal.sst;

import static io.openpmd4j.bp.internal.sst.Streams.aside;
import static io.openpmd4j.bp.internal.sst.Streams.drain;
import static io.openpmd4j.bp.internal.sst.Streams.follow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Follower;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.net.Connection;
import io.openpmd4j.internal.net.Listener;
import io.openpmd4j.internal.net.SecretFile;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our reader, with writers that misbehave. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReceiverTest {
    @TempDir
    Path directory;

    private Path stream() {
        return directory.resolve("s.sst");
    }

    private void publish(Listener listener) {
        SecretFile.publish(stream(), ContactFile.textOf(-1, listener.address()) + "\r\n", "rw-------");
    }

    private MockPeer answerQuery(Listener listener, String plane) throws IOException {
        publish(listener);
        MockPeer writer = MockPeer.accept(listener);
        assertThat(writer.expect(Message.QUERY).number("writer_ID")).isEqualTo(-1);
        writer.send(new Outgoing(Message.QUERY_RESPONSE).text("writer_data_plane", plane));
        return writer;
    }

    private MockPeer admit(Listener listener, int marshalling, SstSettings.Distribution distribution)
            throws IOException {
        MockPeer writer = answerQuery(listener, "evpath");
        writer.expect(Message.REGISTER);
        Outgoing response = new Outgoing(Message.RESPONSE).number("WriterCohortSize", 1);
        response.child("WriterConfigParams")
                .number("MarshalMethod", marshalling)
                .number("StepDistributionMode", distribution.code)
                .number("IsRowMajor", 1);
        response.child("cp_WriterInfo").text("ContactInfo", Contact.encode(listener.address()));
        response.child("dp_WriterInfo");
        writer.send(response);
        writer.expect(Message.ACTIVATE);
        return writer;
    }

    /** Admits the reader, and announces iteration 0 with the meshes a and b, of one value each. */
    private MockPeer announceStep(Listener listener) throws IOException {
        MockPeer writer = admit(listener, 2, SstSettings.Distribution.ALL);
        writer.send(Transcripts.step(0, List.of("a", "b")));
        return writer;
    }

    @Test
    void anotherDataPlaneIsRefusedWithTheSettingThatTheWriterNeeds() throws IOException {
        var reader = aside(() -> follow(stream()));
        try (Listener listener = MockPeer.listen();
                MockPeer writer = answerQuery(listener, "ucx")) {
            assertThatThrownBy(reader::join)
                    .cause()
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("over ucx")
                    .hasMessageContaining("DataTransport=WAN");
            writer.assertHungUp();
        }
    }

    /** {@code Registration.leave} says why. */
    @ParameterizedTest
    @CsvSource({"1, ALL", "2, ALL", "1, ON_DEMAND", "2, ON_DEMAND"})
    void aRunningWriterOfAdios2IsLeftByHangingUp(int marshalling, SstSettings.Distribution distribution)
            throws IOException {
        var reader = Streams.run(() -> follow(stream()).close());
        try (Listener listener = MockPeer.listen();
                MockPeer writer = admit(listener, marshalling, distribution)) {
            if (distribution == SstSettings.Distribution.ON_DEMAND) {
                writer.expect(Message.REQUEST_STEP);
            }
            writer.assertHungUp();
        }
        assertThat(reader.handle((nothing, refusal) -> refusal != null).join()).isEqualTo(marshalling != 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theEndMayOvertakeTheLastStepOnDemand(boolean overtakes) throws IOException {
        var reader = aside(() -> {
            try (Follower follower = follow(stream())) {
                List<Long> indices = new ArrayList<>();
                follower.forEach(iteration -> indices.add(iteration.index()));
                assertThat(follower.timedOut()).isFalse();
                return indices;
            }
        });
        try (Listener listener = MockPeer.listen();
                MockPeer writer = admit(listener, 2, SstSettings.Distribution.ON_DEMAND)) {
            writer.expect(Message.REQUEST_STEP);
            writer.send(new Outgoing(Message.WRITER_CLOSE).number("FinalTimestep", 7));
            writer.expect(Message.QUERY);
            if (overtakes) {
                writer.send(Transcripts.step(7, List.of("a")));
                writer.expect(Message.RELEASE);
            } else {
                writer.send(new Outgoing(Message.QUERY_RESPONSE));
            }
            writer.expect(Message.READER_CLOSE);
        }
        assertThat(reader.join()).isEqualTo(overtakes ? List.of(7L) : List.of());
    }

    @Test
    void aWriterThatEndsWithoutAdmittingUsIsNotTakenForAbsent() throws IOException {
        try (Listener listener = MockPeer.listen()) {
            publish(listener);
            var reader = aside(() -> follow(stream(), "open_timeout=0"));
            try (MockPeer writer = answerQuery(listener, "evpath")) {
                writer.expect(Message.REGISTER);
                Files.delete(stream());
            }
            assertThatThrownBy(reader::join)
                    .hasMessageContaining("has not admitted")
                    .hasMessageContaining("CPCommPattern=Min");
        }
    }

    @Test
    void aLoadSendsItsRequestsWithoutWaitingAndAsksForALongRunOnce() throws IOException {
        int columns = 1 << 17;
        var reader = aside(() -> {
            try (Follower follower = follow(stream())) {
                Component mesh = follower.iterator().next().mesh("a").scalar();
                double[] column =
                        mesh.load(Box.of(new long[] {0, 1}, new long[] {3, 1})).toDoubles();
                assertThat(mesh.load().count()).isEqualTo(3 * columns);
                return column;
            }
        });
        try (Listener listener = MockPeer.listen();
                MockPeer writer = admit(listener, 2, SstSettings.Distribution.ALL)) {
            writer.send(Transcripts.step(0, List.of("a"), Box.whole(3, columns)));
            List<Incoming> requests =
                    List.of(writer.expect(Message.READ), writer.expect(Message.READ), writer.expect(Message.READ));
            for (int row = 2; row >= 0; row--) {
                assertThat(requests.get(row).number("Offset")).isEqualTo(8L * (row * columns + 1));
                ByteBuffer value =
                        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(0, row);
                writer.send(Transcripts.reply(requests.get(row).number("NotifyCondition"), value));
            }
            Incoming whole = writer.expect(Message.READ);
            writer.send(Transcripts.reply(whole.number("NotifyCondition"), ByteBuffer.allocate(8 * 3 * columns)));
            assertThat(reader.join()).containsExactly(0, 1, 2);
        }
    }

    @Test
    void aWriterThatFallsSilentFailsTheLoad() throws IOException {
        var reader = aside(() -> {
            try (Follower follower = follow(stream(), "timeout=1")) {
                return follower.iterator().next().mesh("a").scalar().load();
            }
        });
        try (Listener listener = MockPeer.listen();
                MockPeer writer = announceStep(listener)) {
            writer.expect(Message.READ);
            assertThatThrownBy(reader::join)
                    .cause()
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("has not answered for 1 s");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConversionKeepsNoHalfOfAnIteration(boolean shortReply) throws IOException {
        Path copy = directory.resolve("copy.bp5");
        var conversion = aside(() -> Conversion.of(stream(), copy).run());
        try (Listener listener = MockPeer.listen();
                MockPeer writer = announceStep(listener)) {
            writer.send(
                    Transcripts.reply(writer.expect(Message.READ).number("NotifyCondition"), ByteBuffer.allocate(8)));
            long condition = writer.expect(Message.READ).number("NotifyCondition");
            if (shortReply) {
                writer.send(Transcripts.reply(condition, ByteBuffer.allocate(4)));
            }
        }
        assertThatThrownBy(conversion::join)
                .cause()
                .hasMessageContaining(shortReply ? "does not hold the 8 bytes" : "has died");
        try (Series series = Series.open(copy)) {
            assertThat(series.iterations()).isEmpty();
        }
    }

    @Test
    void theContactFileOfAKilledWriterIsWaitedOut() throws IOException {
        try (Listener earlier = MockPeer.listen()) {
            Files.writeString(stream(), ContactFile.textOf(1, earlier.address()));
            var reader = aside(() -> drain(follow(stream())));
            MockPeer.accept(earlier).close();
            var hangUps = Streams.run(() -> {
                try {
                    for (Connection next = earlier.accept(); next != null; next = earlier.accept()) {
                        next.close();
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            assertThatThrownBy(() -> follow(stream(), "open_timeout=0"))
                    .hasMessageContaining("and no other has started the stream within 0 s");
            try (Series series = Series.create(stream())) {
                Sample.write(series, 1);
            }
            assertThat(reader.join()).containsExactly(1L);
            assertThat(hangUps).isNotDone();
        }
    }

    @Test
    void aReaderCanBeKeptToSomeHosts() {
        try (Series series = Series.create(stream())) {
            assertThatThrownBy(() -> follow(series.path(), "hosts=127.0.0.2"))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("does not list");
            follow(stream(), "hosts=127.0.0.2, 127.0.0.1").close();
        }
    }

    @Test
    void anAddressOfAdios2IsParsed() {
        assertThat(Contact.parse("AAMAAJTJ8o2pzgAAATkCmAEAAH/e55DEA/XZLw=="))
                .isEqualTo(new Contact("127.0.0.1", 0xcea9));
    }
}
