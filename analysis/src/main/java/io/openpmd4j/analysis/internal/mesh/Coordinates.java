package io.openpmd4j.analysis.internal.mesh;

import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;

/**
 * Where samples lie along one axis, in SI units. They are evenly spaced, but for the hole of a thetaMode grid that does
 * not start on its axis.
 *
 * @param position the staggering, as a share of a cell
 */
public record Coordinates(
        String label, String unit, long length, double spacing, double position, LongToDoubleFunction function) {
    public static Coordinates even(String label, String unit, long length, double first, double spacing) {
        return new Coordinates(label, unit, length, spacing, 0, index -> first + index * spacing);
    }

    public double at(long index) {
        return function.applyAsDouble(index);
    }

    /** Returns the index of the sample nearest to a place; nothing if that is more than half a cell away. */
    public OptionalLong nearest(double place) {
        if (length == 0) {
            return OptionalLong.empty();
        }
        long index = below(place);
        if (index + 1 < length && Math.abs(at(index + 1) - place) < Math.abs(at(index) - place)) {
            index++;
        }
        // The allowance keeps a place on the very edge of a cell inside, however it was rounded.
        double reach = Math.abs(spacing) / 2 + slack(at(index));
        return Math.abs(at(index) - place) <= reach ? OptionalLong.of(index) : OptionalLong.empty();
    }

    /** Returns by how much rounding may part a sample from a place that means it: 3 × 0.1 is not 0.3. */
    public double slack(double place) {
        return Double.isFinite(place) && Double.isFinite(spacing) ? 1e-9 * Math.abs(spacing) + 4 * Math.ulp(place) : 0;
    }

    /** Returns the last sample that does not lie beyond a place, or the first if all do. */
    public long below(double place) {
        double direction = Math.signum(spacing);
        return Math.max(0, firstWhere(index -> !(direction * at(index) <= direction * place)) - 1);
    }

    /** Returns the first index that passes a test, which all later ones pass too; the length if none does. */
    public long firstWhere(LongPredicate test) {
        long low = 0;
        long high = length;
        while (low < high) {
            long middle = low + (high - low) / 2;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    public Coordinates window(long first, long step, long count) {
        return new Coordinates(label, unit, count, spacing * step, position, index -> at(first + index * step));
    }
}
