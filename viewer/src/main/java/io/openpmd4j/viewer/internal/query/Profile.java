package io.openpmd4j.viewer.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.viewer.internal.http.Reply;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A field along a line in the drawn plane, interpolated once for each cell that the line crosses. */
final class Profile {
    private static final int MAX_POINTS = 50_000;

    private Profile() {}

    /** The ends, {@code from} and {@code to}, are indices across and up, which need not be whole. */
    static void answer(Mesh mesh, JsonNode request, Reply reply) {
        FieldChoice choice = new FieldChoice(mesh, request);
        Field plane = choice.plane();
        List<Axis> axes = choice.drawn.stream().map(plane::axis).toList();
        double[] start = new double[axes.size()];
        double[] span = new double[axes.size()];
        double cells = 1;
        double length = 0;
        int longest = 0;
        for (int side = 0; side < axes.size(); side++) {
            Axis axis = axes.get(side);
            double from = request.path("from").path(side).asDouble();
            double to = request.path("to").path(side).asDouble();
            double crossed = to - from;
            start[side] = placeOf(axis, from);
            span[side] = placeOf(axis, to) - start[side];
            length = Math.hypot(length, span[side]);
            longest = Math.abs(crossed) > cells ? side : longest;
            cells = Math.max(cells, Math.abs(crossed));
        }
        if (!(cells < MAX_POINTS)) {
            throw new MisuseException("a profile crosses at most " + MAX_POINTS + " cells; draw a shorter line");
        }

        // Axes with different units have no distance between them.
        boolean byDistance = axes.stream().map(Axis::unit).distinct().count() == 1;
        double[] places = new double[(int) Math.ceil(cells) + 1];
        double[] values = new double[places.length];
        Map<String, Double> point = new HashMap<>();
        for (int i = 0; i < places.length; i++) {
            double share = (double) i / (places.length - 1);
            reply.progress(share);
            for (int side = 0; side < axes.size(); side++) {
                point.put(axes.get(side).label(), start[side] + share * span[side]);
            }
            places[i] = byDistance ? share * length : start[longest] + share * span[longest];
            values[i] = plane.valueAt(point);
        }
        ObjectNode header = Reply.header();
        choice.describe(header);
        header.putObject("along")
                .put("label", byDistance ? "distance" : axes.get(longest).label())
                .put("unit", axes.get(longest).unit());
        reply.finish(header, places, values);
    }

    private static double placeOf(Axis axis, double index) {
        long below = (long) Math.max(0, Math.min(axis.length() - 1.0, index));
        boolean inside = index > 0 && below + 1 < axis.length();
        double step = inside ? axis.coordinate(below + 1) - axis.coordinate(below) : axis.spacing();
        return axis.coordinate(below) + (index - (double) below) * step;
    }
}
