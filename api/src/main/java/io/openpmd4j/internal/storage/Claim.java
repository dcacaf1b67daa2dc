package io.openpmd4j.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.memory.LruCache;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file by which a writer tells other hosts that it is alive. Some file systems grant a lock on each host, such as Lustre
 * with {@code localflock}. The file is created exclusively, and its time changes with each heartbeat. Others watch for that
 * change, so the hosts' clocks need not agree.
 *
 * <pre>four lines: the host and its boot, the process, this file's path there, a random number</pre>
 */
final class Claim implements AutoCloseable {
    private static final int MAX_BYTES = 8192;

    /** Clocks are taken to differ by less than this. An older claim is dead without being watched. */
    private static final long CERTAINLY_DEAD_MILLIS = 120_000;

    private static final Timer HEARTBEATS = new Timer("openpmd4j-heartbeat", true);

    private final Path file;
    private final Host host;
    private final String content;
    private final TimerTask heartbeat = new TimerTask() {
        @Override
        public void run() {
            beat();
        }
    };
    private volatile long beatenAt = System.nanoTime();
    private volatile boolean lost;
    private boolean closed;

    /** @param silence how long a claim stays alive without a heartbeat; there are ten in that time */
    record Host(String name, long process, Duration silence) {
        static final Host THIS = new Host(hostName(), processId(), Duration.ofSeconds(10));
    }

    /** A claim as someone else has seen it, and since when. */
    private record Sighting(String content, long modified, long since) {
        /** By path, for followers, which ask again and again. */
        static final LruCache<Path, Sighting> LATEST = new LruCache<>(1 << 20);

        boolean isSame(@Nullable Sighting other) {
            return other != null && modified == other.modified && content.equals(other.content);
        }
    }

    private Claim(Path file, Host host, String content) {
        this.file = file;
        this.host = host;
        this.content = content;
    }

    /** Claims a series, after waiting out a dead writer. Returns null if one is alive. */
    static @Nullable Claim take(Path file, Host host) throws IOException {
        if (!create(file)) {
            Sighting first = look(file);
            Backoff wait = new Backoff(Duration.ofMillis(10));
            for (Sighting now = first; now != null && mayBeAlive(now, file, host); now = look(file)) {
                if (!now.isSame(first) || Thread.currentThread().isInterrupted()) {
                    return null;
                }
                if (!wait.pause(host.silence) && !Thread.currentThread().isInterrupted()) {
                    break;
                }
            }
            // If two get here at once, the heartbeat of one finds the other's claim, and stops that writer.
            Files.deleteIfExists(file);
            if (!create(file)) {
                return null;
            }
        }
        String content = host.name + "\n" + host.process + "\n" + file + "\n" + System.nanoTime() + "\n";
        try {
            Files.writeString(file, content, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
        } catch (IOException diskIsFull) {
            // Making room takes a writer, and the heartbeat alone tells that it lives.
            content = "";
        }
        Claim claim = new Claim(file, host, content);
        long period = host.silence.toMillis() / 10;
        HEARTBEATS.schedule(claim.heartbeat, period, period);
        return claim;
    }

    /** Returns whether a claim's writer has given a sign of life recently, or may have. */
    static boolean isAlive(Path file, Host host) throws IOException {
        Sighting now = look(file);
        if (now == null || !mayBeAlive(now, file, host)) {
            return false;
        }
        Sighting before = Sighting.LATEST.get(file);
        if (before != null && now.isSame(before)) {
            return now.since - before.since < host.silence.toNanos();
        }
        Sighting.LATEST.put(file, now, 512);
        return true;
    }

    /** Throws if another writer has taken over, as it may while this process is stopped. */
    void requireHeld() {
        if (System.nanoTime() - beatenAt > host.silence.toNanos() / 2) {
            beat();
        }
        if (lost) {
            throw new StorageException("another writer has taken over the series, since this one gave no sign of life");
        }
    }

    @Override
    public synchronized void close() throws IOException {
        heartbeat.cancel();
        beat();
        closed = true;
        if (!lost) {
            Files.deleteIfExists(file);
        }
    }

    private synchronized void beat() {
        if (closed || lost) {
            return;
        }
        try {
            Sighting now = look(file);
            // One that is gone was deleted by hand, unless a successor had the time to come and go.
            lost = now == null ? System.nanoTime() - beatenAt > host.silence.toNanos() : !now.content.equals(content);
            if (now != null && !lost) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis()));
            }
            beatenAt = System.nanoTime();
        } catch (IOException tryAgainAtTheNextBeat) {
            // The writer's own I/O reports a file system that has failed.
        }
    }

    private static boolean create(Path file) throws IOException {
        try {
            Files.createFile(file);
            return true;
        } catch (FileAlreadyExistsException claimed) {
            return false;
        }
    }

    private static @Nullable Sighting look(Path file) throws IOException {
        try {
            if (!Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .isRegularFile()) {
                return new Sighting("", 0, 0);
            }
            // NFS shows the current time only once the file has been opened.
            try (InputStream in = Files.newInputStream(file)) {
                return new Sighting(
                        new String(in.readNBytes(MAX_BYTES), UTF_8),
                        Files.getLastModifiedTime(file).toMillis(),
                        System.nanoTime());
            }
        } catch (NoSuchFileException released) {
            return null;
        }
    }

    /** On its own host a claim is dead at once if its process is, or if it came here with a copy of the directory. */
    private static boolean mayBeAlive(Sighting claim, Path file, Host host) {
        if (System.currentTimeMillis() - claim.modified > CERTAINLY_DEAD_MILLIS) {
            return false;
        }
        String[] lines = claim.content.split("\n", -1);
        if (lines.length < 4 || !lines[0].equals(host.name) || !lines[1].matches("\\d{1,18}")) {
            return true;
        }
        long process = Long.parseLong(lines[1]);
        return lines[2].equals(file.toString())
                && process != host.process
                && ProcessHandle.of(process).isPresent()
                && !systemFile("/proc/" + process + "/stat").contains(") Z ");
    }

    private static String hostName() {
        String name = systemFile("/proc/sys/kernel/hostname");
        try {
            return name.isEmpty()
                    ? InetAddress.getLocalHost().getHostName()
                    : name + " " + systemFile("/proc/sys/kernel/random/boot_id");
        } catch (UnknownHostException e) {
            return UUID.randomUUID().toString();
        }
    }

    /** {@link ProcessHandle} takes a fresh JVM longer than writing a small series. */
    private static long processId() {
        String status = systemFile("/proc/self/stat");
        return status.isEmpty()
                ? ProcessHandle.current().pid()
                : Long.parseLong(status.substring(0, status.indexOf(' ')));
    }

    /** Returns nothing on a system that lacks the file. */
    private static String systemFile(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readNBytes(MAX_BYTES), UTF_8).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }
}
