package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.viewer.internal.http.Query;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.HashMap;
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

    public static Map<String, Query> about(Follower follower, String options) {
        Series series = follower.series();
        Queries queries = new Queries(series);
        Listing listing = new Listing(follower, options);
        Contents contents = new Contents(series);
        Selections selections = new Selections(series);
        Map<String, Query> named = new HashMap<>();
        named.put("series", listing::answer);
        named.put("times", contents::times);
        named.put("iteration", contents::iteration);
        named.put("node", new Tree(series)::node);
        named.put("field", queries.ofMesh(FieldPicture::answer));
        named.put("profile", queries.ofMesh(Profile::answer));
        named.put("fieldFigures", queries.ofMesh(Figures::ofMesh));
        named.put("particles", queries.ofSpecies(selections::picture));
        named.put("particleFigures", queries.ofSpecies(selections::figures));
        named.put("history", new Histories(series, listing, selections)::answer);
        named.put("value", Queries::value);
        return Map.copyOf(named);
    }

    /** Gives the SI value of what the user has typed, such as 5GV/m. */
    private static void value(JsonNode request, Reply reply) {
        double value =
                Units.parse(request.path("text").asText(), request.path("unit").asText());
        reply.finish(Reply.header().put("value", value));
    }

    private Query ofMesh(About<Mesh> about) {
        return (request, reply) -> {
            Iteration iteration = Requests.iteration(series, request.path("iteration"));
            String name = request.path("mesh").asText();
            String component = request.path("component").asText();
            Optional<Mesh> mesh = iteration.findMesh(name);
            answer(
                    about,
                    mesh.filter(found -> FieldChoice.componentsOf(found).contains(component)),
                    mesh.isEmpty() ? "mesh " + name : "component " + name + "/" + component,
                    request,
                    reply);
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
