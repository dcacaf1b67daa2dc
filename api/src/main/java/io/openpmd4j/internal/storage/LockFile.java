package io.openpmd4j.internal.storage;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.internal.concurrent.Interrupts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The right to write a series, as operating-system locks on an empty file, which end with the process, and a
 * {@link Claim} for the hosts that do not see them.
 *
 * <p>Byte 0 keeps other writers out. Byte 1 says that the writer is alive: followers probe only that one, so a probe
 * never makes a starting writer think that it has a rival. Closing any channel on a file drops all of the JVM's locks
 * on it, so a file in {@link #HELD} is never opened a second time.
 */
final class LockFile implements WritableStorage.Lock {
    private static final Set<Path> HELD = new HashSet<>();

    private final Path path;
    private final FileChannel channel;
    private @Nullable Claim claim;

    private LockFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static @Nullable LockFile lock(Path file) {
        try {
            return Interrupts.putAside(() -> lockAndClaim(realPath(file))).orElse(null);
        } catch (IOException e) {
            throw NioStorage.failure("lock", file, e);
        }
    }

    private static Optional<LockFile> lockAndClaim(Path path) throws IOException {
        LockFile lock;
        synchronized (HELD) {
            lock = HELD.contains(path) ? null : tryLock(path);
            if (lock != null) {
                HELD.add(path);
            }
        }
        return lock != null && lock.claim() ? Optional.of(lock) : Optional.empty();
    }

    private static @Nullable LockFile tryLock(Path path) throws IOException {
        while (true) {
            Object before = identity(path);
            // A link that came with the series would create a file wherever it points.
            FileChannel channel = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
            try {
                if (channel.tryLock(0, 1, false) == null) {
                    channel.close();
                    return null;
                }
                channel.lock(1, 1, false);
            } catch (IOException noLocksHere) {
                return new LockFile(path, channel);
            }
            // A writer that was just closing may have deleted the file that we opened; a lock on that one is worthless.
            if (before != null && before.equals(identity(path))) {
                return new LockFile(path, channel);
            }
            channel.close();
        }
    }

    static boolean isLocked(Path file) {
        try {
            Path path = realPath(file);
            return isLockedHere(path) || Claim.isAlive(claimOf(path), Claim.Host.THIS);
        } catch (NoSuchFileException noDirectory) {
            return false;
        } catch (IOException e) {
            throw NioStorage.failure("look up", file, e);
        }
    }

    private static boolean isLockedHere(Path path) {
        synchronized (HELD) {
            if (HELD.contains(path)) {
                return true;
            }
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
                return channel.tryLock(1, 1, true) == null;
            } catch (IOException absentOrNoLocksHere) {
                return false;
            }
        }
    }

    private boolean claim() throws IOException {
        try {
            claim = Claim.take(claimOf(path), Claim.Host.THIS);
        } finally {
            if (claim == null) {
                close();
            }
        }
        return claim != null;
    }

    private static Path claimOf(Path lockFile) {
        return lockFile.resolveSibling(lockFile.getFileName() + ".host");
    }

    @Override
    public void requireHeld() {
        requireNonNull(claim).requireHeld();
    }

    @Override
    public void close() {
        synchronized (HELD) {
            try (channel) {
                if (claim != null) {
                    claim.close();
                    Files.deleteIfExists(path);
                }
            } catch (IOException e) {
                throw NioStorage.failure("unlock", path, e);
            } finally {
                HELD.remove(path);
            }
        }
    }

    private static Path realPath(Path file) throws IOException {
        return Staging.parentOf(file).toRealPath().resolve(file.getFileName());
    }

    private static @Nullable Object identity(Path path) throws IOException {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(), path);
        } catch (NoSuchFileException e) {
            return null;
        }
    }
}
