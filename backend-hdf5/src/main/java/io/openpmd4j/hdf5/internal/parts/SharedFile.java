package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file that the parts of one iteration go to, opened for one batch or one assembly step. Closing it each time shows
 * the values to other machines. Thread-safe.
 *
 * <p>If the series is one file, a note in the shared directory names it. Otherwise the first writer starts a file in the
 * iteration's directory, and the publisher takes that over.
 */
public final class SharedFile implements AutoCloseable {
    private static final String NOTE = "series";
    private static final String OWN_FILE = "values";

    private final FormatContext context;
    private final Path iteration;
    private final boolean ofOneIteration;
    private final SharedEnd end;
    private final WritableFile file;

    /** @param series the series' one file; null if each iteration has its own */
    SharedFile(FormatContext context, FileRules rules, Path directory, @Nullable Path series, long index) {
        this.context = context;
        iteration = directory.resolve("iteration." + Long.toUnsignedString(index));
        ofOneIteration = series == null;
        if (series == null && context.storage().kind(iteration) == Kind.ABSENT) {
            startFile(rules.superblockBytes());
        }
        end = new SharedEnd(context, series == null ? iteration : Staging.parentOf(directory));
        file = context.output().openToWrite(series == null ? iteration.resolve(OWN_FILE) : series);
        try {
            // Whoever replaces the series deletes the directory first, so the file that is open now is the right one.
            if (context.storage().kind(directory) != Kind.DIRECTORY) {
                throw new StorageException(directory + " is gone; the iteration was published or given up");
            }
        } catch (RuntimeException e) {
            throw Cleanup.after(e, file::close);
        }
    }

    /** Tells the writers that meet in a directory to write to the series' one file. */
    public static void announce(FormatContext context, Path directory, Path series) {
        byte[] name =
                new WireOutput().text(String.valueOf(series.getFileName())).toBytes();
        MessageFile.post(context.output(), directory.resolve(NOTE + ".new"), directory.resolve(NOTE), List.of(name));
    }

    /** Returns the file that was announced in a directory, if any. */
    static @Nullable Path announced(FormatContext context, Path directory) {
        Path note = directory.resolve(NOTE);
        if (context.storage().kind(note) == Kind.ABSENT) {
            return null;
        }
        String name = new WireInput(MessageFile.read(context.output(), note, 0)).path();
        return Staging.parentOf(directory).resolveSibling(name);
    }

    WritableFile file() {
        return file;
    }

    SharedEnd end() {
        return end;
    }

    /** Returns the directory for what the writers of this iteration tell each other. It may not exist yet. */
    Path directory() {
        return iteration;
    }

    /** Returns where the file is if it holds this iteration alone, and has yet to be moved into the series. */
    @Nullable
    Path ownPath() {
        return ofOneIteration ? iteration.resolve(OWN_FILE) : null;
    }

    /** Creates a directory in an existing one, and returns false if another writer has. */
    boolean createDirectory(Path directory) {
        if (context.storage().kind(directory) == Kind.DIRECTORY) {
            return false;
        }
        try {
            context.output().createDirectory(directory);
            return true;
        } catch (StorageException e) {
            if (context.storage().kind(directory) != Kind.DIRECTORY) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public void close() {
        file.close();
    }

    /** The directory appears complete, and only once: a rename does not replace one that has files. */
    private void startFile(long firstAddress) {
        WritableStorage storage = context.output();
        Path draft = iteration.resolveSibling(MessageFile.uniqueName());
        storage.createDirectory(draft);
        storage.create(draft.resolve(OWN_FILE)).close();
        new SharedEnd(context, draft).create(firstAddress);
        try {
            storage.rename(draft, iteration);
        } catch (StorageException e) {
            if (storage.kind(iteration) != Kind.DIRECTORY) {
                throw e;
            }
            storage.deleteTree(draft);
        }
    }
}
