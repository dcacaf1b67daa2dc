package io.openpmd4j.error;

/** Input that is truncated, corrupt or of another format. */
public final class DamagedDataException extends OpenPmdException {
    /** Makes an error with a one-line reason and no place. */
    public DamagedDataException(String message) {
        super(message, null);
    }

    /** Makes an error with a one-line reason and its cause. */
    public DamagedDataException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public DamagedDataException at(String place) {
        return (DamagedDataException) copyAt(place);
    }
}
