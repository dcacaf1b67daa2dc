package io.openpmd4j.analysis;

import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Some of the selected particles, in their stored order. A quantity is read when it is first asked for.
 *
 * <p>The arrays may be longer than {@link #size}. They are reused for the next batch, and must not be changed.
 */
public final class Batch {
    private final Quantities quantities;
    private final int capacity;
    private final SiReader reader = new SiReader();
    private final Map<Column, double[]> buffers = new HashMap<>();
    private final Set<Column> filled = new HashSet<>();
    /** Where each remaining particle lies in the box. */
    private final int[] kept;

    private long[] ids = new long[0];
    private boolean idsFilled;
    private Box box = Box.of(0, 0);
    private int size;

    Batch(Quantities quantities, int capacity) {
        this.quantities = quantities;
        this.capacity = capacity;
        kept = new int[capacity];
    }

    /** Returns the number of particles. */
    public int size() {
        return size;
    }

    /** Returns where the {@code i}-th particle of this batch is stored in its species. */
    public long index(int i) {
        return box.offset(0) + kept[Objects.checkIndex(i, size)];
    }

    /** Returns the SI values of a quantity that {@link Particles} lists. */
    public double[] values(String quantity) {
        return values(quantities.get(quantity));
    }

    /** Returns the ids, exactly; an unsigned one comes as its bits. */
    public long[] ids() {
        if (!idsFilled) {
            ids = ids.length == capacity ? ids : new long[capacity];
            reader.readIds(quantities.ids(), box, ids);
            for (int i = 0; i < size; i++) {
                ids[i] = ids[kept[i]];
            }
            idsFilled = true;
        }
        return ids;
    }

    double[] values(Column column) {
        double[] values = buffers.get(column);
        if (values == null) {
            values = new double[capacity];
            buffers.put(column, values);
            if (column instanceof Column.Constant constant) {
                Arrays.fill(values, constant.value);
            }
        }
        if (column instanceof Column.Stored stored && filled.add(column)) {
            reader.read(stored.component, box, values);
            if (size < box.count()) {
                for (int i = 0; i < size; i++) {
                    values[i] = values[kept[i]];
                }
            }
        } else if (column instanceof Column.Formula derived && filled.add(column)) {
            double[] first = values(derived.first);
            double[] second = values(derived.second);
            for (int i = 0; i < size; i++) {
                values[i] = derived.formula.applyAsDouble(first[i], second[i]);
            }
        }
        return values;
    }

    /** Starts over with all particles of a box. */
    void moveTo(Box next) {
        box = next;
        size = (int) next.count();
        Arrays.setAll(kept, i -> i);
        filled.clear();
        idsFilled = false;
    }

    /** Drops the particles that fail a test, from what has been read and from what will be. */
    void retain(IntPredicate test) {
        List<double[]> read = new ArrayList<>();
        filled.forEach(column -> read.add(values(column)));
        int remaining = 0;
        for (int i = 0; i < size; i++) {
            if (test.test(i)) {
                for (int column = 0; column < read.size(); column++) {
                    read.get(column)[remaining] = read.get(column)[i];
                }
                if (idsFilled) {
                    ids[remaining] = ids[i];
                }
                kept[remaining++] = kept[i];
            }
        }
        size = remaining;
    }
}
