package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.mesh.Held;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Weighted sums of particles in the bins of one or two quantities. */
public final class Histogram {
    private final List<Bins> bins;
    private final double[] sums;
    private final Field field;
    private long binned;
    private long missed;

    Histogram(String name, Selection selection, Column weights, List<Bins> bins) {
        this.bins = bins;
        Quantities quantities = selection.quantities();
        String place = quantities.species.toString();
        List<Coordinates> axes = bins.stream()
                .map(each -> each.centres(quantities.get(each.quantity()).unit()))
                .toList();
        long count = bins.stream().mapToLong(Bins::count).reduce(1, Math::multiplyExact);
        sums = ResultArrays.doubles(count, place, "take fewer bins");
        field = new Field(new Held(name, weights.unit(), place, axes, sums));
        List<Column> columns =
                bins.stream().map(each -> quantities.get(each.quantity())).toList();
        selection.reduceReusing(
                () -> new Located(selection.taskCapacity())::cleared,
                (located, batch) -> locate(batch, columns, weights, located),
                this::add);
    }

    /** The bin, or -1, and the weight of each particle of a task. Unlike partial sums, this does not grow with the bins. */
    private static final class Located {
        final int[] bins;
        final double[] weights;
        int size;

        Located(int capacity) {
            bins = new int[capacity];
            weights = new double[capacity];
        }

        Located cleared() {
            size = 0;
            return this;
        }
    }

    private void locate(Batch batch, List<Column> columns, Column weights, Located located) {
        Arrays.fill(located.bins, located.size, located.size + batch.size(), 0);
        for (int axis = 0; axis < bins.size(); axis++) {
            bins.get(axis).locate(batch.values(columns.get(axis)), batch.size(), located.bins, located.size);
        }
        System.arraycopy(batch.values(weights), 0, located.weights, located.size, batch.size());
        located.size += batch.size();
    }

    private void add(Located located) {
        int added = 0;
        for (int i = 0; i < located.size; i++) {
            if (located.bins[i] >= 0 && Double.isFinite(located.weights[i])) {
                sums[located.bins[i]] += located.weights[i];
                added++;
            }
        }
        binned += added;
        missed += located.size - added;
    }

    /** Returns the sum in each bin; of two quantities, row-major with the first as the slow axis. */
    public double[] values() {
        return sums.clone();
    }

    /** Returns the edges of the bins of the first quantity, with {@code axis} 0, or of the second. */
    public double[] edges(int axis) {
        return IntStream.rangeClosed(0, bins.get(axis).count())
                .mapToDouble(bins.get(axis)::edge)
                .toArray();
    }

    /** Returns the number of macroparticles in the bins. */
    public long binned() {
        return binned;
    }

    /** Returns the number of macroparticles in no bin: outside the range, or with a value or a weight that is NaN. */
    public long missed() {
        return missed;
    }

    /** Returns the sums as a field over the centres of the bins, with its name and units. */
    public Field asField() {
        return field;
    }

    /** Returns whether another histogram has the same name, units, bins, sums and counts, whatever its source. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Histogram that
                && field.name().equals(that.field.name())
                && field.unit().equals(that.field.unit())
                && field.axes().equals(that.field.axes())
                && bins.equals(that.bins)
                && Arrays.equals(sums, that.sums)
                && binned == that.binned
                && missed == that.missed;
    }

    @Override
    public int hashCode() {
        return Objects.hash(bins, Arrays.hashCode(sums), binned, missed);
    }

    /** Returns the name, the bins and the counts. */
    @Override
    public String toString() {
        return field.name() + " in " + bins + ": " + binned + " macroparticles binned, " + missed + " missed";
    }
}
