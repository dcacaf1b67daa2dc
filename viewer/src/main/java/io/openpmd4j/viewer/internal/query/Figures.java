package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.Problem;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** The figures of {@code openpmd stats}, for one iteration or against time. */
final class Figures {
    private static final int MAX_NOTES = 20;

    private final Series series;
    private final Selections selections;

    Figures(Series series, Selections selections) {
        this.series = series;
        this.selections = selections;
    }

    void ofMesh(Mesh mesh, JsonNode request, Reply reply) {
        reply.finish(table(new FieldChoice(mesh, request).shown().figures(), List.of()));
    }

    void ofSpecies(ParticleSpecies species, JsonNode request, Reply reply) {
        BeamStatistics statistics =
                selections.filter(request).apply(Particles.of(species)).statistics();
        reply.finish(table(statistics.figures(), statistics.omissions()));
    }

    /** Gives one {@code figure} of a mesh or a species, or the value of a mesh at a {@code point}. */
    void history(JsonNode request, Reply reply) {
        Timeline timeline = Timeline.of(series).inParallel();
        double iterations = series.iterations().size();
        AtomicInteger done = new AtomicInteger();
        History history;
        if (request.has("species")) {
            UnaryOperator<Particles> filter = selections.filter(request);
            history = timeline.ofSpecies(request.path("species").asText(), all -> {
                reply.progress(done.getAndIncrement() / iterations);
                return filter.apply(all).statistics().figures();
            });
        } else {
            history = timeline.ofMesh(request.path("mesh").asText(), mesh -> {
                reply.progress(done.getAndIncrement() / iterations);
                FieldChoice choice = new FieldChoice(mesh, request);
                return request.has("point")
                        ? List.of(valueAt(choice.whole, request.path("point")))
                        : choice.shown().figures();
            });
        }

        String name = request.has("point")
                ? history.names().get(0)
                : request.path("figure").asText();
        ObjectNode header = Reply.header().put("name", name).put("unit", history.unit(name));
        header.putObject("along").put("label", "time").put("unit", "s");
        ArrayNode indices = header.putArray("iterations");
        for (long index : history.iterations()) {
            indices.add(Long.toUnsignedString(index));
        }
        ArrayNode notes = header.putArray("notes");
        history.problems().stream().limit(MAX_NOTES).map(Problem::toString).forEach(notes::add);
        reply.finish(header, history.times(), history.values(name));
    }

    private static Figure valueAt(Field field, JsonNode point) {
        Map<String, Double> coordinates = new HashMap<>();
        point.properties()
                .forEach(each -> coordinates.put(each.getKey(), each.getValue().asDouble()));
        return new Figure(field.name(), field.valueAt(coordinates), field.unit());
    }

    private static ObjectNode table(List<Figure> figures, List<String> omissions) {
        ObjectNode header = Reply.header();
        ArrayNode rows = header.putArray("figures");
        figures.forEach(figure -> rows.addObject()
                .put("name", figure.name())
                .put("value", figure.value())
                .put("unit", figure.unit()));
        ArrayNode notes = header.putArray("notes");
        omissions.forEach(notes::add);
        return header;
    }
}
