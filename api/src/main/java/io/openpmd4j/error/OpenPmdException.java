package io.openpmd4j.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parent of every error of this library. Its message is one line: the {@link #place}, the {@link #reason} and, after
 * a failed flush, which iterations are safe. Programs should use those fields, and leave the message to people.
 */
public abstract sealed class OpenPmdException extends RuntimeException implements Cloneable
        permits MisuseException, DamagedDataException, UnsupportedFeatureException, StorageException {
    /** Where it happened; empty if unknown. */
    private String place = "";

    /** What went wrong. */
    private String reason;

    /** Set if the error has ended writing. */
    private @Nullable FlushFailure flushFailure;

    OpenPmdException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
        this.reason = String.valueOf(reason);
    }

    /** Returns where it happened, such as {@code run.h5, iteration 5, meshes/E}; empty if it concerns no series or file. */
    public final String place() {
        return place;
    }

    /** Returns what was found and what was expected, without the place. */
    public final String reason() {
        return reason;
    }

    /** Returns which iterations the series has, if this error has ended writing to it. */
    public final Optional<FlushFailure> flushFailure() {
        return Optional.ofNullable(flushFailure);
    }

    @Override
    public String getMessage() {
        return (place.isEmpty() ? "" : place + ": ") + reason + (flushFailure == null ? "" : "; " + flushFailure);
    }

    /**
     * Returns a copy of this error that has a place. If it lies in that place already, nothing changes. Any other place
     * that it had, such as one chunk of a dataset, becomes the start of the reason.
     */
    public abstract OpenPmdException at(String place);

    /** Returns a copy of this error that has ended writing, and left these iterations. */
    public final OpenPmdException after(FlushFailure failure) {
        OpenPmdException copy = copy();
        copy.flushFailure = failure;
        return copy;
    }

    final OpenPmdException copyAt(String outer) {
        OpenPmdException copy = copy();
        if (!place.equals(outer) && !place.startsWith(outer + ", ") && !place.startsWith(outer + "/")) {
            boolean narrower = place.isEmpty() || outer.startsWith(place + ", ") || outer.startsWith(place + "/");
            copy.reason = narrower ? reason : place + ": " + reason;
            copy.place = outer;
        }
        return copy;
    }

    private OpenPmdException copy() {
        try {
            return (OpenPmdException) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
