package io.openpmd4j.viewer.internal.http;

import com.fasterxml.jackson.databind.JsonNode;

/** One kind of question that the page asks. */
public interface Query {
    void answer(JsonNode request, Reply reply);
}
