package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.Arrays;
import java.util.List;

/** Shows one node of the plain tree, with the problems that have been found so far. */
final class Tree {
    private static final int MAX_ENTRIES = 500;
    private static final int MAX_CHARACTERS = 2000;

    private final Series series;

    Tree(Series series) {
        this.series = series;
    }

    /** The {@code path} starts at the iteration or, with {@code root}, at the root of its file. */
    void node(JsonNode request, Reply reply) {
        Group top = topOf(request);
        String path = request.path("path").asText();
        Node node = path.isEmpty() ? top : top.child(path);

        ObjectNode header = Reply.header();
        ArrayNode attributes = header.putArray("attributes");
        node.attributes().entrySet().stream()
                .limit(MAX_ENTRIES)
                .forEach(attribute -> attributes
                        .addObject()
                        .put("name", attribute.getKey())
                        .put("type", attribute.getValue().describe())
                        .put("value", shortened(attribute.getValue().toString())));
        List<String> names = node instanceof Group group ? group.childNames() : List.of();
        ArrayNode children = header.putArray("children");
        names.stream().limit(MAX_ENTRIES).forEach(children::add);
        header.put("more", names.size() - children.size() + node.attributes().size() - attributes.size());
        if (node instanceof Dataset dataset) {
            header.put("dataset", dataset.type() + " " + Arrays.toString(dataset.shape()) + ", " + dataset.layout());
        }
        ArrayNode problems = header.putArray("problems");
        series.problems().stream().limit(MAX_ENTRIES).map(Problem::toString).forEach(problems::add);
        reply.finish(header);
    }

    private Group topOf(JsonNode request) {
        if (!request.has("iteration")) {
            return series.root();
        }
        Iteration iteration = Requests.iteration(series, request.path("iteration"));
        return request.path("root").asBoolean() ? iteration.root() : iteration.group();
    }

    private static String shortened(String text) {
        return text.length() <= MAX_CHARACTERS ? text : text.substring(0, MAX_CHARACTERS) + "…";
    }
}
