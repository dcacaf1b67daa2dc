package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Those particles of a batch that lie in one bin. */
final class BinnedBatch {
    private final Batch batch;
    private final int[] rows;
    private final int notFinite;

    private BinnedBatch(Batch batch, int[] rows, int notFinite) {
        this.batch = batch;
        this.rows = rows;
        this.notFinite = notFinite;
    }

    /** Visits each bin that has particles. Those with a required value that is not finite are only counted. */
    static void forEachBin(Batch batch, Bins bins, List<Column> required, BiConsumer<Integer, BinnedBatch> action) {
        int[] binOf = new int[batch.size()];
        bins.locate(batch.values(bins.quantity()), batch.size(), binOf, 0);
        int[] spoiled = new int[bins.count()];
        for (Column column : required) {
            double[] values = batch.values(column);
            for (int row = 0; row < binOf.length; row++) {
                if (binOf[row] >= 0 && !Double.isFinite(values[row])) {
                    spoiled[binOf[row]]++;
                    binOf[row] = -1;
                }
            }
        }
        int[] sizes = new int[bins.count()];
        Arrays.stream(binOf).filter(bin -> bin >= 0).forEach(bin -> sizes[bin]++);
        int[][] rows = new int[bins.count()][];
        Arrays.setAll(rows, bin -> new int[sizes[bin]]);
        for (int row = binOf.length - 1; row >= 0; row--) {
            if (binOf[row] >= 0) {
                rows[binOf[row]][--sizes[binOf[row]]] = row;
            }
        }
        for (int bin = 0; bin < rows.length; bin++) {
            if (rows[bin].length + spoiled[bin] > 0) {
                action.accept(bin, new BinnedBatch(batch, rows[bin], spoiled[bin]));
            }
        }
    }

    int size() {
        return rows.length;
    }

    int notFinite() {
        return notFinite;
    }

    double[] values(Column column) {
        double[] all = batch.values(column);
        double[] values = new double[rows.length];
        for (int i = 0; i < rows.length; i++) {
            values[i] = all[rows[i]];
        }
        return values;
    }
}
