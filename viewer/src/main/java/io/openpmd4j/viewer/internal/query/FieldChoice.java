package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The line or plane of a mesh that a request chooses. Slices and zoomed windows go by index, so that they move with a
 * moving grid. A choice that does not apply to the mesh is ignored, since it may be left from another.
 */
final class FieldChoice {
    /** All of the chosen component. */
    final Field whole;

    /** The labels of the axes that are drawn: across, and perhaps up. */
    final List<String> drawn;

    /** The whole field or, if a laser's envelope or spectrum is chosen, that. */
    private final Field source;

    private final List<String> projected;
    private final JsonNode request;
    private final int levels;
    private final int modes;
    private final boolean complex;

    /** The axis that a laser goes along, which is the one across; empty if the field can be no laser. */
    private final String along;

    FieldChoice(Mesh mesh, JsonNode request) {
        this.request = request;
        List<Mesh> meshes = Field.levels(mesh.iteration(), mesh.name());
        String component = request.path("component").asText();
        Field field = Field.ofLevels(request.path("levels").asBoolean() ? meshes : List.of(mesh), component);
        levels = meshes.size();
        modes = modesOf(mesh);
        complex = mesh.components().get(0).type().isComplex();
        String part = complex ? request.path("part").asText() : "";
        field = part.equals("real") ? field.real() : part.equals("imaginary") ? field.imaginary() : field;
        if (modes > 0) {
            field = request.hasNonNull("mode") ? field.mode(request.path("mode").asInt()) : field;
            field = request.path("cartesian").asBoolean()
                    ? field.cartesian()
                    : field.atAngle(request.path("angle").asDouble());
        }
        whole = field;

        List<String> axes = chooseAxes();
        Axis across = whole.axis(axes.get(0));
        boolean mayBeLaser = (complex || whole.unit().equals(UnitDimension.ELECTRIC_FIELD.toString()))
                && (!component.isEmpty() || mesh.componentNames().contains(component))
                && across.length() > 1
                && List.of("m", "s").contains(across.unit());
        along = mayBeLaser ? across.label() : "";
        source = shows("envelope") ? laser().envelope() : shows("spectrum") ? laser().spectrum() : whole;
        drawn = shows("spectrum") ? labelsOf(source) : axes;
        projected = Requests.texts(request.path("projected")).stream()
                .filter(label -> labelsOf(source).contains(label) && !drawn.contains(label))
                .toList();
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

    Laser laser() {
        if (along.isEmpty()) {
            throw new MisuseException("a laser is one component of an electric field, with a length or a time across");
        }
        return Laser.of(whole, along);
    }

    /** Returns whether the request asks for a laser's {@code envelope} or {@code spectrum}. */
    boolean shows(String ofLaser) {
        return !along.isEmpty() && request.path("laser").asText().equals(ofLaser);
    }

    /** Returns the field with its projections, but with no slice. */
    Field unsliced() {
        Field field = source;
        for (String label : projected) {
            field = field.project(label);
        }
        return field;
    }

    /** Returns the field with only the axes that are drawn. */
    Field plane() {
        Field field = unsliced();
        for (Axis axis : field.axes()) {
            field = drawn.contains(axis.label()) ? field : field.slice(axis.label(), indexOn(axis));
        }
        return field;
    }

    /** Returns the part of the plane that the page has zoomed into. */
    Field shown() {
        Field field = plane();
        for (Axis axis : field.axes()) {
            if (request.path("window").has(axis.label())) {
                field = field.range(axis.label(), firstOn(axis), lastOn(axis) - firstOn(axis) + 1);
            }
        }
        return field;
    }

    /** Returns how many samples are read for each that is shown. */
    double depth() {
        return projected.stream()
                .mapToDouble(label -> source.axis(label).length())
                .reduce(1, (one, other) -> one * other);
    }

    /** Returns what the values and their places rest on. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(whole.assumptions());
        notes.addAll(whole.gridAssumptions());
        if (levels > 1 && !request.path("levels").asBoolean()) {
            notes.add("this is the coarsest level alone; Levels overlays the finer ones");
        }
        // The corners of a revolved field were never meant to be written.
        if ((modes == 0 || whole.hasModes()) && (shows("spectrum") ? whole : shown()).unwrittenCount() > 0) {
            notes.add("some cells were never written, and count as missing");
        }
        return notes;
    }

    /** Adds what the page needs for its controls, and what the answer rests on. */
    void describe(ObjectNode header) {
        Field field = unsliced();
        header.put("name", field.name()).put("unit", field.unit());
        header.put("levels", levels).put("modes", modes).put("complex", complex).put("laserAxis", along);
        ArrayNode grid = header.putArray("grid");
        for (Axis axis : source.axes()) {
            ObjectNode entry = describe(axis, grid.addObject());
            if (projected.contains(axis.label())) {
                entry.put("projected", true);
            } else if (!drawn.contains(axis.label())) {
                entry.put("index", indexOn(axis));
            }
        }
        notes().forEach(header.putArray("notes")::add);
    }

    static ObjectNode describe(Axis axis, ObjectNode into) {
        long last = axis.length() - 1;
        double surplus = axis.coordinate(last) - axis.coordinate(0) - (double) last * axis.spacing();
        // A thetaMode grid that does not start on its axis has a hole, whose sides lie further apart than other
        // neighbours.
        if (axis.coordinate(0) < 0
                && axis.coordinate(last) > 0
                && Math.abs(surplus) > 1e-6 * axis.spacing()
                && axis.spacing() > 0) {
            into.putObject("hole")
                    .put(
                            "after",
                            LongStream.range(0, last)
                                            .filter(i -> axis.coordinate(i) < 0)
                                            .count()
                                    - 1)
                    .put("surplus", surplus);
        }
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

    /** Unless the request names axes, they are those of {@code openpmd plot}: y is sliced first, and t, z or x runs across. */
    private List<String> chooseAxes() {
        List<Axis> axes = whole.axes();
        if (axes.isEmpty() || axes.stream().anyMatch(axis -> axis.length() == 0)) {
            throw new MisuseException(whole + " has no line or plane to draw");
        }
        List<String> labels = labelsOf(whole);
        List<String> named = Requests.texts(request.path("axes"));
        if (!named.isEmpty() && named.size() <= 2 && labels.containsAll(named)) {
            return named;
        }
        Comparator<String> lastFirst = Comparator.comparingInt(label -> -labels.indexOf(label));
        List<String> extended = labels.stream()
                .filter(label -> whole.axis(label).length() > 1)
                .sorted(Comparator.comparing((String label) -> label.equals("y"))
                        .thenComparing(lastFirst))
                .limit(2)
                .sorted(Comparator.comparingInt(
                                (String label) -> -List.of("x", "z", "t").indexOf(label))
                        .thenComparing(lastFirst))
                .toList();
        return extended.isEmpty() ? labels.subList(0, 1) : extended;
    }

    private static List<String> labelsOf(Field field) {
        return field.axes().stream().map(Axis::label).toList();
    }

    private static int modesOf(Mesh mesh) {
        List<Component> components = mesh.components();
        boolean hasModes = mesh.grid().geometry().equals(Grid.THETA_MODE)
                && !components.isEmpty()
                && components.get(0).box().rank() == 3;
        return hasModes ? (int) (components.get(0).box().extent(0) + 1) / 2 : 0;
    }
}
