package io.openpmd4j.error;

import org.jspecify.annotations.Nullable;

/** The parent of every error of this library. The message is one line: where, what was found, what was expected. */
public abstract sealed class OpenPmdException extends RuntimeException
        permits MisuseException, DamagedDataException, UnsupportedFeatureException, StorageException {
    OpenPmdException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** Returns an error of the same type whose message starts with {@code place}, such as a file or a path. */
    public abstract OpenPmdException at(String place);

    String messageAt(String place) {
        return getMessage().startsWith(place + ": ") ? getMessage() : place + ": " + getMessage();
    }
}
