package io.openpmd4j.internal.plan;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies of boxes until their chunk is complete. They are packed into pages, which are in memory while the budget
 * allows, and otherwise in a spill file. So any order of boxes costs at most one more write and one more read of their
 * bytes. Thread-safe.
 *
 * <pre>extent:  (offset:u64[rank]  extent:u64[rank]  padding to a whole element  elements  padding to 8 bytes)...</pre>
 */
final class Stash implements AutoCloseable {
    /** Under half of the smallest region of G1. */
    private static final int PAGE_BYTES = 256 << 10;

    private final WritableStorage storage;
    private final Path spillPath;
    private final Set<Page> pages = new HashSet<>();
    private final Deque<Long> freePositions = new ArrayDeque<>();
    private @Nullable Page current;
    private @Nullable MergingFile spill;
    private long spillEnd;

    private static final class Page {
        @Nullable
        PooledBuffer memory;

        long position;
        int used;
        int extents;
    }

    /** Boxes that lie together in one page. Its own box is the smallest around them. */
    final class Extent implements BoxValues {
        private final Page page;
        private final int start;
        private final int length;
        private final DataType type;
        private final Box bounds;

        private Extent(Page page, int start, int length, DataType type, Box bounds) {
            this.page = page;
            this.start = start;
            this.length = length;
            this.type = type;
            this.bounds = bounds;
        }

        @Override
        public DataType type() {
            return type;
        }

        @Override
        public Box box() {
            return bounds;
        }

        @Override
        public void copyTo(Slab target) {
            if (Boxes.sharedCount(bounds, target.box()) > 0) {
                forEach(values -> values.copyTo(target));
            }
        }

        void forEach(Consumer<BoxValues> action) {
            if (page.memory != null) {
                parse(page.memory.buffer().slice(start, length), action);
                return;
            }
            try (PooledBuffer scratch = PooledBuffer.heap(PAGE_BYTES)) {
                spillFile().read(scratch.buffer().limit(length), page.position + start);
                parse(scratch.buffer().flip(), action);
            }
        }

        void release() {
            Stash.this.release(page);
        }

        private void parse(ByteBuffer bytes, Consumer<BoxValues> action) {
            Buffer elements = Slab.typed(type, bytes.order(ByteOrder.LITTLE_ENDIAN));
            long[] offset = new long[bounds.rank()];
            long[] extent = new long[bounds.rank()];
            for (int at = 0; at < length; ) {
                for (int axis = 0; axis < offset.length; axis++) {
                    offset[axis] = bytes.getLong(at + 8 * axis);
                    extent[axis] = bytes.getLong(at + 8 * (offset.length + axis));
                }
                Box box = Box.of(offset, extent);
                action.accept(Slab.of(type, box, elements, elementsStart(at, box, type) / type.size(), box));
                at = end(at, box, type);
            }
        }
    }

    /** A part of some values that is about to be copied. */
    private record Cut(Box box, BoxValues of) implements BoxValues {
        @Override
        public DataType type() {
            return of.type();
        }

        @Override
        public void copyTo(Slab target) {
            of.copyTo(target);
        }
    }

    /** The spill file is created at {@code spillPath} on need, and deleted when nothing waits any more. */
    Stash(WritableStorage storage, Path spillPath) {
        this.storage = storage;
        this.spillPath = spillPath;
    }

    /** Copies what the boxes have inside {@code within}, and adds the copies to a list, in order. */
    void add(List<BoxValues> boxes, Box within, List<Extent> extents) {
        DataType type = boxes.get(0).type();
        List<Cut> cuts = new ArrayList<>(boxes.size());
        for (BoxValues values : boxes) {
            Box box =
                    within.contains(values.box()) ? values.box() : values.box().intersection(within);
            // Quarters of a page pack well enough.
            if (box.count() * type.size() <= PAGE_BYTES / 4) {
                cuts.add(new Cut(box, values));
            } else {
                box.split(PAGE_BYTES / 4 / type.size()).forEach(piece -> cuts.add(new Cut(piece, values)));
            }
        }
        for (int next = 0; next < cuts.size(); ) {
            next = addExtent(cuts, next, type, extents);
        }
    }

