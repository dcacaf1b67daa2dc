package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.stream.SiReader;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Some of the selected particles, in their stored order. A quantity is read when it is first asked for.
 *
 * <p>The arrays may be longer than {@link #size}. They are reused for the next batch, and must not be changed.
 */
public final class Batch {
    private final Quantities quantities;
    private final int capacity;
    private final int loadCapacity;
    private final SiReader reader = new SiReader();
    private final Map<Column, Buffer> buffers = new HashMap<>();
    private final List<Buffer> filled = new ArrayList<>();
    /** Where each remaining particle lies after the first; unused while all remain. */
    private final int[] kept;

    private final int[] passed;

    /** The runs that are loaded together, for this batch and its neighbours. */
    private List<Box> load = List.of();

    private List<Box> idsLoad = List.of();
    private long[] loadedIds = {};
    private long[] ids = {};
    private boolean idsFilled;
    private long first;
    /** The particles from the first to the last, dropped ones included. */
    private int span;

    private int size;

    /** The values of a column for this batch, and of a stored one for the whole load. */
    private static final class Buffer {
        final double[] values;
        boolean filled;
        double[] loaded = {};
        List<Box> load = List.of();

        Buffer(int capacity) {
            values = new double[capacity];
        }
    }

    /** Makes a batch of up to {@code capacity} particles, out of loads that span up to {@code loadCapacity}. */
    Batch(Quantities quantities, int capacity, int loadCapacity) {
        this.quantities = quantities;
        this.capacity = capacity;
        this.loadCapacity = loadCapacity;
        kept = new int[capacity];
        passed = new int[capacity];
    }

    /** Returns the number of particles. */
    public int size() {
        return size;
    }

    /** Returns where the {@code i}-th particle of this batch is stored in its species. */
    public long index(int i) {
        Objects.checkIndex(i, size);
        return first + (size < span ? kept[i] : i);
    }

    /** Returns the SI values of a quantity that {@link Particles} lists. */
    public double[] values(String quantity) {
        return values(quantities.get(quantity));
    }

    /** Returns the ids, exactly; an unsigned one comes as its bits. */
    public long[] ids() {
        if (!idsFilled) {
            if (ids.length == 0) {
                ids = new long[capacity];
                loadedIds = new long[loadCapacity];
            }
            if (!idsLoad.equals(load)) {
                for (Box run : load) {
                    reader.readIds(quantities.ids(), run, loadedIds, inLoad(run.offset(0)));
                }
                idsLoad = load;
            }
            int start = inLoad(first);
            for (int i = 0; i < size; i++) {
                ids[i] = loadedIds[start + (size < span ? kept[i] : i)];
            }
            idsFilled = true;
        }
        return ids;
    }

    double[] values(Column column) {
        Buffer buffer = buffers.get(column);
        if (buffer == null) {
            buffer = new Buffer(capacity);
            buffers.put(column, buffer);
            if (column instanceof Column.Constant constant) {
                Arrays.fill(buffer.values, constant.value);
                buffer.filled = true;
            }
        }
        if (!buffer.filled) {
            if (column instanceof Column.Formula formula) {
                formula.operation.apply(values(formula.first), values(formula.second), buffer.values, size);
            } else {
                read((Column.Stored) column, buffer);
            }
            buffer.filled = true;
            filled.add(buffer);
        }
        return buffer.values;
    }

    private void read(Column.Stored column, Buffer buffer) {
        if (!buffer.load.equals(load)) {
            if (buffer.loaded.length == 0) {
                buffer.loaded = loadCapacity == capacity ? buffer.values : new double[loadCapacity];
            }
            for (Box run : load) {
                reader.read(column.component, run, buffer.loaded, inLoad(run.offset(0)));
            }
            // A load straight into the batch's array is overwritten when particles are dropped.
            buffer.load = loadCapacity == capacity ? List.of() : load;
        }
        if (size < span) {
            gather(buffer.loaded, inLoad(first), kept, buffer.values, size);
        } else if (loadCapacity > capacity) {
            System.arraycopy(buffer.loaded, inLoad(first), buffer.values, 0, size);
        }
    }

    private int inLoad(long index) {
        return (int) (index - load.get(0).offset(0));
    }

    /** Starts over with the particles of some runs, which lie within those of a load. */
    void moveTo(List<Box> runs, List<Box> within) {
        load = within;
        first = runs.get(0).offset(0);
        span = (int) (runs.get(runs.size() - 1).end(0) - first);
        size = runs.size() == 1 ? span : 0;
        for (Box run : runs.size() == 1 ? List.<Box>of() : runs) {
            for (long index = run.offset(0); index < run.end(0); index++) {
                kept[size++] = (int) (index - first);
            }
        }
        for (Buffer buffer : filled) {
            buffer.filled = false;
        }
        filled.clear();
        idsFilled = false;
    }

    /** Drops the particles whose value is NaN or outside a range, from what has been read and from what will be. */
    void retain(Column column, double minimum, double maximum) {
        double[] values = values(column);
        if (!areWithin(values, size, minimum, maximum)) {
            int remaining = 0;
            for (int i = 0; i < size; i++) {
                passed[remaining] = i;
                remaining += (values[i] >= minimum ? 1 : 0) & (values[i] <= maximum ? 1 : 0);
            }
            keepPassed(remaining);
        }
    }

    /** Drops the particles whose id is not in a sorted array. */
    void retainIds(long[] wanted) {
        long[] present = ids();
        int remaining = 0;
        for (int i = 0; i < size; i++) {
            if (Arrays.binarySearch(wanted, present[i]) >= 0) {
                passed[remaining++] = i;
            }
        }
        keepPassed(remaining);
    }

    private void keepPassed(int remaining) {
        for (Buffer buffer : filled) {
            gather(buffer.values, 0, passed, buffer.values, remaining);
        }
        for (int i = 0; i < remaining; i++) {
            kept[i] = size < span ? kept[passed[i]] : passed[i];
        }
        for (int i = 0; idsFilled && i < remaining; i++) {
            ids[i] = ids[passed[i]];
        }
        size = remaining;
    }

    private static boolean areWithin(double[] values, int count, double minimum, double maximum) {
        for (int i = 0; i < count; i++) {
            if (!(values[i] >= minimum && values[i] <= maximum)) {
                return false;
            }
        }
        return true;
    }

    private static void gather(double[] from, int start, int[] positions, double[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = from[start + positions[i]];
        }
    }
}
