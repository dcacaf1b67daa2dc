package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Collects the writes of one batch or assembly step, none of which overlap, and runs them on all threads. */
final class BulkWrites {
    /** Each group of filtered chunks costs a reservation, and a buffer of up to this size. */
    private static final int MAX_GROUP_BYTES = 4 << 20;

    private final FormatContext context;
    private final SharedFile shared;
    private final List<Raw> raw = new ArrayList<>();
    private final List<Filtered> filtered = new ArrayList<>();

    private record Raw(WritableFile file, RawArray array, Box box, BoxValues values, RawArray.Background background) {
        long bytes() {
            return box.count() * values.type().size();
        }
    }

    private record Filtered(Layers chunk, Codec codec, Consumer<Fragment> stored) {}

    BulkWrites(FormatContext context, SharedFile shared) {
        this.context = context;
        this.shared = shared;
    }

    /**
     * Writes a box of an array, and no byte beside it.
     *
     * @param values gives those of each piece of the box
     * @param background what fills their gaps, which only a box that is one run of the array may have
     */
    void add(
            WritableFile file,
            RawArray array,
            Box box,
            DataType type,
            Function<Box, BoxValues> values,
            RawArray.Background background) {
        for (Box piece : box.split(PooledBuffer.TRANSFER_BYTES / type.size())) {
            raw.add(new Raw(file, array, piece, values.apply(piece), background));
        }
    }

    /** Encodes a chunk into a new range of the HDF5 file. {@code stored} is told where, on any thread. */
    void add(Layers chunk, Codec codec, Consumer<Fragment> stored) {
        filtered.add(new Filtered(chunk, codec, stored));
    }

    void run() {
        List<Runnable> jobs = new ArrayList<>();
        long filteredBytes = 0;
        for (Filtered one : filtered) {
            filteredBytes += one.chunk().byteCount();
        }
        long groupBytes = Math.min(
                MAX_GROUP_BYTES, filteredBytes / (4L * context.workers().threads()));
        long bytes = addJobs(
                filtered,
                one -> one.chunk().byteCount(),
                Math.max(groupBytes, MergingFile.MAX_MERGED_BYTES),
                this::writeFiltered,
                jobs);
        bytes += addJobs(raw, Raw::bytes, PooledBuffer.TRANSFER_BYTES, BulkWrites::writeRaw, jobs);
        context.workers().forEach(jobs, bytes, Runnable::run);
    }

    /** Adds a job for each group of items of about this size, and returns the size of all. */
    private static <T> long addJobs(
            List<T> items, ToLongFunction<T> size, long groupBytes, Consumer<List<T>> action, List<Runnable> jobs) {
        long total = 0;
        for (int next = 0; next < items.size(); ) {
            int first = next;
            for (long start = total; next < items.size() && total - start < groupBytes; next++) {
                total += size.applyAsLong(items.get(next));
            }
            List<T> group = items.subList(first, next);
            jobs.add(() -> action.accept(group));
        }
        return total;
    }

    private static void writeRaw(List<Raw> group) {
        for (int next = 0; next < group.size(); ) {
            WritableFile file = group.get(next).file();
            MergingFile merging = new MergingFile(file);
            try {
                for (; next < group.size() && group.get(next).file().equals(file); next++) {
                    Raw write = group.get(next);
                    if (Boxes.isOneRun(write.box(), write.array().box())) {
                        write.array().write(merging, write.box(), write.values(), write.background());
                    } else {
                        writeRows(write);
                    }
                }
                merging.drain();
            } finally {
                merging.abandon();
            }
        }
    }

    private static void writeRows(Raw write) {
        DataType type = write.values().type();
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            ByteBuffer bytes = scratch.buffer();
            write.values().copyTo(Slab.ofBytes(type, write.box(), bytes));
            for (Runs runs = new Runs(write.box(), write.box(), write.array().box()); runs.next(); ) {
                bytes.limit((int) (runs.first() + runs.length()) * type.size())
                        .position((int) runs.first() * type.size());
                write.file().write(bytes, write.array().position() + runs.second() * type.size());
            }
        }
    }

    private void writeFiltered(List<Filtered> group) {
        int room = 0;
        for (Filtered one : group) {
            room = Math.addExact(
                    room,
                    one.codec()
                            .maxEncodedSize(ChunkCache.bytesOf(
                                    one.chunk().box(), one.chunk().type())));
        }
        int[] starts = new int[group.size() + 1];
        long address;
        try (PooledBuffer scratch = PooledBuffer.heap(room)) {
            ByteBuffer encoded = scratch.buffer();
            for (int i = 0; i < group.size(); i++) {
                try (PooledBuffer elements = group.get(i).chunk().gather(null)) {
                    group.get(i).codec().encode(elements.buffer(), encoded);
                }
                starts[i + 1] = encoded.position();
            }
            address = shared.end().reserve(encoded.flip().remaining());
            shared.file().write(encoded, address);
        }
        for (int i = 0; i < group.size(); i++) {
            Layers chunk = group.get(i).chunk();
            RawArray place = new RawArray(address + starts[i], chunk.box());
            group.get(i).stored().accept(new Fragment(chunk.inside(), "", place, starts[i + 1] - starts[i]));
        }
    }
}
