package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Values in one run of the file, which the first write reserves. They go there in windows that are runs themselves.
 *
 * <pre>layout (IV.A.2.i): version:u8=3 class:u8=1 address:u64 size:u64</pre>
 */
final class ContiguousValues implements DatasetValues {
    /** A run of this size is worth a system call of its own. */
    private static final int MIN_RUN_BYTES = 256 << 10;

    private final FileSpace space;
    private final DatasetSpec spec;
    private long address = FileSpace.UNDEFINED;
    private boolean published;
    /** Whether all was written at once, as most datasets are. That needs no ranges. */
    private boolean filled;

    /** The start and the end of each range of elements that was written. Elsewhere there is nothing to read back. */
    private final NavigableMap<Long, Long> written = new TreeMap<>();

    ContiguousValues(FileSpace space, DatasetSpec spec) {
        this.space = space;
        this.spec = spec;
    }

    /** Values that other processes have written. */
    ContiguousValues(FileSpace space, DatasetSpec spec, long address) {
        this(space, spec);
        this.address = address;
    }

    @Override
    public ChunkGrid grid() {
        return new ChunkGrid(
                ChunkGrid.chooseRun(spec.shape().extent(), spec.type().size(), PooledBuffer.TRANSFER_BYTES));
    }

    @Override
    public boolean takesWhole(Box box, Box dataset) {
        return box.count() == spec.shape().count()
                || (box.count() * spec.type().size() >= MIN_RUN_BYTES && Boxes.isOneRun(box, spec.shape()));
    }

    @Override
    public void takeWhole(BoxValues values, List<Runnable> jobs) {
        RawArray array = array();
        markWritten(values.box());
        if (values.byteCount() <= MergingFile.MAX_MERGED_BYTES) {
            array.write(space.file(), values.box(), values, RawArray.Background.NONE);
            return;
        }
        for (Box piece :
                values.box().split(PooledBuffer.TRANSFER_BYTES / spec.type().size())) {
            jobs.add(() -> array.write(space.file(), piece, values, RawArray.Background.NONE));
        }
    }

    @Override
    public void put(List<Layers> windows) {
        RawArray array = array();
        for (Layers window : windows) {
            window.write(space.file(), array, markWritten(window.inside()));
        }
    }

    @Override
    public void describe(Header header) {
        published = true;
        header.message(Message.LAYOUT).u8(3).u8(1).u64(address).u64(spec.byteCount());
        header.endMessage();
    }

    private synchronized RawArray array() {
        if (address == FileSpace.UNDEFINED) {
            address = space.reserve(spec.byteCount());
        } else if (published) {
            address = space.copy(address, spec.byteCount());
        }
        published = false;
        return new RawArray(address, spec.shape());
    }

    /** Returns whether any of a run was written before. */
    private synchronized boolean markWritten(Box run) {
        if (filled || run.count() == spec.shape().count()) {
            boolean met = filled || !written.isEmpty();
            filled = true;
            return met;
        }
        long start = Boxes.flatIndex(run, spec.shape());
        long end = start + run.count();
        boolean met = false;
        for (Map.Entry<Long, Long> range = written.lowerEntry(end);
                range != null && range.getValue() > start;
                range = written.lowerEntry(end)) {
            met = true;
            start = Math.min(start, range.getKey());
            end = Math.max(end, range.getValue());
            written.remove(range.getKey());
        }
        written.put(start, end);
        return met;
    }
}
