package io.openpmd4j.error;

/** A call that cannot be right: a bad name, type or box, a lookup of something absent, a closed series. */
public final class MisuseException extends OpenPmdException {
    /** Makes an error with a one-line reason and no place. */
    public MisuseException(String message) {
        super(message, null);
    }

    /** Makes an error with a one-line reason and its cause. */
    public MisuseException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public MisuseException at(String place) {
        return (MisuseException) copyAt(place);
    }
}
