package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Turns the ranges of a request's {@code selection} into a filter. With {@code tracked}, they are applied in that
 * iteration, and the filter keeps the ids that they gave.
 */
final class Selections {
    private static final int MAX_TRACKED = 1_000_000;

    private final Series series;
    private String idsOf = "";
    private long[] ids = {};

    Selections(Series series) {
        this.series = series;
    }

    void picture(ParticleSpecies species, JsonNode request, Reply reply) {
        ParticlePicture.answer(species, filter(request), request, reply);
    }

    void figures(ParticleSpecies species, JsonNode request, Reply reply) {
        Figures.ofSpecies(filter(request).apply(Particles.of(species)), reply);
    }

    UnaryOperator<Particles> filter(JsonNode request) {
        JsonNode selection = request.path("selection");
        if (!selection.hasNonNull("tracked")) {
            return all -> inRanges(all, selection);
        }
        long[] tracked = idsOf(request);
        return all -> all.withIds(tracked);
    }

    /** Every picture of every iteration asks for the same ids, so the last are kept. */
    private synchronized long[] idsOf(JsonNode request) {
        JsonNode selection = request.path("selection");
        String key = request.path("species") + " " + selection + " " + request.path("restarts");
        if (!key.equals(idsOf)) {
            ParticleSpecies species = Requests.iteration(series, selection.path("tracked"))
                    .species(request.path("species").asText());
            Particles chosen = inRanges(Particles.of(species), selection);
            long count = chosen.count();
            if (count > MAX_TRACKED) {
                throw new MisuseException(
                        "at most " + MAX_TRACKED + " particles can be tracked, and " + count + " are selected");
            }
            ids = chosen.ids();
            idsOf = key;
        }
        return ids;
    }

    private static Particles inRanges(Particles all, JsonNode selection) {
        Particles kept = all;
        for (Map.Entry<String, JsonNode> range : selection.path("ranges").properties()) {
            kept = kept.between(
                    range.getKey(),
                    range.getValue().path(0).asDouble(),
                    range.getValue().path(1).asDouble());
        }
        return kept;
    }
}
