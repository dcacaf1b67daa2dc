package io.openpmd4j.internal.bulk;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns boxes that arrive in any order into whole chunks, for formats that compress chunk by chunk.
 *
 * <p>A chunk is encoded as soon as it is covered, on all threads. Until then it waits in memory, or, once the budget is used up,
 * uncompressed in a spill file.
 */
public final class ChunkAssembler implements AutoCloseable {

    private final WritableStorage storage;
    private final Path spillPath;
    private final Workers workers;
    private final Map<ChunkStore, Map<Box, Partial>> waiting = new ConcurrentHashMap<>();

    private @Nullable WritableFile spill;
    private long spillEnd;
    private int spilled;

    /** A box for a dataset. Stores are told apart by identity. */
    public record Write(ChunkStore store, Slab data) {}

    private record Target(ChunkStore store, Box chunk) {}

    private static final class Partial {
        @Nullable
        ByteBuffer memory;

        long spillPosition;
        /** Overlapping boxes count twice. That only stores the chunk early; a later box fetches it again. */
        long covered;
    }

    /** The spill file is created at {@code spillPath} on need, and deleted when nothing waits in it. */
    public ChunkAssembler(WritableStorage storage, Path spillPath, Workers workers) {
        this.storage = storage;
        this.spillPath = spillPath;
        this.workers = workers;
    }

    /** Takes boxes in order; where they overlap the later wins. Nothing refers to their memory afterwards. */
    public void write(List<Write> writes) {
        Map<Target, List<Slab>> byChunk = new LinkedHashMap<>();
        long bytes = 0;
        for (Write write : writes) {
            bytes += write.data().byteCount();
            for (Box chunk : write.store().grid().chunksOf(write.data().box())) {
                byChunk.computeIfAbsent(new Target(write.store(), chunk), key -> new ArrayList<>(1))
                        .add(write.data());
            }
        }
        workers.forEach(List.copyOf(byChunk.entrySet()), bytes, job -> merge(job.getKey(), job.getValue()));
    }

    /** Stores the incomplete chunks of these datasets, with zeros where nothing was written. */
    public void finish(Collection<? extends ChunkStore> stores) {
        List<Target> targets = new ArrayList<>();
        long bytes = 0;
        for (ChunkStore store : stores) {
            for (Box chunk : waiting.getOrDefault(store, Map.of()).keySet()) {
                targets.add(new Target(store, chunk));
                bytes += chunk.count() * store.type().size();
            }
        }
        workers.forEach(targets, bytes, this::complete);
        discard(stores);
    }

    /** Forgets the incomplete chunks of these datasets. */
    public void discard(Collection<? extends ChunkStore> stores) {
        for (ChunkStore store : stores) {
            Map<Box, Partial> partials = waiting.remove(store);
            if (partials != null) {
                partials.values().forEach(this::release);
            }
        }
        if (spilled == 0) {
            deleteSpill();
        }
    }

    @Override
    public void close() {
        discard(List.copyOf(waiting.keySet()));
        deleteSpill();
    }

    private synchronized void deleteSpill() {
        WritableFile file = spill;
        if (file != null) {
            spill = null;
            spillEnd = 0;
            file.close();
            storage.delete(spillPath);
        }
    }

    private void merge(Target target, List<Slab> slabs) {
        ChunkStore store = target.store();
        Box chunk = target.chunk();
        Map<Box, Partial> partials = waiting.computeIfAbsent(store, key -> new ConcurrentHashMap<>());
        Partial partial = partials.get(chunk);
        if (partial == null) {
            long valid = chunk.intersection(store.dataset()).count();
            boolean replaced = false;
            long covered = 0;
            for (Slab slab : slabs) {
                long count = chunk.intersection(slab.box()).count();
                replaced |= count == valid;
                covered += count;
            }
            try (PooledBuffer scratch = PooledBuffer.heap(ChunkCache.bytesOf(chunk, store.type()))) {
                ByteBuffer bytes = scratch.buffer();
                boolean needsBackground = !replaced || valid < chunk.count();
                if (needsBackground && (replaced || !store.get(chunk, bytes.duplicate()))) {
                    Arrays.fill(bytes.array(), bytes.arrayOffset(), bytes.arrayOffset() + bytes.limit(), (byte) 0);
                }
                copy(slabs, Slab.ofBytes(store.type(), chunk, bytes));
                if (covered >= needed(target)) {
                    store.put(chunk, bytes);
                } else {
                    partials.put(chunk, park(bytes, covered));
                }
            }
            return;
        }
        for (Slab slab : slabs) {
            Box region = chunk.intersection(slab.box());
            partial.covered += region.count();
            if (partial.memory != null) {
                slab.copyTo(region, Slab.ofBytes(store.type(), chunk, partial.memory));
            } else {
                new RawArray(spillFile(), partial.spillPosition, chunk).write(region, slab);
            }
        }
        if (partial.covered >= needed(target)) {
            complete(target);
        }
    }

    private static void copy(List<Slab> slabs, Slab chunk) {
        for (Slab slab : slabs) {
            slab.copyTo(chunk.box().intersection(slab.box()), chunk);
        }
    }

    private static long needed(Target target) {
        Box dataset = target.store().dataset();
        if (target.store().growable() && dataset.rank() > 0) {
            dataset = dataset.withRange(0, 0, target.chunk().end(0));
        }
        return target.chunk().intersection(dataset).count();
    }

    private Partial park(ByteBuffer bytes, long covered) {
        Partial partial = new Partial();
        partial.covered = covered;
        if (MemoryBudget.tryReserve(MemoryBudget.footprint(bytes.remaining()))) {
            partial.memory = ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
            return partial;
        }
        synchronized (this) {
            partial.spillPosition = spillEnd;
            spillEnd += bytes.remaining();
            spilled++;
        }
        spillFile().write(bytes, partial.spillPosition);
        return partial;
    }

    private void complete(Target target) {
        Partial partial =
                requireNonNull(requireNonNull(waiting.get(target.store())).remove(target.chunk()));
        try {
            if (partial.memory != null) {
                target.store().put(target.chunk(), partial.memory);
            } else {
                try (PooledBuffer scratch = PooledBuffer.heap(
                        ChunkCache.bytesOf(target.chunk(), target.store().type()))) {
                    spillFile().read(scratch.buffer(), partial.spillPosition);
                    target.store().put(target.chunk(), scratch.buffer().flip());
                }
            }
        } finally {
            release(partial);
        }
    }

    private synchronized void release(Partial partial) {
        if (partial.memory != null) {
            MemoryBudget.unreserve(MemoryBudget.footprint(partial.memory.capacity()));
        } else {
            spilled--;
        }
    }

    private synchronized WritableFile spillFile() {
        if (spill == null) {
            storage.delete(spillPath);
            spill = storage.create(spillPath);
        }
        return spill;
    }
}
