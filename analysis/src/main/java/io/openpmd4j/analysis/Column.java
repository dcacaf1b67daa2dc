package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.data.Block;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The recipe for one SI value per particle. A {@link Batch} computes each column once, however many others use it. */
abstract sealed class Column {
    private final String unit;

    /** No value of a run of particles, NaN aside, lies outside these. */
    record Bounds(double minimum, double maximum) {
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

    final String unit() {
        return unit;
    }

    /** Returns what is known without reading: the bounds that hold from each particle index on. The first key is 0. */
    abstract NavigableMap<Long, Bounds> bounds();

    final Column plus(Column other) {
        return with(other, unit, Operation.SUM);
    }

    final Column times(Column other, String newUnit) {
        return with(other, newUnit, Operation.PRODUCT);
    }

    final Column over(Column other, String newUnit) {
        return with(other, newUnit, Operation.QUOTIENT);
    }

    final Column with(Column other, String newUnit, Operation operation) {
        return this instanceof Constant a && other instanceof Constant b
                ? new Constant(operation.of(a.value, b.value), newUnit)
                : new Formula(newUnit, this, other, operation);
    }

    private static NavigableMap<Long, Bounds> everywhere(Bounds bounds) {
        NavigableMap<Long, Bounds> runs = new TreeMap<>();
        runs.put(0L, bounds);
        return runs;
    }

    static final class Constant extends Column {
        final double value;

        Constant(double value, String unit) {
            super(unit);
            this.value = value;
        }

        @Override
        NavigableMap<Long, Bounds> bounds() {
            return everywhere(Bounds.around(value));
        }
    }

    static final class Stored extends Column {
        final Component component;

        Stored(Component component, String unit) {
            super(unit);
            this.component = component;
        }

        @Override
        NavigableMap<Long, Bounds> bounds() {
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

    static final class Formula extends Column {
        final Column first;
        final Column second;
        final Operation operation;

        private Formula(String unit, Column first, Column second, Operation operation) {
            super(unit);
            this.first = first;
            this.second = second;
            this.operation = operation;
        }

        @Override
        NavigableMap<Long, Bounds> bounds() {
            NavigableMap<Long, Bounds> runs = everywhere(Bounds.UNKNOWN);
            // These take their extremes at those of their inputs. Rounding is monotonic too, so the bounds are exact.
            if (operation == Operation.SUM || operation == Operation.PRODUCT || operation == Operation.QUOTIENT) {
                NavigableMap<Long, Bounds> firsts = first.bounds();
                NavigableMap<Long, Bounds> seconds = second.bounds();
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
