package io.openpmd4j.internal.format;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.function.Predicate;

/** Notices that a file which is being read was replaced, or written over. Thread-safe. */
public final class FileWatch {
    private final ReadableStorage storage;
    private final Path file;
    private final FileStatus opened;
    private volatile long accepted;

    /** Call it before the file is opened, so that no change falls between the two. */
    public FileWatch(ReadableStorage storage, Path file) {
        this.storage = storage;
        this.file = file;
        opened = storage.changesInPlace() ? storage.status(file) : FileStatus.ABSENT;
        accepted = opened.fingerprint();
    }

    public FileStatus opened() {
        return opened;
    }

    public boolean hasChanged() {
        return opened.kind() != FileStatus.Kind.ABSENT && storage.status(file).fingerprint() != opened.fingerprint();
    }

    /**
     * Returns whether the path now leads to another file, or to none. If the same file has changed, it is an error unless
     * {@code onlyGrew} accepts it.
     */
    public boolean isReplaced(Predicate<FileStatus> onlyGrew) {
        if (opened.kind() == FileStatus.Kind.ABSENT) {
            return false;
        }
        FileStatus now = storage.status(file);
        if (now.kind() == FileStatus.Kind.ABSENT || now.key() != opened.key()) {
            return true;
        }
        if (now.fingerprint() != accepted) {
            boolean intact;
            try {
                intact = onlyGrew.test(now);
            } catch (DamagedDataException | UnsupportedFeatureException otherBytes) {
                intact = false;
            }
            if (!intact) {
                throw Identities.rewritten();
            }
            accepted = now.fingerprint();
        }
        return false;
    }
}
