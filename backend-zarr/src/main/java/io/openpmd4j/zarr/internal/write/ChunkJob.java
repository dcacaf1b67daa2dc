package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import io.openpmd4j.zarr.internal.array.BoxReader;
import io.openpmd4j.zarr.internal.array.ByteCodecs;
import io.openpmd4j.zarr.internal.array.Tiling;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Makes one chunk file from what several writers stored of it. The file appears by a rename, so a job can be repeated.
 *
 * @param target its path in the shared directory
 * @param layers the later covers the earlier, and only the first may be a whole chunk
 */
record ChunkJob(String target, DatasetSpec spec, Box chunk, List<Fragment> layers) {
    static byte[] toAssemblyStep(List<ChunkJob> jobs) {
        if (jobs.isEmpty()) {
            return new byte[0];
        }
        WireOutput out = new WireOutput().number(jobs.size());
        for (ChunkJob job : jobs) {
            out.text(job.target).spec(job.spec).box(job.chunk).number(job.layers.size());
            job.layers.forEach(layer -> layer.write(out));
        }
        return out.toBytes();
    }

    static void runAll(FormatContext context, Path directory, byte[] step) {
        WireInput in = new WireInput(step);
        List<ChunkJob> jobs = new ArrayList<>();
        long bytes = 0;
        for (int left = in.count(); left > 0; left--) {
            ChunkJob job = new ChunkJob(in.path(), in.spec(), in.box(), new ArrayList<>());
            for (int layers = in.count(); layers > 0; layers--) {
                job.layers.add(Fragment.read(in));
            }
            jobs.add(job);
            bytes += job.bytesToBuild();
        }
        context.workers().forEach(jobs, bytes, job -> job.run(context, directory));
    }

    /** Writes a file, from values that have all of it that lies inside the dataset. */
    static void write(FormatContext context, Path path, DatasetSpec spec, Box box, BoxValues from) {
        Tiling tiling = Tiling.of(spec);
        List<Layers> chunks = new ArrayList<>();
        for (Box chunk : new ChunkGrid(tiling.chunk()).chunksOf(box.intersection(spec.shape()))) {
            chunks.add(new Layers(chunk, spec.shape(), List.of(from)));
        }
        ChunkFile content = new ChunkFile(spec, tiling, box);
        try (WritableFile file = context.output().create(path)) {
            content.write(file, chunks);
            content.finish(file);
            if (context.sync()) {
                file.sync();
            }
        }
    }

    /** Returns 0 for a chunk that only has to be moved. */
    long bytesToBuild() {
        return layers.size() == 1 && layers.get(0).isWholeChunk()
                ? 0
                : chunk.count() * spec.type().size();
    }

    private void run(FormatContext context, Path directory) {
        WritableStorage storage = context.output();
        Path path = directory.resolve(target);
        Path built = directory.resolve(layers.get(0).file());
        if (bytesToBuild() > 0) {
            built = directory.resolve(UUID.randomUUID().toString());
            build(context, directory, built);
        }
        try {
            storage.rename(built, path);
        } catch (StorageException e) {
            // Another run of this job may have moved it.
            if (storage.kind(path) != Kind.FILE) {
                throw e;
            }
        }
    }

    private void build(FormatContext context, Path directory, Path built) {
        try (PooledBuffer scratch = PooledBuffer.heap(ChunkCache.bytesOf(chunk, spec.type()))) {
            Slab whole = Slab.ofBytes(spec.type(), chunk, scratch.buffer());
            whole.clear(chunk);
            for (int next = 0; next < layers.size(); ) {
                String name = layers.get(next).file();
                try (ReadableFile file = context.storage().openToRead(directory.resolve(name))) {
                    for (; next < layers.size() && layers.get(next).file().equals(name); next++) {
                        read(context, layers.get(next), file, whole, scratch.buffer());
                    }
                }
            }
            write(context, built, spec, chunk, whole);
        }
    }

    private void read(FormatContext context, Fragment layer, ReadableFile file, Slab whole, ByteBuffer bytes) {
        if (layer.isWholeChunk() && spec.encoded()) {
            BoxReader.decodeWhole(file, ByteCodecs.encoder(spec), bytes.duplicate());
        } else {
            context.rawReader().read(file, List.of(new RawArray(Math.max(0, layer.position()), layer.box())), whole);
        }
    }
}
