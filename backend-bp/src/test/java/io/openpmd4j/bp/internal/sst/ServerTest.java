package io.openpmd4j.bp.internal.sst;

import static io.openpmd4j.bp.internal.sst.Streams.aside;
import static io.openpmd4j.bp.internal.sst.Streams.drain;
import static io.openpmd4j.bp.internal.sst.Streams.follow;
import static io.openpmd4j.bp.internal.sst.Streams.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.net.Listener;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our writer, with readers that misbehave. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServerTest {
    @TempDir
    Path directory;

    private Path stream() {
        return directory.resolve("s.sst");
    }

    private void assertStillServes(Series series) {
        Follower follower = follow(stream());
        var received = aside(() -> drain(follower));
        Sample.write(series, 100);
        series.close();
        assertThat(received.join()).containsExactly(100L);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no such permissions")
    void theContactFileIsPrivateAndNamesLoopbackAndAFreshId() throws IOException {
        Set<Long> ids = new HashSet<>();
        for (var access : Map.of(Options.defaults(), "rw-------", with("access=group"), "rw-r-----")
                .entrySet()) {
            try (Series series = Series.create(stream(), access.getKey())) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(series.path())))
                        .isEqualTo(access.getValue());
                assertThat(MockPeer.contactOf(stream()).writer().host()).isEqualTo("127.0.0.1");
                assertThat(ids.add(MockPeer.contactOf(stream()).streamId())).isTrue();
            }
        }
    }

    @Test
    void aConnectionWithoutTheRightIdLearnsNothing() throws IOException {
        try (Series series = Series.create(stream())) {
            long wrong = MockPeer.contactOf(stream()).streamId() + 1;
            for (Outgoing first : List.of(
                    new Outgoing(Message.QUERY).number("writer_ID", wrong),
                    new Outgoing(Message.REGISTER).number("writer_ID", wrong),
                    new Outgoing(Message.READ).number("WS_Stream", wrong - 1).number("Length", 8),
                    new Outgoing(Message.WRITER_CLOSE))) {
                try (MockPeer stranger = MockPeer.greet(stream())) {
                    stranger.send(first);
                    stranger.assertHungUp();
                }
            }
            assertStillServes(series);
            assertThat(series.problems()).isEmpty();
        }
    }

    @Test
    void otherProtocolsAndIdleConnectionsKeepNoReaderOut() throws IOException {
        List<MockPeer> idle = new ArrayList<>();
        try (Series series = Series.create(stream())) {
            try (MockPeer browser = MockPeer.connect(stream())) {
                browser.write(StandardCharsets.US_ASCII.encode("GET / HTTP/1.1\r\n\r\n"));
                browser.assertHungUp();
            }
            while (idle.size() < 70) {
                idle.add(MockPeer.connect(stream()));
            }
            idle.get(0).assertHungUp();
            assertStillServes(series);
        } finally {
            idle.forEach(MockPeer::close);
        }
    }

    /** Returns once the writer has dealt with all that a reader has sent, and fails if it announces anything meanwhile. */
    private void awaitEcho(MockPeer reader) throws IOException {
        reader.send(queryOfStream());
        reader.expect(Message.QUERY_RESPONSE);
    }

    private Outgoing queryOfStream() throws IOException {
        return new Outgoing(Message.QUERY)
                .number("writer_ID", MockPeer.contactOf(stream()).streamId());
    }

    private long register(MockPeer reader) throws IOException {
        return reader.register(MockPeer.contactOf(stream()).streamId(), Contact.NONE);
    }

    @Test
    void stepsOnDemandGoToWhoeverHasAskedFirst() throws IOException {
        try (Series series = Series.create(stream(), with("distribution=on_demand"));
                MockPeer first = MockPeer.greet(stream());
                MockPeer second = MockPeer.greet(stream())) {
            long firstId = register(first);
            second.send(new Outgoing(Message.REQUEST_STEP).number("WSR_Stream", register(second)));
            awaitEcho(second);
            first.send(new Outgoing(Message.REQUEST_STEP).number("WSR_Stream", firstId));
            awaitEcho(first);
            Sample.write(series, 0, 1);
            assertThat(second.expect(Message.STEP).number("timestep")).isZero();
            assertThat(first.expect(Message.STEP).number("timestep")).isOne();
        }
    }

    @Test
    void droppingASilentReaderLeavesTheOthers() throws IOException {
        try (Series series = Series.create(stream(), with("readers=0", "timeout=1", "queue_steps=1"));
                MockPeer silent = MockPeer.greet(stream());
                MockPeer other = MockPeer.greet(stream())) {
            register(silent);
            long id = register(other);
            Sample.write(series, 0);
            other.expect(Message.STEP);
            other.send(new Outgoing(Message.RELEASE).number("WSR_Stream", id));
            awaitEcho(other);
            Sample.write(series, 1);
            assertThat(other.expect(Message.STEP).number("timestep")).isOne();
            assertThat(series.problems()).singleElement().asString().contains("was silent");
        }
    }

    /** The steps' metadata is more than the sockets hold, and the reader takes none of it. */
    @Test
    void aReaderThatIsFarBehindIsStillHeard() throws IOException {
        try (Series series = Series.create(stream(), with("queue_steps=3"));
                MockPeer reader = MockPeer.greet(stream())) {
            long id = register(reader);
            for (long index = 0; index < 4; index++) {
                if (index == 3) {
                    reader.send(new Outgoing(Message.RELEASE).number("WSR_Stream", id));
                }
                Iteration iteration = series.createIteration(index);
                iteration.group().setAttribute("notes", Attribute.of(new double[1 << 19]));
                iteration.commit();
            }
            reader.send(new Outgoing(Message.READER_CLOSE).number("WSR_Stream", id));
            series.close();
            assertThat(series.problems()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1000000", "0, -8, 8", "0, 8, -8", "0, 9223372036854775807, 8", "1, 0, 8"})
    void aRequestOutsideItsStepsEndsAReaderThatIsNeverDialled(long step, long offset, long length) throws IOException {
        try (Listener trap = MockPeer.listen();
                Series series = Series.create(stream());
                MockPeer reader = MockPeer.greet(stream())) {
            var dialled = aside(() -> {
                try {
                    return trap.accept() != null;
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            long id = reader.register(MockPeer.contactOf(stream()).streamId(), Contact.encode(trap.address()));
            Sample.write(series, 0);
            reader.expect(Message.STEP);
            reader.send(new Outgoing(Message.READ).number("WS_Stream", id).number("Length", 8));
            reader.expect(Message.REPLY);
            reader.send(new Outgoing(Message.READ)
                    .number("WS_Stream", id)
                    .number("Timestep", step)
                    .number("Offset", offset)
                    .number("Length", length));
            reader.assertHungUp();
            assertStillServes(series);
            assertThat(series.problems()).singleElement().asString().contains("in none of its steps");
            assertThat(dialled).isNotDone();
        }
    }
}
