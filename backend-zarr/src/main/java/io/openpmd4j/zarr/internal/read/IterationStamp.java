package io.openpmd4j.zarr.internal.read;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The status of an iteration's document when it was first read. Files are opened by name at each read, so only this
 * tells whether a restart has put another iteration under those names since.
 */
record IterationStamp(ReadableStorage storage, Path document, long fingerprint) {
    /** Returns null if the directory has no document. */
    static @Nullable IterationStamp of(ReadableStorage storage, Path directory, int zarrFormat) {
        Path document = directory.resolve(zarrFormat == 3 ? NodeDocument.V3 : NodeDocument.V2_GROUP);
        FileStatus status = storage.fileStatus(document);
        return status.kind() == FileStatus.Kind.FILE
                ? new IterationStamp(storage, document, status.fingerprint())
                : null;
    }

    /** Runs a read, and lets neither its result nor its error stand if the iteration is another by then. */
    static <T extends @Nullable Object> T checked(@Nullable IterationStamp stamp, Supplier<T> read) {
        T result;
        try {
            result = read.get();
        } catch (OpenPmdException e) {
            throw stamp == null || stamp.isCurrent() ? e : Identities.rewritten();
        }
        if (stamp != null && !stamp.isCurrent()) {
            throw Identities.rewritten();
        }
        return result;
    }

    /** Has a remote storage look at the document again. That takes a request, so it follows loads only. */
    void lookAgain() {
        if (storage.isRemote() && storage.currentStatus(document).fingerprint() != fingerprint) {
            throw Identities.rewritten();
        }
    }

    private boolean isCurrent() {
        return storage.fileStatus(document).fingerprint() == fingerprint;
    }
}
