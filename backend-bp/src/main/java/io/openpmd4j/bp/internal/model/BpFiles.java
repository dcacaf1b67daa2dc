package io.openpmd4j.bp.internal.model;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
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

    /** Opens a data file of a container, whose absence is damage. */
    public static ReadableFile openData(ReadableStorage storage, Path path) {
        try {
            return storage.openToRead(path);
        } catch (StorageException e) {
            throw explain(e, storage, path);
        }
    }

    /** The same for its other files. */
    public static ReadableFile openMetadata(ReadableStorage storage, Path path) {
        try {
            return storage.openMetadata(path);
        } catch (StorageException e) {
            throw explain(e, storage, path);
        }
    }

    private static OpenPmdException explain(StorageException failure, ReadableStorage storage, Path path) {
        return storage.kind(path) == Kind.ABSENT
                ? new DamagedDataException(path.getFileName() + " is missing", failure)
                : failure;
    }
}
