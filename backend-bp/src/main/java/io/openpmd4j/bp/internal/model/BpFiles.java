package io.openpmd4j.bp.internal.model;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;

/** The files of a BP4 or BP5 directory, besides the {@linkplain IndexHeader index}. */
public final class BpFiles {
    public static final String METADATA = "md.0";

    private BpFiles() {}

    public static Path data(Path directory, int number) {
        return directory.resolve("data." + number);
    }

    /** Opens a file of a container, whose absence is damage. */
    public static ReadableFile openRequired(ReadableStorage storage, Path path) {
        try {
            return storage.openToRead(path);
        } catch (StorageException e) {
            throw storage.kind(path) == Kind.ABSENT
                    ? new DamagedDataException(path.getFileName() + " is missing", e)
                    : e;
        }
    }
}
