package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;

/** Interpolates a view linearly to a point. */
public final class Probe {
    private Probe() {}

    /** Returns NaN outside the grid, and beside a sample that was never written. */
    public static double valueAt(View view, Map<String, Double> point) {
        ThetaPlane plane = view.samples.thetaPlane().orElse(null);
        if (plane != null
                && !point.containsKey(plane.radialLabel())
                && (point.containsKey("x") || point.containsKey("y"))) {
            double x = point.getOrDefault("x", 0.0);
            double y = point.getOrDefault("y", 0.0);
            Map<String, Double> inPlane = new HashMap<>(point);
            inPlane.keySet().removeAll(Set.of("x", "y"));
            inPlane.put(plane.radialLabel(), Math.hypot(x, y));
            return valueAt(view.of(view.samples.withThetaPlanes(each -> each.atAngle(Math.atan2(y, x)))), inPlane);
        }
        List<String> labels = Arrays.stream(view.shownAxes())
                .mapToObj(index -> view.all.get(index).label())
                .toList();
        if (!point.keySet().equals(Set.copyOf(labels))) {
            throw new MisuseException("a point needs the coordinates " + labels + ", not " + point.keySet())
                    .at(view.samples.place());
        }
        return interpolate(view, point);
    }

    private static double interpolate(View view, Map<String, Double> point) {
        if (view.shownAxes().length == 0) {
            double[] only = new double[1];
            view.forEachRun(OptionalDouble.of(Double.NaN), (piece, values) -> only[0] = values[0]);
            return only[0];
        }
        int index = view.shownAxes()[0];
        Coordinates axis = view.axis(index);
        double position = point.getOrDefault(axis.label(), Double.NaN);
        if (axis.nearest(position).isEmpty()) {
            return Double.NaN;
        }
        long low = axis.below(position);
        double value = interpolate(view.cut(index, low, 1, 1, true), point);
        double share = low + 1 == axis.length() ? 0 : (position - axis.at(low)) / (axis.at(low + 1) - axis.at(low));
        if (!(share > 0)) {
            return value;
        }
        double next = interpolate(view.cut(index, low + 1, 1, 1, true), point);
        double between = value + share * (next - value);
        // A point on a sample, however it was rounded, does not depend on a neighbour that is missing.
        boolean onSample = Math.abs(position - axis.at(share < 0.5 ? low : low + 1)) <= axis.slack(position);
        return Double.isNaN(between) && onSample ? (share < 0.5 ? value : next) : between;
    }
}
