package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;

/** Reads the values that several queries have. They come from the page's address, which people can edit. */
final class Requests {
    private Requests() {}

    /** Indices travel as text, since JavaScript's numbers do not hold 64 bits. */
    static Iteration iteration(Series series, JsonNode index) {
        try {
            return series.iteration(Long.parseUnsignedLong(index.asText()));
        } catch (NumberFormatException e) {
            throw new MisuseException("'" + index.asText() + "' is no index of an iteration", e);
        }
    }

    static long within(JsonNode number, long fallback, long least, long most) {
        return Math.max(least, Math.min(most, number.asLong(fallback)));
    }

    static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(each -> texts.add(each.asText()));
        return texts.stream().distinct().toList();
    }
}
