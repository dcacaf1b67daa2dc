package io.openpmd4j.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.internal.concurrent.Backoff;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Another host is played by a claim that is taken under another name, and without the system's lock. */
class ClaimTest {
    private static final Duration SILENCE = Duration.ofMillis(500);
    private static final Claim.Host HERE = new Claim.Host("here", 1, SILENCE);
    private static final Claim.Host THERE = new Claim.Host("there", 1, SILENCE);

    @TempDir
    Path directory;

    @Test
    void aWriterOnAnotherHostKeepsOthersOutAndFollowersWaiting() throws IOException {
        Path lock = directory.toRealPath().resolve(".run.lock");
        try (Claim other = Claim.take(lock.resolveSibling(".run.lock.host"), THERE)) {
            assertThat(Storages.LOCAL.isLocked(lock)).isTrue();
            assertThat(Storages.LOCAL.lock(lock)).isNull();
            other.requireHeld();
        }
        assertThat(Storages.LOCAL.isLocked(lock)).isFalse();
        Storages.LOCAL.lock(lock).close();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aDeadJobsClaimIsWaitedOut() throws IOException {
        Path file = Files.writeString(directory.resolve("claim"), "there\n1\n/run\n7\n");
        assertThat(Claim.isAlive(file, HERE)).isTrue();
        Backoff wait = new Backoff(Duration.ofMillis(20));
        while (Claim.isAlive(file, HERE)) {
            assertThat(wait.pause(Duration.ofMinutes(1))).isTrue();
        }
        try (Claim claim = Claim.take(file, HERE)) {
            assertThat(claim).isNotNull();
            assertThat(file).content().startsWith("here\n");
        }
    }

    @Test
    void anOldClaimOrThatOfADeadProcessHereNeedsNoWait() throws IOException {
        Claim.Host patient = new Claim.Host("here", 1, Duration.ofDays(1));
        Path file = directory.resolve("claim");
        Files.setLastModifiedTime(Files.writeString(file, "there\n1\n/run\n7\n"), FileTime.fromMillis(0));
        Claim.take(file, patient).close();
        Files.writeString(file, "here\n999999999\n" + file + "\n7\n");
        assertThat(Claim.isAlive(file, patient)).isFalse();
        Claim.take(file, patient).close();
        assertThat(file).doesNotExist();
    }

    @Test
    void aWriterWhoseClaimWasTakenOverChangesNothing() throws IOException {
        Path lockFile = directory.resolve(".run.lock");
        MeteredStorage storage = new MeteredStorage(Storages.LOCAL);
        try (WritableStorage.Lock lock = storage.lock(lockFile);
                WritableFile file = storage.create(directory.resolve("run"))) {
            storage.guardWith(lock);
            Files.writeString(directory.resolve(".run.lock.host"), "there\n1\n/run\n7\n");
            Backoff wait = new Backoff(Duration.ofMillis(20));
            while (catchThrowable(lock::requireHeld) == null) {
                assertThat(wait.pause(Duration.ofMinutes(1))).isTrue();
            }
            assertThatThrownBy(() -> file.write(ByteBuffer.allocate(1), 0))
                    .hasMessageContaining("another writer has taken over");
            assertThatThrownBy(() -> storage.delete(file.path())).hasMessageContaining("another writer has taken over");
        }
        assertThat(directory.resolve("run")).isEmptyFile();
        assertThat(directory.resolve(".run.lock.host")).content().startsWith("there");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDirectoryThatCannotBeSyncedIsNoFailure() {
        // procfs has no sync.
        assertThatCode(() -> Storages.LOCAL.syncDirectory(Path.of("/proc"))).doesNotThrowAnyException();
        assertThat(LocalStorage.isUnsupported(new IOException("Input/output error")))
                .isFalse();
    }
}
