package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.viewer.internal.http.Reply;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Says which iterations there are, when they are, and what one holds. */
final class Contents {
    private static final int TIMES_AT_ONCE = 128;
    private static final int COLOUR_LEVELS = 256;

    private final Follower follower;
    private final Series series;
    private final String options;
    private volatile int restarts;

    Contents(Follower follower, String options) {
        this.options = options;
        this.follower = follower;
        series = follower.series();
        follower.onRollback(first -> countRestart());
    }

    /** With {@code follow} it first looks for new iterations. Otherwise it also gives what the page needs to start. */
    void series(JsonNode request, Reply reply) {
        ObjectNode header = Reply.header();
        if (request.path("follow").asBoolean()) {
            catchUp();
        } else {
            (series.iterations().size() > 1 ? series.lastWholeIteration() : Optional.<Iteration>empty())
                    .or(series::lastIteration)
                    .ifPresent(last -> header.put("start", indexOf(last)));
            addColourMaps(header.putObject("colourMaps"));
        }
        boolean local = series.path().getFileSystem().equals(FileSystems.getDefault());
        // The page's commands are pasted into another terminal, since the viewer occupies its own.
        String path = (local ? series.path().toAbsolutePath() : series.path()).toString();
        ArrayNode arguments = header.putArray("arguments").add(path);
        if (!options.isBlank()) {
            arguments
                    .add("--options")
                    .add(
                            options.startsWith("@")
                                    ? "@" + Path.of(options.substring(1)).toAbsolutePath()
                                    : options);
        }
        header.put("path", path)
                .put("local", local)
                .put("backend", series.backend())
                .put("restarts", restarts);
        ArrayNode indices = header.putArray("iterations");
        series.iterations().forEach(iteration -> indices.add(indexOf(iteration)));
        reply.finish(header);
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

    /** Those of {@code openpmd plot}, as RGB: evenly spaced levels, and last the colour of a missing value. */
    private static void addColourMaps(ObjectNode maps) {
        for (ColorMap map : ColorMap.values()) {
            ArrayNode colours = maps.putArray(map.name().toLowerCase(Locale.ROOT));
            for (int level = 0; level < COLOUR_LEVELS; level++) {
                colours.add(map.at((level + 0.5) / COLOUR_LEVELS));
            }
            colours.add(map.at(Double.NaN));
        }
    }

    private synchronized void catchUp() {
        follower.resume().forEach(iteration -> {});
    }

    private synchronized void countRestart() {
        restarts++;
    }

    private static ObjectNode when(Iteration iteration) {
        ObjectNode when = Reply.header().put("index", indexOf(iteration)).put("seconds", Timeline.seconds(iteration));
        Timeline.nameOf(iteration).ifPresent(name -> when.put("name", name));
        return when;
    }

    private static String indexOf(Iteration iteration) {
        return Long.toUnsignedString(iteration.index());
    }
}
