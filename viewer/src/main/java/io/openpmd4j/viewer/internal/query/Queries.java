package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.viewer.internal.http.Query;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.Map;
import java.util.Optional;

/** The queries by their names. */
public final class Queries {
    private final Series series;

    private interface About<T> {
        void answer(T record, JsonNode request, Reply reply);
    }

    private Queries(Series series) {
        this.series = series;
    }

    public static Map<String, Query> about(Follower follower) {
        Series series = follower.series();
        Queries queries = new Queries(series);
        Contents contents = new Contents(follower);
        Selections selections = new Selections(series);
        Figures figures = new Figures(series, selections);
        return Map.of(
                "series",
                contents::series,
                "times",
                contents::times,
                "iteration",
                contents::iteration,
                "node",
                new Tree(series)::node,
                "field",
                queries.ofMesh(FieldPicture::answer),
                "profile",
                queries.ofMesh(Profile::answer),
                "fieldFigures",
                queries.ofMesh(figures::ofMesh),
                "particles",
                queries.ofSpecies(selections::histogram),
                "particleFigures",
                queries.ofSpecies(figures::ofSpecies),
                "history",
                figures::history);
    }

    private Query ofMesh(About<Mesh> about) {
        return (request, reply) -> {
            Iteration iteration = Requests.iteration(series, request.path("iteration"));
            String name = request.path("mesh").asText();
            answer(about, iteration.findMesh(name), "mesh " + name, request, reply);
        };
    }

    private Query ofSpecies(About<ParticleSpecies> about) {
        return (request, reply) -> {
            Iteration iteration = Requests.iteration(series, request.path("iteration"));
            String name = request.path("species").asText();
            answer(about, iteration.findSpecies(name), "species " + name, request, reply);
        };
    }

    private static <T> void answer(About<T> about, Optional<T> record, String what, JsonNode request, Reply reply) {
        record.ifPresentOrElse(
                found -> about.answer(found, request, reply),
                () -> reply.finishWithNote("This iteration has no " + what + "."));
    }
}
