package io.openpmd4j.analysis.internal;

import io.openpmd4j.Component;
import io.openpmd4j.data.Block;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The recipe for one SI value per particle. A batch computes each column once, however many others use it. */
public abstract sealed class Column {
    private final String unit;

    /** What the values rest on that the file does not say. */
    public final Set<String> assumptions = new LinkedHashSet<>();

    /** No value of a run of particles, NaN aside, lies outside these. */
    public record Bounds(double minimum, double maximum) {
        static final Bounds UNKNOWN = new Bounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

        static Bounds around(double... values) {
            Bounds bounds = new Bounds(
                    Arrays.stream(values).min().orElseThrow(),
                    Arrays.stream(values).max().orElseThrow());
            return Double.isFinite(bounds.minimum) && Double.isFinite(bounds.maximum) ? bounds : UNKNOWN;
        }
    }

    private Column(String unit) {
        this.unit = unit;
    }

    public final String unit() {
        return unit;
    }

    /** Returns what is known without reading: the bounds that hold from each particle index on. The first key is 0. */
    public abstract NavigableMap<Long, Bounds> bounds(boolean trusting);

    public final Column plus(Column other) {
        return with(other, unit, Operation.SUM);
    }

    public final Column times(Column other, String newUnit) {
        return with(other, newUnit, Operation.PRODUCT);
    }

    public final Column over(Column other, String newUnit) {
        return with(other, newUnit, Operation.QUOTIENT);
    }

    public final Column with(Column other, String newUnit, Operation operation) {
        Column result = this instanceof Constant a && other instanceof Constant b
                ? new Constant(operation.of(a.value, b.value), newUnit)
                : new Formula(newUnit, this, other, operation);
        result.assumptions.addAll(assumptions);
        result.assumptions.addAll(other.assumptions);
        return result;
    }

    public final Column scaled(double factor, String newUnit) {
        return times(new Constant(factor, ""), newUnit);
    }

    /** Notes an assumption on a column that is still being made. */
    public final Column assuming(String assumption) {
        assumptions.add(assumption);
        return this;
    }

    private static NavigableMap<Long, Bounds> everywhere(Bounds bounds) {
        NavigableMap<Long, Bounds> runs = new TreeMap<>();
        runs.put(0L, bounds);
        return runs;
    }

    public static final class Constant extends Column {
        public final double value;

        public Constant(double value, String unit) {
            super(unit);
            this.value = value;
        }

        @Override
        public NavigableMap<Long, Bounds> bounds(boolean trusting) {
            return everywhere(Bounds.around(value));
        }
    }

    public static final class Stored extends Column {
        public final Component component;

        public Stored(Component component, String unit) {
            super(unit);
            this.component = component;
        }

        @Override
        public NavigableMap<Long, Bounds> bounds(boolean trusting) {
            if (!trusting && !component.hasCertainExtremes()) {
                return everywhere(Bounds.UNKNOWN);
            }
            List<Block> blocks = component.blocks().stream()
                    .filter(block -> block.box().count() > 0)
                    .sorted(Comparator.comparingLong(block -> block.box().offset(0)))
                    .toList();
            NavigableMap<Long, Bounds> runs = everywhere(Bounds.UNKNOWN);
            double unitSI = component.unitSI();
            long end = 0;
            for (Block block : blocks) {
                if (block.box().offset(0) < end) {
                    return everywhere(Bounds.UNKNOWN);
                }
                end = block.box().end(0);
                Bounds bounds = Bounds.around(block.minimum() * unitSI, block.maximum() * unitSI);
                if (block.minimum() <= block.maximum() && !bounds.equals(Bounds.UNKNOWN)) {
                    runs.put(block.box().offset(0), bounds);
                    runs.put(end, Bounds.UNKNOWN);
                }
            }
            return runs;
        }
    }

    public static final class Formula extends Column {
        public final Column first;
        public final Column second;
        public final Operation operation;

        private Formula(String unit, Column first, Column second, Operation operation) {
            super(unit);
            this.first = first;
            this.second = second;
            this.operation = operation;
        }

        @Override
        public NavigableMap<Long, Bounds> bounds(boolean trusting) {
            NavigableMap<Long, Bounds> runs = everywhere(Bounds.UNKNOWN);
            // These take their extremes at those of their inputs. Rounding is monotonic too, so the bounds are exact.
            if (operation == Operation.SUM || operation == Operation.PRODUCT || operation == Operation.QUOTIENT) {
                NavigableMap<Long, Bounds> firsts = first.bounds(trusting);
                NavigableMap<Long, Bounds> seconds = second.bounds(trusting);
                TreeSet<Long> starts = new TreeSet<>(firsts.keySet());
                starts.addAll(seconds.keySet());
                for (long start : starts) {
                    runs.put(
                            start,
                            atCorners(
                                    firsts.floorEntry(start).getValue(),
                                    seconds.floorEntry(start).getValue()));
                }
            }
            return runs;
        }

        private Bounds atCorners(Bounds a, Bounds b) {
            if (a.equals(Bounds.UNKNOWN)
                    || b.equals(Bounds.UNKNOWN)
                    || (operation == Operation.QUOTIENT && b.minimum() <= 0)) {
                return Bounds.UNKNOWN;
            }
            return Bounds.around(
                    operation.of(a.minimum(), b.minimum()),
                    operation.of(a.minimum(), b.maximum()),
                    operation.of(a.maximum(), b.minimum()),
                    operation.of(a.maximum(), b.maximum()));
        }
    }
}
