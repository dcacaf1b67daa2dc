package io.openpmd4j.internal.extract;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.Window;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Some of the selected particles of a species, which lie so near each other that one load of a component has them all. */
final class RowBatch {
    private static final int MAX_SPAN = 1 << 18;

    private final Window window = new Window();
    private final Window gathered = new Window();

    /** Where each particle lies after the first. */
    private final int[] rows;

    private long first;
    private int size;

    private RowBatch(int capacity) {
        rows = new int[capacity];
    }

    /**
     * Hands the selected particles to an action, in one batch that is reused.
     *
     * @param indices gives those of the selected particles; null for all
     * @param kept a further test of an index
     */
    static void forEach(
            ParticleSpecies species,
            @Nullable Consumer<LongConsumer> indices,
            LongPredicate kept,
            Consumer<RowBatch> action) {
        long count = species.count();
        RowBatch batch = new RowBatch((int) Math.min(MAX_SPAN, count));
        long[] previous = {-1};
        LongConsumer add = index -> {
            if (index <= previous[0] || index >= count) {
                throw new MisuseException("the indices must rise, from 0 to below " + count + ", but there is " + index
                                + (previous[0] < 0 ? "" : " after " + previous[0]))
                        .at(species.toString());
            }
            previous[0] = index;
            if (kept.test(index)) {
                batch.add(index, action);
            }
        };
        if (indices == null) {
            LongStream.range(0, count).forEach(add);
        } else {
            indices.accept(add);
        }
        if (batch.size > 0) {
            action.accept(batch);
        }
    }

    /** Batches end on a fixed grid, as the chunks of a dataset do. */
    private void add(long index, Consumer<RowBatch> action) {
        if (size > 0 && index / MAX_SPAN != first / MAX_SPAN) {
            action.accept(this);
            size = 0;
        }
        if (size == 0) {
            first = index;
        }
        rows[size++] = (int) (index - first);
    }

    int size() {
        return size;
    }

    long index(int particle) {
        return first + rows[particle];
    }

    /** Returns one real number for each particle, as it is stored. */
    double[] numbers(Component component) {
        double[] numbers = new double[size];
        if (component.constant().isPresent()) {
            Arrays.fill(numbers, component.constant().get().asDouble());
            return numbers;
        }
        ByteBuffer span = window.load(component, Box.of(first, rows[size - 1] + 1L));
        double[] all = Reals.toDoubles(component.type(), span);
        Arrays.setAll(numbers, i -> all[rows[i]]);
        return numbers;
    }

    /** Hands on the particles' rows of a dataset, in order and with the number of rows in each part. */
    void gather(Dataset dataset, ObjIntConsumer<ByteBuffer> action) {
        Box whole = dataset.box();
        DataType type = dataset.type();
        long perRow = whole.withRange(0, 0, 1).count();
        int rowBytes = Math.toIntExact(perRow * type.size());
        long mostRows = Math.max(1, Window.capacity(type) / Math.max(1, perRow));
        for (int start = 0, end; start < size; start = end) {
            end = start + 1;
            while (end < size && rows[end] - rows[start] < mostRows) {
                end++;
            }
            int spanned = rows[end - 1] - rows[start] + 1;
            Box rowsToLoad = whole.withRange(0, index(start), spanned);
            ByteBuffer span = TreeCopy.readHalfWay(() -> window.load(dataset, rowsToLoad));
            action.accept(
                    spanned == end - start
                            ? span
                            : pick(span, start, end, rowBytes, gathered.room(type, (end - start) * perRow)),
                    end - start);
        }
    }

    private ByteBuffer pick(ByteBuffer span, int start, int end, int rowBytes, ByteBuffer into) {
        for (int i = start; i < end; i++) {
            int from = (rows[i] - rows[start]) * rowBytes;
            int to = (i - start) * rowBytes;
            switch (rowBytes) {
                case Long.BYTES -> into.putLong(to, span.getLong(from));
                case Integer.BYTES -> into.putInt(to, span.getInt(from));
                default -> into.put(to, span, from, rowBytes);
            }
        }
        return into;
    }
}