    /** Copies as many cuts from {@code first} on as fit one page, and returns the position of the next. */
    private int addExtent(List<Cut> cuts, int first, DataType type, List<Extent> extents) {
        int next = first;
        int length = 0;
        Page page;
        int start;
        synchronized (this) {
            page = pageWithRoom(end(0, cuts.get(first).box, type));
            start = page.used;
            while (next < cuts.size() && start + end(length, cuts.get(next).box, type) <= PAGE_BYTES) {
                length = end(length, cuts.get(next++).box, type);
            }
            page.used += length;
            page.extents++;
        }
        List<Cut> taken = cuts.subList(first, next);
        extents.add(new Extent(page, start, length, type, Boxes.around(taken)));
        if (page.memory != null) {
            serialize(taken, page.memory.buffer().slice(start, length));
        } else {
            try (PooledBuffer scratch = PooledBuffer.direct()) {
                serialize(taken, scratch.buffer().limit(length));
                spillFile().write(scratch.buffer(), page.position + start);
            }
        }
        return next;
    }

    /** Holds no transfer buffer between batches, since thousands of series may be open. */
    synchronized void park() {
        if (spill != null) {
            spill.park();
        }
    }

    @Override
    public synchronized void close() {
        for (Page page : pages) {
            if (page.memory != null) {
                page.memory.unreserve(PAGE_BYTES);
            }
        }
        pages.clear();
        current = null;
        freePositions.clear();
        spillEnd = 0;
        MergingFile file = spill;
        if (file != null) {
            spill = null;
            file.close();
            storage.delete(spillPath);
        }
    }

    private static void serialize(List<Cut> cuts, ByteBuffer bytes) {
        DataType type = cuts.get(0).type();
        Buffer elements = Slab.typed(type, bytes.order(ByteOrder.LITTLE_ENDIAN));
        int at = 0;
        for (Cut cut : cuts) {
            Box box = cut.box;
            for (int axis = 0; axis < box.rank(); axis++) {
                bytes.putLong(at + 8 * axis, box.offset(axis)).putLong(at + 8 * (box.rank() + axis), box.extent(axis));
            }
            cut.copyTo(Slab.of(type, box, elements, elementsStart(at, box, type) / type.size(), box));
            at = end(at, box, type);
        }
    }

    private static int elementsStart(int start, Box box, DataType type) {
        return (start + 16 * box.rank() + type.size() - 1) & -type.size();
    }

    private static int end(int start, Box box, DataType type) {
        return (elementsStart(start, box, type) + (int) box.count() * type.size() + 7) & -8;
    }

    private Page pageWithRoom(int bytes) {
        Page page = current;
        if (page == null || PAGE_BYTES - page.used < bytes) {
            page = new Page();
            page.memory = PooledBuffer.tryReserve(PAGE_BYTES);
            if (page.memory == null) {
                page.position = freePositions.isEmpty() ? spillEnd : freePositions.remove();
                spillEnd = Math.max(spillEnd, page.position + PAGE_BYTES);
            }
            pages.add(page);
            current = page;
        }
        return page;
    }

    private synchronized void release(Page page) {
        if (--page.extents > 0 || !pages.remove(page)) {
            return;
        }
        current = page == current ? null : current;
        if (page.memory != null) {
            page.memory.unreserve(PAGE_BYTES);
        } else {
            freePositions.add(page.position);
        }
        if (pages.isEmpty()) {
            close();
        }
    }

    private synchronized MergingFile spillFile() {
        if (spill == null) {
            storage.delete(spillPath);
            spill = new MergingFile(storage.create(spillPath));
        }
        return spill;
    }
}
