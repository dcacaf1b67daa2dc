package io.openpmd4j.error;

/** A failure of the file system: a missing file, a full disk, a series that another writer holds. */
public final class StorageException extends OpenPmdException {
    /** Makes an error with a one-line reason and no place. */
    public StorageException(String message) {
        super(message, null);
    }

    /** Makes an error with a one-line reason and its cause. */
    public StorageException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public StorageException at(String place) {
        return (StorageException) copyAt(place);
    }
}
