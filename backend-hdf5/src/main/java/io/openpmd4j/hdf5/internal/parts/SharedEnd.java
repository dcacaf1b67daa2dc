package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.text.Messages;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The first address of a file that no process has reserved. It is the name of the one file in a directory, and a process
 * advances it by renaming that file: of several that try at once, only one finds the old name. So it needs no lock, which
 * many parallel file systems lack, and a process may die at any moment. Thread-safe.
 *
 * <p>The name is {@code free.<address>}, or {@code held.<address>} while the publisher writes an unknown number of bytes.
 */
public final class SharedEnd {
    private static final String NAME = "end";
    private static final String FREE = "free.";
    private static final String HELD = "held.";

    /** A rename that fails this often with nobody else moving the end has a cause of its own. */
    private static final int MAX_FAILURES = 3;

    private final FormatContext context;
    private final Path directory;
    private String held = "";

    /** Refers to the end that is kept in {@code parent}. */
    public SharedEnd(FormatContext context, Path parent) {
        this.context = context;
        directory = parent.resolve(NAME);
    }

    public void create(long address) {
        context.output().createDirectory(directory);
        context.output().create(directory.resolve(FREE + address)).close();
    }

    /** Reserves a range; a large one is aligned. */
    long reserve(long bytes) {
        return RawArray.alignedStart(
                advance(end -> {
                    long next = RawArray.alignedStart(end, bytes) + bytes;
                    if (next < 0) {
                        throw new UnsupportedFeatureException(
                                "the datasets come to over 2^63 bytes, which no file can hold");
                    }
                    return FREE + next;
                }),
                bytes);
    }

    /** Returns the end, and keeps all others from reserving until {@link #release}. Only the publisher calls it. */
    public synchronized long hold() {
        long end = advance(address -> HELD + address);
        held = HELD + end;
        return end;
    }

    public synchronized void release(long end) {
        context.output().rename(directory.resolve(held), directory.resolve(FREE + end));
    }

    /** As {@link #hold}, in place of a publisher that has died. Returns 0 if that had shared no file. */
    long takeOver() {
        List<String> names = context.storage().kind(directory) == Kind.DIRECTORY
                ? context.storage().list(directory)
                : List.of();
        for (String name : names) {
            if (name.startsWith(HELD)) {
                return addressIn(name);
            }
        }
        return names.isEmpty() ? 0 : hold();
    }

    /** Deletes the end, and the directory that it was kept in if that has nothing else. */
    public void delete() {
        context.output().deleteTree(directory);
        try {
            context.output().delete(Staging.parentOf(directory));
        } catch (StorageException stillInUse) {
            // Whoever leaves it last removes it.
        }
    }

    /** Gives the file the name that follows from the end, and returns the end that it had. */
    private long advance(LongFunction<String> nextName) {
        Backoff wait = new Backoff(Duration.ofNanos(100_000));
        long failedAt = -1;
        int failures = 0;
        while (true) {
            long end = freeEnd();
            if (end >= 0) {
                try {
                    context.output().rename(directory.resolve(FREE + end), directory.resolve(nextName.apply(end)));
                    return end;
                } catch (StorageException e) {
                    failures = end == failedAt ? failures + 1 : 1;
                    failedAt = end;
                    if (failures == MAX_FAILURES) {
                        throw e;
                    }
                }
            }
            if (!wait.pause(context.options().rankTimeout())) {
                throw gaveUp();
            }
        }
    }

    /** Returns -1 while the end is held. A listing that a rename has crossed may show two names, or none. */
    private long freeEnd() {
        long end = -1;
        for (String name : context.storage().list(directory)) {
            if (name.startsWith(FREE)) {
                end = Math.max(end, addressIn(name));
            }
        }
        return end;
    }

    private long addressIn(String name) {
        try {
            return Long.parseLong(name.substring(name.indexOf('.') + 1));
        } catch (NumberFormatException e) {
            throw new DamagedDataException("no writer gives a file this name")
                    .at(directory.resolve(name).toString());
        }
    }

    private StorageException gaveUp() {
        if (Thread.currentThread().isInterrupted()) {
            return new StorageException("interrupted while waiting for room in the file");
        }
        int ranks = context.options().rank().count();
        return new StorageException(
                "timed out after " + Messages.seconds(context.options().rankTimeout()) + " waiting for "
                        + (ranks > 1 ? "rank 0 of " + ranks : "the driver") + " to finish a write");
    }
}
