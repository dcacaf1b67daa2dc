package io.openpmd4j.spark.internal.read;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Or;
import org.jspecify.annotations.Nullable;

/**
 * A range, with both ends, outside which no value passes a query's filters. Spark applies the filters again, so a range
 * may be too wide but never too narrow; rounding to a double keeps the order, and so keeps that promise.
 *
 * @param admitsNaN Spark orders NaN above infinity, so it passes a filter with no upper end
 */
record Bounds(double minimum, double maximum, boolean admitsNaN) {
    /** Returns the range that a filter puts on each column. */
    static Map<String, Bounds> of(Filter filter) {
        if (filter instanceof And and) {
            return ofAll(and.left(), and.right());
        } else if (filter instanceof Or or) {
            return either(of(or.left()), of(or.right()));
        } else if (filter instanceof In in) {
            return Arrays.stream(in.values())
                    .map(value -> of(new EqualTo(in.attribute(), value)))
                    .reduce(Bounds::either)
                    .orElse(Map.of());
        } else if (filter instanceof EqualTo equal) {
            return ofAll(
                    new GreaterThanOrEqual(equal.attribute(), equal.value()),
                    new LessThanOrEqual(equal.attribute(), equal.value()));
        } else if (filter instanceof GreaterThan above) {
            return from(above.attribute(), number(above.value(), 1));
        } else if (filter instanceof GreaterThanOrEqual from) {
            return from(from.attribute(), number(from.value(), 0));
        } else if (filter instanceof LessThan below) {
            return upTo(below.attribute(), number(below.value(), -1));
        } else if (filter instanceof LessThanOrEqual upTo) {
            return upTo(upTo.attribute(), number(upTo.value(), 0));
        }
        return Map.of();
    }

    static Map<String, Bounds> ofAll(Filter... filters) {
        Map<String, Bounds> all = new TreeMap<>();
        for (Filter filter : filters) {
            of(filter).forEach((column, bounds) -> all.merge(column, bounds, Bounds::intersection));
        }
        return all;
    }

    /** Returns whether no number from {@code low} to {@code high} lies in this range. */
    boolean excludes(double low, double high) {
        return high < minimum || low > maximum;
    }

    private Bounds intersection(Bounds other) {
        return new Bounds(
                Math.max(minimum, other.minimum), Math.min(maximum, other.maximum), admitsNaN && other.admitsNaN);
    }

    private static Map<String, Bounds> either(Map<String, Bounds> left, Map<String, Bounds> right) {
        Map<String, Bounds> hulls = new TreeMap<>();
        left.forEach((column, a) -> {
            Bounds b = right.get(column);
            if (b != null) {
                hulls.put(
                        column,
                        new Bounds(
                                Math.min(a.minimum, b.minimum),
                                Math.max(a.maximum, b.maximum),
                                a.admitsNaN || b.admitsNaN));
            }
        });
        return hulls;
    }

    private static Map<String, Bounds> from(String column, double minimum) {
        return Double.isNaN(minimum) ? Map.of() : Map.of(column, new Bounds(minimum, Double.POSITIVE_INFINITY, true));
    }

    private static Map<String, Bounds> upTo(String column, double maximum) {
        return Double.isNaN(maximum) ? Map.of() : Map.of(column, new Bounds(Double.NEGATIVE_INFINITY, maximum, false));
    }

    /** Returns a literal, moved by a step if it is a whole number; NaN for what is no number. */
    private static double number(@Nullable Object literal, int step) {
        if (literal instanceof Long || literal instanceof Integer) {
            long whole = ((Number) literal).longValue();
            return (double) (whole == Long.MAX_VALUE || whole == Long.MIN_VALUE ? whole : whole + step);
        }
        return literal instanceof Number number ? number.doubleValue() : Double.NaN;
    }
}
