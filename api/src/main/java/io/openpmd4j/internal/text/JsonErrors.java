package io.openpmd4j.internal.text;

import com.fasterxml.jackson.core.JsonProcessingException;

/** The errors of Jackson, in words for the author of the text. */
public final class JsonErrors {
    private JsonErrors() {}

    /** Returns what is wrong, without the position and without the names of Jackson's own classes and features. */
    public static String reason(JsonProcessingException error) {
        return error.getOriginalMessage()
                .replaceAll(", from `[^`]*`", "")
                .split("\\R| \\((?:start marker|for |bound as|not recognized)|: enable", 2)[0]
                .replaceAll("\\p{Cntrl}", "?");
    }
}
