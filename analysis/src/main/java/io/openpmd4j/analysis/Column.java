package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.data.Block;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleBinaryOperator;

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
        return combine(unit, other, Monotony.ALWAYS, Double::sum);
    }

    final Column times(Column other, String newUnit) {
        return combine(newUnit, other, Monotony.ALWAYS, (a, b) -> a * b);
    }

    final Column over(Column other, String newUnit) {
        return combine(newUnit, other, Monotony.IF_SECOND_POSITIVE, (a, b) -> a / b);
    }

    final Column with(Column other, String newUnit, DoubleBinaryOperator formula) {
        return combine(newUnit, other, Monotony.NEVER, formula);
    }

    private Column combine(String newUnit, Column other, Monotony monotony, DoubleBinaryOperator formula) {
        return this instanceof Constant a && other instanceof Constant b
                ? new Constant(formula.applyAsDouble(a.value, b.value), newUnit)
                : new Formula(newUnit, this, other, monotony, formula);
    }

    private static NavigableMap<Long, Bounds> everywhere(Bounds bounds) {
        NavigableMap<Long, Bounds> runs = new TreeMap<>();
        runs.put(0L, bounds);
        return runs;
    }

    /** When a formula takes its extremes at the extremes of its inputs. Rounding is monotonic too, so they are exact. */
    private enum Monotony {
        ALWAYS,
        IF_SECOND_POSITIVE,
        NEVER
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
        final DoubleBinaryOperator formula;
        private final Monotony monotony;

        private Formula(String unit, Column first, Column second, Monotony monotony, DoubleBinaryOperator formula) {
            super(unit);
            this.first = first;
            this.second = second;
            this.monotony = monotony;
            this.formula = formula;
        }

        @Override
        NavigableMap<Long, Bounds> bounds() {
            NavigableMap<Long, Bounds> runs = everywhere(Bounds.UNKNOWN);
            if (monotony != Monotony.NEVER) {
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
                    || (monotony == Monotony.IF_SECOND_POSITIVE && b.minimum() <= 0)) {
                return Bounds.UNKNOWN;
            }
            return Bounds.around(
                    formula.applyAsDouble(a.minimum(), b.minimum()),
                    formula.applyAsDouble(a.minimum(), b.maximum()),
                    formula.applyAsDouble(a.maximum(), b.minimum()),
                    formula.applyAsDouble(a.maximum(), b.maximum()));
        }
    }
}
