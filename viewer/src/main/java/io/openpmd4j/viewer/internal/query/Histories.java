package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.Problem;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Gives a {@code group} of figures through all iterations, or the value of a mesh at a {@code point}. The first array has
 * the times, and each further one a figure.
 */
final class Histories {
    private static final int MAX_NOTES = 20;

    private final Series series;
    private final Listing listing;
    private final Selections selections;
    private Measured last = new Measured(Reply.header());

    Histories(Series series, Listing listing, Selections selections) {
        this.listing = listing;
        this.series = series;
        this.selections = selections;
    }

    /** What one question has found. A running series is asked again at each new iteration, and only that is read. */
    private static final class Measured {
        final JsonNode question;
        final Map<Long, List<Figure>> figures = new ConcurrentHashMap<>();
        final Set<String> notes = new ConcurrentSkipListSet<>();

        /** Where the zoomed window starts. There are several if it moves with its grid. */
        final Set<List<Double>> corners = ConcurrentHashMap.newKeySet();

        Measured(JsonNode question) {
            this.question = question;
        }

        List<Figure> in(Iteration iteration, Supplier<List<Figure>> measure) {
            List<Figure> found = figures.get(iteration.index());
            if (found == null) {
                found = measure.get();
                figures.put(iteration.index(), found);
            }
            return found;
        }
    }

    void answer(JsonNode request, Reply reply) {
        Measured measured = measuredFor(request);
        Timeline timeline = Timeline.of(series).only(listing::reaches).inParallel();
        double iterations = timeline.iterations().size();
        AtomicInteger done = new AtomicInteger();
        History history;
        if (request.has("species")) {
            UnaryOperator<Particles> filter = selections.filter(request);
            history = timeline.ofSpecies(request.path("species").asText(), all -> {
                reply.progress(done.getAndIncrement() / iterations);
                return measured.in(all.species().iteration(), () -> {
                    List<Figure> figures = filter.apply(all).statistics().figures();
                    measured.notes.addAll(all.assumptions());
                    return figures;
                });
            });
        } else {
            history = timeline.ofMesh(request.path("mesh").asText(), mesh -> {
                reply.progress(done.getAndIncrement() / iterations);
                return measured.in(mesh.iteration(), () -> measure(mesh, request, measured));
            });
        }
        send(history, measured, reply);
    }

    private synchronized Measured measuredFor(JsonNode request) {
        ObjectNode question = Reply.header();
        request.properties().forEach(each -> question.set(each.getKey(), each.getValue()));
        question.remove(List.of("lane", "turn", "count"));
        last = last.question.equals(question) ? last : new Measured(question);
        return last;
    }

    private static List<Figure> measure(Mesh mesh, JsonNode request, Measured measured) {
        if (!FieldChoice.componentsOf(mesh).contains(request.path("component").asText())) {
            return List.of();
        }
        FieldChoice choice = new FieldChoice(mesh, request);
        measured.notes.addAll(choice.notes());
        if (request.has("point")) {
            Map<String, Double> point = new HashMap<>();
            request.path("point")
                    .properties()
                    .forEach(each -> point.put(each.getKey(), each.getValue().asDouble()));
            Field field = choice.unsliced();
            return List.of(new Figure(field.name(), field.valueAt(point), field.unit()));
        }
        if (request.hasNonNull("window")) {
            measured.corners.add(choice.shown().axes().stream()
                    .filter(axis ->
                            axis.length() < choice.plane().axis(axis.label()).length())
                    .map(axis -> axis.coordinate(0))
                    .toList());
        }
        return Figures.measure(request.path("group").asText(), choice, measured.notes::add);
    }

    private static void send(History history, Measured measured, Reply reply) {
        if (history.names().isEmpty()) {
            reply.finishWithNote("No iteration has this component.");
            return;
        }
        ObjectNode header = Reply.header().put("moves", measured.corners.size() > 1);
        ArrayNode indices = header.putArray("iterations");
        for (long index : history.iterations()) {
            indices.add(Long.toUnsignedString(index));
        }
        List<double[]> arrays = new ArrayList<>(List.of(history.times()));
        ArrayNode figures = header.putArray("figures");
        for (String name : history.names()) {
            figures.addObject().put("label", name).put("unit", history.unit(name));
            arrays.add(history.values(name));
        }
        Stream<String> problems = history.problems().stream()
                .map(problem -> problem.severity() == Problem.Severity.ERROR ? problem.toString() : problem.message());
        Stream.concat(problems, measured.notes.stream())
                .distinct()
                .limit(MAX_NOTES)
                .forEach(header.putArray("notes")::add);
        reply.finish(header, arrays.toArray(double[][]::new));
    }
}
