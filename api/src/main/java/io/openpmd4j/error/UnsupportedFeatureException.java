package io.openpmd4j.error;

/** Something valid that this library cannot read, or that a backend and encoding cannot hold. */
public final class UnsupportedFeatureException extends OpenPmdException {
    /** Makes an error with a one-line reason and no place. */
    public UnsupportedFeatureException(String message) {
        super(message, null);
    }

    /** Makes an error with a one-line reason and its cause. */
    public UnsupportedFeatureException(String message, Throwable cause) {
        super(message, cause);
    }

    @Override
    public UnsupportedFeatureException at(String place) {
        return (UnsupportedFeatureException) copyAt(place);
    }
}
