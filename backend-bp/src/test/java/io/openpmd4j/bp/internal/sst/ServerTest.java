package io.openpmd4j.bp.internal.sst;

import static io.openpmd4j.bp.internal.sst.Streams.aside;
import static io.openpmd4j.bp.internal.sst.Streams.drain;
import static io.openpmd4j.bp.internal.sst.Streams.follow;
import static io.openpmd4j.bp.internal.sst.Streams.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Series;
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
