package io.openpmd4j.error;

import java.io.Serializable;

/**
 * Something that is wrong with a series, or that a job could not do.
 *
 * @param severity how much it matters
 * @param path the file or the object concerned
 * @param message what was found
 */
public record Problem(Severity severity, String path, String message) implements Serializable {
    /** How much a problem matters. */
    public enum Severity {
        /** The data is whole and usable, but departs from the standard or from its advice. */
        WARNING,
        /** Something is damaged, invalid, different or left out. */
        ERROR
    }

    /** Returns a problem that costs no data. */
    public static Problem warning(String path, String message) {
        return new Problem(Severity.WARNING, path, message);
    }

    /** Returns a problem of something damaged, invalid, different or left out. */
    public static Problem error(String path, String message) {
        return new Problem(Severity.ERROR, path, message);
    }

    @Override
    public String toString() {
        return (severity == Severity.ERROR ? "error: " : "warning: ") + path + ": " + message;
    }
}
