package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.List;

/** Says when the iterations are, and what one holds. */
final class Contents {
    private static final int TIMES_AT_ONCE = 128;

    private final Series series;

    Contents(Series series) {
        this.series = series;
    }

    /** Streams the times of the iterations from the position {@code from} on. */
    void times(JsonNode request, Reply reply) {
        List<Iteration> all = series.iterations();
        int from = (int) Requests.within(request.path("from"), 0, 0, all.size());
        for (int first = from; first < all.size(); first += TIMES_AT_ONCE) {
            ObjectNode header = Reply.header();
            ArrayNode times = header.putArray("times");
            for (Iteration iteration : all.subList(first, Math.min(all.size(), first + TIMES_AT_ONCE))) {
                try {
                    times.add(when(iteration));
                } catch (OpenPmdException shownWhenItIsVisited) {
                    times.addObject().put("index", indexOf(iteration));
                }
            }
            reply.send(header);
        }
        reply.finish(Reply.header());
    }

    void iteration(JsonNode request, Reply reply) {
        Iteration iteration = Requests.iteration(series, request.path("iteration"));
        ObjectNode header = when(iteration);
        Timeline.assumptionOfTime(iteration).ifPresent(text -> header.put("assumption", text));
        ArrayNode meshes = header.putArray("meshes");
        for (Mesh mesh : iteration.meshes()) {
            ObjectNode entry = meshes.addObject().put("name", mesh.name());
            ArrayNode components = entry.putArray("components");
            try {
                entry.put(
                        "constant",
                        mesh.components().stream()
                                .allMatch(each -> each.constant().isPresent()));
                FieldChoice.componentsOf(mesh).forEach(components::add);
            } catch (OpenPmdException shownWhenItIsDrawn) {
                components.add(Mesh.SCALAR);
            }
        }
        ArrayNode species = header.putArray("species");
        iteration.species().forEach(each -> species.add(each.name()));
        reply.finish(header);
    }

    private static ObjectNode when(Iteration iteration) {
        ObjectNode when = Reply.header().put("index", indexOf(iteration)).put("seconds", Timeline.seconds(iteration));
        Timeline.nameOf(iteration).ifPresent(name -> when.put("name", name));
        return when;
    }

    static String indexOf(Iteration iteration) {
        return Long.toUnsignedString(iteration.index());
    }
}
