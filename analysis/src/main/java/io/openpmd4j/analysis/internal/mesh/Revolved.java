package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A thetaMode field on a Cartesian grid (x, y, z) whose cells are as wide as the radial ones. It is linear between radii,
 * and exact in the angle: a sum of modes is fixed by its values at an odd number of evenly spaced angles.
 */
public final class Revolved extends Derived {
    /** The most samples of a plane that are read at once. */
    private static final int PLANE_PIECE = 1 << 18;

    private final ThetaPlane plane;
    private final int radial;
    private final Coordinates r;
    private final List<Coordinates> axes;

    public Revolved(ThetaPlane plane) {
        super(List.of(plane));
        this.plane = plane;
        List<Coordinates> stored = plane.axes();
        radial = stored.get(0).label().equals(plane.radialLabel()) ? 0 : 1;
        r = stored.get(radial);
        long half = r.length() == 0 ? 0 : (long) Math.floor(r.at(r.length() - 1) / r.spacing() + 0.75);
        double first = (0.5 - half) * r.spacing();
        axes = List.of(
                Coordinates.even("x", r.unit(), 2 * half, first, r.spacing()),
                Coordinates.even("y", r.unit(), 2 * half, first, r.spacing()),
                stored.get(1 - radial));
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Revolved((ThetaPlane) others.get(0));
    }

    @Override
    public List<Coordinates> axes() {
        return axes;
    }

    @Override
    public List<String> assumptions() {
        // Every angle counts, and with it the sign of the sine terms.
        return plane.atAngle(1).assumptions();
    }

    @Override
    public Optional<ThetaPlane> thetaPlane() {
        return Optional.empty();
    }

    @Override
    public Samples withThetaPlanes(Function<ThetaPlane, Samples> change) {
        return this;
    }

    /** The corners lie outside the cylinder. */
    @Override
    protected Coverage findCoverage() {
        Box whole = box();
        Coordinates across = axes.get(0);
        double radius = (double) across.length() / 2 * r.spacing();
        List<Box> rows = new ArrayList<>();
        for (long row = 0; row < across.length() && whole.count() > 0; row++) {
            double x = across.at(row);
            long first = across.firstWhere(i -> across.at(i) > 0 || Math.hypot(x, across.at(i)) <= radius);
            rows.add(whole.withRange(0, row, 1).withRange(1, first, across.length() - 2 * first));
        }
        return Coverage.of(whole, rows);
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        if (!plane.isComplex() || plane.part() != ComplexPart.MAGNITUDE) {
            return linearReader(plane);
        }
        BiConsumer<Box, double[]> real = linearReader(plane.withPart(ComplexPart.REAL));
        BiConsumer<Box, double[]> imaginary = linearReader(plane.withPart(ComplexPart.IMAGINARY));
        double[] second = new double[capacity];
        return (box, into) -> {
            real.accept(box, into);
            imaginary.accept(box, second);
            for (int i = 0; i < box.count(); i++) {
                into[i] = Math.hypot(into[i], second[i]);
            }
        };
    }

    private BiConsumer<Box, double[]> linearReader(ThetaPlane linear) {
        int angles = linear.anglesThatFixIt();
        List<BoxReader> readers = new ArrayList<>();
        for (int k = 0; k < angles; k++) {
            readers.add(new BoxReader(linear.atAngle(2 * Math.PI * k / angles), Double.NaN));
        }
        return (box, into) -> {
            int points = (int) (box.extent(0) * box.extent(1));
            long[] rows = new long[points];
            double[] shares = new double[points];
            double[] thetas = new double[points];
            for (int point = 0; point < points; point++) {
                double x = axes.get(0).at(box.offset(0) + point / box.extent(1));
                double y = axes.get(1).at(box.offset(1) + point % box.extent(1));
                double radius = Math.hypot(x, y);
                rows[point] = r.below(radius);
                double low = r.at(rows[point]);
                boolean last = rows[point] + 1 == r.length();
                shares[point] = last ? 0 : (radius - low) / (r.at(rows[point] + 1) - low);
                // A grid that starts off its axis has a hole.
                thetas[point] = low < 0 && r.nearest(radius).isEmpty() ? Double.NaN : Math.atan2(y, x);
            }
            Arrays.fill(into, 0, (int) box.count(), 0);
            for (int k = 0; k < angles; k++) {
                double angle = 2 * Math.PI * k / angles;
                double[] weights = Arrays.stream(thetas)
                        .map(theta -> weight(theta - angle, angles))
                        .toArray();
                add(readers.get(k), rows, shares, weights, box, into);
            }
        };
    }

    /** Adds the share of the plane at one angle to each point (x, y) of a box. */
    private void add(BoxReader reader, long[] rows, double[] shares, double[] weights, Box box, double[] into) {
        long first = Arrays.stream(rows).min().orElseThrow();
        int count = (int) (Math.min(r.length(), Arrays.stream(rows).max().orElseThrow() + 2) - first);
        int depth = (int) box.extent(2);
        for (Box run : Box.whole(depth).split(Math.max(1, PLANE_PIECE / count))) {
            int length = (int) run.count();
            double[] values = reader.read(Box.whole(1, 1)
                    .withRange(radial, first, count)
                    .withRange(1 - radial, box.offset(2) + run.offset(0), length));
            int outward = radial == 0 ? length : 1;
            int forward = radial == 0 ? 1 : count;
            for (int point = 0; point < rows.length; point++) {
                int at = (int) (rows[point] - first) * outward;
                int target = point * depth + (int) run.offset(0);
                double share = shares[point];
                for (int i = 0; i < length; i++, at += forward) {
                    double value = share == 0 ? values[at] : values[at] + share * (values[at + outward] - values[at]);
                    into[target + i] += weights[point] * value;
                }
            }
        }
    }

    /** The Dirichlet kernel. */
    private static double weight(double distance, int angles) {
        double sum = 1;
        for (int mode = 1; mode <= angles / 2; mode++) {
            sum += 2 * Math.cos(mode * distance);
        }
        return Double.isNaN(distance) ? Double.NaN : sum / angles;
    }
}
