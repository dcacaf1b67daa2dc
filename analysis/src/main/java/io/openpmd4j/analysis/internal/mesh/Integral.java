package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Sums samples times the volume of their cells, over the region that a view shows. A cell is centred on its sample, and
 * one that the region's edge cuts counts in part.
 */
public final class Integral {
    private static final int PIECE = 1 << 19;

    /** For a function of the angle that is no finite sum of modes, such as a magnitude. */
    private static final int MANY_ANGLES = 33;

    /** Marks an axis of one sample that stands for a slice, or for the whole turn. */
    @SuppressWarnings("UnnecessaryLambda") // It is told by its identity.
    private static final DoubleUnaryOperator NO_FACTOR = place -> 0;

    private final View view;

    /** For each axis, the volume between zero and a coordinate. */
    private final List<DoubleUnaryOperator> measures = new ArrayList<>();

    private String volumeUnit = "";
    private boolean aroundAxis;

    public Integral(View view) {
        this.view = view;
        List<String> labels = view.all.stream().map(Coordinates::label).toList();
        String geometry = view.samples.thetaPlane().isPresent()
                ? Grid.THETA_MODE
                : view.samples.mesh().map(mesh -> mesh.grid().geometry()).orElse("");
        String radial = view.samples.thetaPlane().map(ThetaPlane::radialLabel).orElse("r");
        boolean spherical = geometry.equals("spherical");
        boolean hasAzimuth = view.all.stream().anyMatch(axis -> isAzimuth(axis, spherical) && axis.length() > 1);
        boolean curved = labels.contains(radial) && !view.isSliced(labels.indexOf(radial));
        if (curved && !List.of(Grid.THETA_MODE, "cylindrical", "spherical").contains(geometry)) {
            throw misuse("it has an axis r, but no geometry that tells the volume of a cell");
        }
        if (spherical && !labels.contains("theta")) {
            throw misuse("the volume of a spherical cell needs the axes r and theta, not " + labels);
        }
        for (int index = 0; index < labels.size(); index++) {
            Coordinates axis = view.all.get(index);
            boolean angle = axis.unit().equals("rad");
            if (angle && axis.length() > 1 && labels.contains(radial) && (!curved || view.isSliced(index))) {
                throw misuse("a slice at a radius or an angle of this grid has no volume");
            }
            if (view.isSliced(index)) {
                measures.add(axis.length() == 1 ? NO_FACTOR : place -> place);
            } else if (axis.label().equals(radial)) {
                double turn = hasAzimuth ? 1 : 2 * Math.PI;
                int power = spherical ? 3 : 2;
                measures.add(radius -> turn * Math.pow(Math.max(0, radius), power) / power);
                volumeUnit = Unit.product(volumeUnit, "m^" + power);
                aroundAxis = view.samples.thetaPlane().isPresent();
                if (axis.length() > 0 && view.edge(index, false) <= 0 && view.edge(index, true) <= 0) {
                    throw misuse("a volume is taken over positive " + radial + ", and none is selected");
                }
            } else if (spherical && axis.label().equals("theta")) {
                measures.add(theta -> -Math.cos(Math.max(0, Math.min(Math.PI, theta))));
            } else if (curved && angle && axis.length() == 1) {
                measures.add(NO_FACTOR);
            } else if (axis.spacing() == 0) {
                throw misuse("its cells have no extent along " + axis.label());
            } else {
                measures.add(place -> place);
                volumeUnit = Unit.product(volumeUnit, axis.unit());
            }
        }
    }

    private static boolean isAzimuth(Coordinates axis, boolean spherical) {
        return axis.unit().equals("rad") && !(spherical && axis.label().equals("theta"));
    }

    public String volumeUnit() {
        return volumeUnit;
    }

    public double ofValues() {
        return sum(view.samples, false);
    }

    /** Takes each component of a vector at its own points, since interpolation would weaken short waves. */
    public double ofSquares() {
        return view.samples.components().stream()
                .mapToDouble(component -> sum(component, true))
                .sum();
    }

