package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The line or plane of a mesh that a request chooses. Slices and zoomed windows go by index, so that they move with a
 * moving grid.
 */
final class FieldChoice {
    /** All of the chosen component. */
    final Field whole;

    /** The labels of the axes that are drawn: across, and perhaps up. */
    final List<String> drawn;

    private final JsonNode request;
    private final int modes;
    private final boolean complex;

    FieldChoice(Mesh mesh, JsonNode request) {
        this.request = request;
        Field field = Field.of(mesh, request.path("component").asText());
        modes = modesOf(mesh);
        complex = mesh.components().get(0).type().isComplex();
        if (modes > 0) {
            field = field.atAngle(request.path("angle").asDouble());
            field = request.hasNonNull("mode") ? field.mode(request.path("mode").asInt()) : field;
        }
        String part = complex ? request.path("part").asText() : "";
        whole = part.equals("real") ? field.real() : part.equals("imaginary") ? field.imaginary() : field;
        drawn = chooseAxes();
    }

    /** Returns the components that can be drawn. The name of a scalar's stands for a vector's magnitude. */
    static List<String> componentsOf(Mesh mesh) {
        List<String> names = new ArrayList<>(mesh.componentNames());
        if (modesOf(mesh) > 0 && names.containsAll(List.of("r", "t"))) {
            names.addAll(List.of("x", "y"));
        }
        names.add(Mesh.SCALAR);
        return names.stream().distinct().toList();
    }

    /** Returns the slice through the axes that are not drawn. */
    Field slice() {
        Field field = whole;
        for (Axis axis : whole.axes()) {
            field = drawn.contains(axis.label()) ? field : field.slice(axis.label(), indexOn(axis));
        }
        return field;
    }

    /** Returns the part of the slice that the page has zoomed into. */
    Field shown() {
        Field field = slice();
        for (String label : drawn) {
            if (request.path("window").has(label)) {
                field = part(field, label, firstOn(whole.axis(label)), lastOn(whole.axis(label)));
            }
        }
        return field;
    }

    /** Returns the samples between two indices of an axis, both included. */
    static Field part(Field field, String label, long first, long last) {
        double one = field.axis(label).coordinate(first);
        double other = field.axis(label).coordinate(last);
        return field.between(label, Math.min(one, other), Math.max(one, other));
    }

    /** Adds what the page needs for its controls, and what the answer rests on. */
    void describe(ObjectNode header) {
        header.put("name", whole.name()).put("unit", whole.unit());
        header.put("modes", modes).put("complex", complex);
        ArrayNode grid = header.putArray("grid");
        for (Axis axis : whole.axes()) {
            ObjectNode entry = describe(axis, grid.addObject());
            if (drawn.contains(axis.label())) {
                entry.put("offset", firstOn(axis));
            } else {
                entry.put("index", indexOn(axis));
            }
        }
        ArrayNode notes = header.putArray("notes");
        Stream.concat(whole.assumptions().stream(), whole.gridAssumptions().stream())
                .forEach(notes::add);
    }

    static ObjectNode describe(Axis axis, ObjectNode into) {
        return into.put("label", axis.label())
                .put("unit", axis.unit())
                .put("first", axis.coordinate(0))
                .put("spacing", axis.spacing())
                .put("length", axis.length());
    }

    private long indexOn(Axis axis) {
        return Requests.within(request.path("slices").path(axis.label()), axis.length() / 2, 0, axis.length() - 1);
    }

    private long firstOn(Axis axis) {
        return Requests.within(request.path("window").path(axis.label()).path(0), 0, 0, axis.length() - 1);
    }

    private long lastOn(Axis axis) {
        long last = axis.length() - 1;
        return Requests.within(request.path("window").path(axis.label()).path(1), last, firstOn(axis), last);
    }

    /** Unless the request names axes, beams run across along z, and x goes up. */
    private List<String> chooseAxes() {
        List<Axis> axes = whole.axes();
        if (axes.isEmpty() || axes.stream().anyMatch(axis -> axis.length() == 0)) {
            throw new MisuseException(whole + " has no line or plane to draw");
        }
        List<String> labels = axes.stream().map(Axis::label).toList();
        List<String> named = Requests.texts(request.path("axes"));
        if (!named.isEmpty() && named.size() <= 2 && labels.containsAll(named)) {
            return named;
        }
        List<String> extended = axes.stream()
                .filter(axis -> axis.length() > 1)
                .map(Axis::label)
                .sorted(Comparator.comparingInt(FieldChoice::preference)
                        .thenComparingInt(labels::indexOf)
                        .reversed())
                .limit(2)
                .toList();
        return extended.isEmpty() ? labels.subList(0, 1) : extended;
    }

    private static int preference(String label) {
        return label.equals("y") ? -2 : List.of("x", "z").indexOf(label);
    }

    private static int modesOf(Mesh mesh) {
        List<Component> components = mesh.components();
        boolean hasModes = mesh.grid().geometry().equals(Grid.THETA_MODE)
                && !components.isEmpty()
                && components.get(0).box().rank() == 3;
        return hasModes ? (int) (components.get(0).box().extent(0) + 1) / 2 : 0;
    }
}
