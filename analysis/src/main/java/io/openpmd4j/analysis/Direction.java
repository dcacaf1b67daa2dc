package io.openpmd4j.analysis;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The way that a beam goes, as a unit vector. The two planes across it are named after the other axes than the nearest:
 * a beam along y has the planes x and z. If it is oblique, they are turned with it by the smallest rotation.
 *
 * @param x the component along x
 * @param y the component along y
 * @param z the component along z
 */
public record Direction(double x, double y, double z) {
    static final List<String> AXES = List.of("x", "y", "z");
    static final Direction Z = new Direction(0, 0, 1);

    /** The cosine of 20 degrees. A beam that is nearer to an axis is off its course, and the axis still counts. */
    private static final double ALONG_AN_AXIS = 0.94;

    /** By how much one scale of momenta must exceed another to stand out, squared. */
    private static final double CLEARLY = 9;

    /** Scales the vector to the length 1. */
    public Direction {
        double length = Math.hypot(Math.hypot(x, y), z);
        if (!(length > 0 && Double.isFinite(length))) {
            throw new MisuseException("a direction must be finite and not zero, not " + x + "," + y + "," + z);
        }
        x = x / length + 0.0;
        y = y / length + 0.0;
        z = z / length + 0.0;
    }

    /** Parses an axis such as {@code y} or {@code -z}, or a vector such as {@code 1,0,1}. */
    public static Direction parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        if (name.matches("[+-]?[xyz]")) {
            return ofAxis(AXES.indexOf(name.substring(name.length() - 1)), name.startsWith("-") ? -1 : 1);
        }
        List<Double> vector = Splitter.on(',')
                .trimResults()
                .splitToStream(name)
                .map(part -> requireNonNullElse(Doubles.tryParse(part), Double.NaN))
                .toList();
        if (vector.size() != 3 || vector.contains(Double.NaN)) {
            throw new MisuseException(
                    "'" + text + "' is no direction; expected an axis such as y or -z, or a vector such as 1,0,1");
        }
        return new Direction(vector.get(0), vector.get(1), vector.get(2));
    }

    /** Returns the names of the two planes across this direction. */
    public List<String> planes() {
        return AXES.stream()
                .filter(axis -> !axis.equals(AXES.get(nearestAxis())))
                .toList();
    }

    /** Returns text that {@link #parse} takes. */
    @Override
    public String toString() {
        int axis = nearestAxis();
        return isOblique() ? x + "," + y + "," + z : (vector()[axis] < 0 ? "-" : "") + AXES.get(axis);
    }

    /** Returns the direction that stands out among momenta, from their summaries by axis. */
    static Optional<Direction> find(Map<String, Summary> momenta) {
        double[] means = new double[3];
        double[] squares = new double[3];
        double variance = 0;
        for (Map.Entry<String, Summary> each : momenta.entrySet()) {
            int axis = AXES.indexOf(each.getKey());
            double spread = each.getValue().spread();
            means[axis] = each.getValue().mean();
            squares[axis] = means[axis] * means[axis] + spread * spread;
            variance += spread * spread;
        }
        double total = squares[0] + squares[1] + squares[2];
        if (momenta.size() < 2 || !(total > 0 && Double.isFinite(total))) {
            return Optional.empty();
        }
        if (total - variance > CLEARLY * variance) {
            Direction mean = new Direction(means[0], means[1], means[2]);
            if (Math.abs(mean.vector()[mean.nearestAxis()]) < ALONG_AN_AXIS) {
                return Optional.of(mean);
            }
        }
        int axis = Doubles.indexOf(squares, Doubles.max(squares));
        double across = total - squares[axis];
        if (means[axis] * means[axis] > across) {
            return Optional.of(ofAxis(axis, means[axis]));
        }
        // Streams that run against each other have an axis, but no sign.
        return squares[axis] > CLEARLY * across ? Optional.of(ofAxis(axis, 1)) : Optional.empty();
    }

    boolean isOblique() {
        return Arrays.stream(vector()).filter(part -> part != 0).count() > 1;
    }

    double[] vector() {
        return new double[] {x, y, z};
    }

    /** Returns the unit vector of one of the planes; for the nearest axis, this direction with the sign of that axis. */
    double[] turned(String plane) {
        int nearest = nearestAxis();
        int axis = AXES.indexOf(plane);
        double[] along = vector();
        double sign = Math.signum(along[nearest]);
        double[] turned = new double[3];
        Arrays.setAll(
                turned,
                i -> axis == nearest
                        ? sign * along[i]
                        : (i == axis ? 1 : 0)
                                - along[axis] * (along[i] + (i == nearest ? sign : 0)) / (1 + sign * along[nearest]));
        return turned;
    }

    private int nearestAxis() {
        return Math.abs(z) >= Math.max(Math.abs(x), Math.abs(y)) ? 2 : Math.abs(y) >= Math.abs(x) ? 1 : 0;
    }

    private static Direction ofAxis(int axis, double sign) {
        return new Direction(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
    }
}