    private double sum(Samples samples, boolean squared) {
        if (view.box().count() == 0) {
            return 0;
        }
        if (!aroundAxis) {
            return sumOfCells(samples, squared);
        }
        int exact = samples.thetaPlane().orElseThrow().anglesThatFixIt();
        boolean linear = !samples.isComplex() && (samples instanceof ThetaPlane || samples instanceof Overlay);
        int angles = linear || exact == 1 ? exact : Math.max(exact, MANY_ANGLES);
        double total = 0;
        for (int k = 0; k < angles; k++) {
            double angle = 2 * Math.PI * k / angles;
            total += sumOfCells(samples.withThetaPlanes(plane -> plane.atAngle(angle)), squared);
        }
        return total / angles;
    }

    private double sumOfCells(Samples samples, boolean squared) {
        List<Coordinates> axes = samples.axes();
        List<LongToDoubleFunction> volumes = new ArrayList<>();
        Box region = samples.box();
        for (int index = 0; index < axes.size(); index++) {
            if (measures.get(index).equals(NO_FACTOR)) {
                volumes.add(i -> 1);
                continue;
            }
            Coordinates own = axes.get(index);
            // Staggering adds a sample on the far wall, and those on the walls then have half a cell.
            boolean walled =
                    view.isSliced(index) || own.length() > view.all.get(index).length();
            double sign = Math.copySign(1, own.spacing());
            double low = walled || view.isCut(index, false) ? sign * view.edge(index, false) : -Double.MAX_VALUE;
            double high = walled || view.isCut(index, true) ? sign * view.edge(index, true) : Double.MAX_VALUE;
            double half = Math.abs(own.spacing()) / 2;
            double floor = aroundAxis
                            && own.label()
                                    .equals(samples.thetaPlane().orElseThrow().radialLabel())
                    ? 0
                    : low;
            // The margin keeps out a neighbour that rounding alone would let in, which may be NaN.
            long first = own.firstWhere(i -> sign * own.at(i) + 0.999 * half > Math.max(low, floor));
            long end = own.firstWhere(i -> sign * own.at(i) - 0.999 * half >= high);
            DoubleUnaryOperator measure = measures.get(index);
            LongToDoubleFunction volume =
                    i -> Math.abs(measure.applyAsDouble(sign * Math.min(high, sign * own.at(i) + half))
                            - measure.applyAsDouble(sign * Math.max(low, sign * own.at(i) - half)));
            double whole = view.isSliced(index)
                    ? LongStream.range(first, end).mapToDouble(volume).sum()
                    : 1;
            volumes.add(i -> volume.applyAsDouble(i) / whole);
            region = region.withRange(index, first, Math.max(0, end - first));
        }
        Supplier<Function<Box, Double>> workers = () -> {
            BoxReader reader = new BoxReader(samples, 0);
            return piece -> weighted(reader.read(piece), piece, volumes, squared);
        };
        double[] total = {0};
        int costly = samples.costlyAxis();
        Iterable<Box> pieces =
                costly < 0 || region.count() == 0 ? region.split(PIECE) : LineFile.bundles(region, costly, PIECE);
        OrderedTasks.run(samples.threads(), pieces.iterator(), workers, part -> total[0] += part);
        return total[0];
    }

    /** Sums up one axis after the other, the fastest first, in place. */
    private static double weighted(double[] values, Box piece, List<LongToDoubleFunction> volumes, boolean squared) {
        int count = (int) piece.count();
        for (int i = 0; squared && i < count; i++) {
            values[i] *= values[i];
        }
        for (int axis = piece.rank() - 1; axis >= 0; axis--) {
            double[] weights = LongStream.range(piece.offset(axis), piece.end(axis))
                    .mapToDouble(volumes.get(axis))
                    .toArray();
            count /= weights.length;
            for (int row = 0; row < count; row++) {
                double sum = 0;
                for (int i = 0; i < weights.length; i++) {
                    sum += values[row * weights.length + i] * weights[i];
                }
                values[row] = sum;
            }
        }
        return values[0];
    }

    private MisuseException misuse(String what) {
        return new MisuseException(what).at(view.samples.place());
    }
}
