package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.viewer.internal.http.Reply;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Says which iterations there are, also while the series is written. */
final class Listing {
    private static final int COLOUR_LEVELS = 256;

    private final Follower follower;
    private final Series series;
    private final String options;
    private final boolean local;
    private boolean askedBefore;
    private volatile List<Iteration> listed = List.of();

    /** How often an iteration that was listed has been dropped or written again. The page then forgets its answers. */
    private int restarts;

    Listing(Follower follower, String options) {
        this.follower = follower;
        this.options = options;
        series = follower.series();
        local = series.path().getFileSystem().equals(FileSystems.getDefault());
        follower.onRollback(this::noteRollback);
    }

    /** With {@code follow} it first looks for new iterations, as it does when the page of a local series is reloaded. */
    synchronized void answer(JsonNode request, Reply reply) {
        boolean follow = request.path("follow").asBoolean();
        if (follow || (askedBefore && local)) {
            follower.resume().forEach(iteration -> {});
        }
        askedBefore = true;
        List<Iteration> all = series.iterations();
        int whole = all.size();
        while (whole > 0 && !all.get(whole - 1).isWhole()) {
            whole--;
        }
        // Another program's file appears long before it is complete.
        int count = all.size();
        while (follow && count > whole && !reaches(all.get(count - 1).index())) {
            count--;
        }
        listed = all.subList(0, count);

        ObjectNode header = describe().put("restarts", restarts);
        ArrayNode indices = header.putArray("iterations");
        listed.forEach(iteration -> indices.add(Contents.indexOf(iteration)));
        if (count > 0) {
            header.put("start", Contents.indexOf(all.get(whole > 0 ? whole - 1 : count - 1)));
        }
        if (!follow) {
            addColourMaps(header.putObject("colourMaps"));
        }
        reply.finish(header);
    }

    /** Returns whether the iterations that the page knows go as far as an index. */
    boolean reaches(long index) {
        List<Iteration> known = listed;
        return !known.isEmpty()
                && Long.compareUnsigned(index, known.get(known.size() - 1).index()) <= 0;
    }

    private synchronized void noteRollback(long first) {
        restarts += reaches(first) ? 1 : 0;
    }

    private ObjectNode describe() {
        // The page's commands are pasted into another terminal, since the viewer occupies its own.
        String path = (local ? series.path().toAbsolutePath() : series.path()).toString();
        ObjectNode header = Reply.header().put("path", path).put("local", local).put("backend", series.backend());
        ArrayNode arguments = header.putArray("arguments").add(path);
        if (!options.isBlank()) {
            arguments
                    .add("--options")
                    .add(
                            options.startsWith("@")
                                    ? "@" + Path.of(options.substring(1)).toAbsolutePath()
                                    : options);
        }
        return header;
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
}
