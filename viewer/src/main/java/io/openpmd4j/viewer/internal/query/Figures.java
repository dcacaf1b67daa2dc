package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.List;
import java.util.function.Consumer;

/** The figures of {@code openpmd stats} for one iteration. Those of a mesh come in groups, which take a pass each. */
final class Figures {
    private Figures() {}

    static void ofMesh(Mesh mesh, JsonNode request, Reply reply) {
        FieldChoice choice = new FieldChoice(mesh, request);
        String group = request.path("group").asText();
        ObjectNode header = Reply.header();
        ArrayNode notes = header.putArray("notes");
        add(group, measure(group, choice, notes::add), header);
        for (String more : group.equals("mesh") ? List.of("integral", "energy") : List.<String>of()) {
            reply.requireWanted();
            try {
                add(more, measure(more, choice, notes::add), header);
            } catch (MisuseException notDefinedForThisField) {
                // Such as the energy of a density.
            }
        }
        reply.finish(header);
    }

    static void ofSpecies(Particles selected, Reply reply) {
        BeamStatistics statistics = selected.statistics();
        ObjectNode header = Reply.header();
        add("species", statistics.figures(), header);
        statistics.omissions().forEach(header.putArray("notes")::add);
        reply.finish(header);
    }

    static List<Figure> measure(String group, FieldChoice choice, Consumer<String> notes) {
        return switch (group) {
            case "mesh" -> choice.whole.figures();
            case "integral" -> List.of(choice.whole.integral());
            case "energy" -> List.of(choice.whole.energy());
            case "laser" -> {
                Laser laser = choice.laser();
                laser.caveats().forEach(notes);
                yield laser.figures();
            }
            default -> choice.shown().figures();
        };
    }

    private static void add(String group, List<Figure> figures, ObjectNode header) {
        ArrayNode rows = header.withArrayProperty("figures");
        figures.forEach(figure -> rows.addObject()
                .put("group", group)
                .put("name", figure.name())
                .put("value", figure.value())
                .put("unit", figure.unit()));
    }
}
