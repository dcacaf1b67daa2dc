package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Slices;
import io.openpmd4j.analysis.Summary;
import io.openpmd4j.viewer.internal.http.Reply;

/** One figure of each slice of a beam, such as its emittance. */
final class SlicePicture {
    private static final int USUAL_SLICES = 40;

    private SlicePicture() {}

    static void answer(Particles selected, String along, JsonNode request, ObjectNode header, Reply reply) {
        JsonNode window = request.path("window").path(along);
        double low = window.path(0).asDouble();
        double high = window.path(1).asDouble();
        if (window.isMissingNode()) {
            Summary values = selected.statistics(along);
            low = values.minimum();
            high = values.maximum();
            reply.progress(0.2);
        }
        if (!(low < high)) {
            reply.finish(header.put("note", "These particles have no range of " + along + " to slice."));
            return;
        }
        int count = (int) Requests.within(request.path("bins"), USUAL_SLICES, 1, ParticlePicture.MAX_BINS);
        Particles shown = window.isMissingNode() ? selected : selected.between(along, low, high);
        Slices slices = shown.slices(Bins.of(along, count).between(low, high));

        String figure = request.path("figure").asText();
        Field field = slices.asField(
                slices.names().contains(figure)
                        ? figure
                        : slices.names().stream()
                                .filter(name -> name.startsWith("emittance."))
                                .findFirst()
                                .orElse("count"));
        header.put("name", field.name()).put("unit", field.unit()).put("missed", slices.missed());
        slices.names().forEach(header.putArray("figures")::add);
        selected.assumptions().forEach(header.putArray("notes")::add);
        FieldChoice.describe(slices.axis(), header.putArray("axes").addObject())
                .put("blocks", count)
                .putArray("edges")
                .add(low)
                .add(high);
        reply.finish(header, field.load());
    }
}
