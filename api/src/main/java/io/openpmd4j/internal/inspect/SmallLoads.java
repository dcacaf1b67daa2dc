package io.openpmd4j.internal.inspect;

import io.openpmd4j.Dataset;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Loads the small boxes of a dataset in batches of bounded size, so that one flush plans many of them together. */
public final class SmallLoads {
    /** The largest box that counts as small. */
    public static final int SMALL_BYTES = 64 << 10;

    private static final int BATCH_BYTES = 2 << 20;

    /** What a queued load holds beside its values. */
    private static final int LOAD_BYTES = 512;

    private SmallLoads() {}

    /** Visits the boxes in their order: a small one with its load, which throws if that failed; a large one unread. */
    public static void forEach(
            Dataset dataset, List<Box> boxes, BiConsumer<Box, Supplier<Values>> small, Consumer<Box> large) {
        int size = dataset.type().size();
        for (int next = 0; next < boxes.size(); ) {
            int end = next;
            for (long bytes = 0;
                    end < boxes.size() && bytes < BATCH_BYTES && boxes.get(end).count() <= SMALL_BYTES / size;
                    end++) {
                bytes += boxes.get(end).count() * size + LOAD_BYTES;
            }
            if (end == next) {
                large.accept(boxes.get(next++));
                continue;
            }
            List<Supplier<Values>> loads = new ArrayList<>();
            for (Box box : boxes.subList(next, end)) {
                loads.add(end - next == 1 ? () -> dataset.load(box) : dataset.loadDeferred(box));
            }
            for (Supplier<Values> load : loads) {
                small.accept(boxes.get(next++), load);
            }
        }
    }
}
