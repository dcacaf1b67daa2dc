package io.openpmd4j.hdf5.internal.parts;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts fragments that have waited into the HDF5 file. Running it again, or twice at once, is harmless: raw values go to the
 * same place each time, and a filtered chunk to a new one.
 *
 * @param box what it writes: a filtered chunk, or a box of {@code target}
 * @param target null for a filtered chunk
 * @param background what lies in the gaps of the layers
 * @param layers the later covers the earlier
 */
record AssemblyJob(
        DatasetSpec spec, Box box, @Nullable RawArray target, RawArray.Background background, List<Fragment> layers) {

    /** Serializes the jobs of one writer, which names the file for its results. */
    @SuppressWarnings("ReferenceEquality") // The jobs of a dataset share its declaration.
    static byte[] toStep(long index, String results, List<AssemblyJob> jobs) {
        if (jobs.isEmpty()) {
            return new byte[0];
        }
        WireOutput out = new WireOutput().number(index).text(results).number(jobs.size());
        DatasetSpec latest = null;
        for (AssemblyJob job : jobs) {
            boolean same = job.spec == latest;
            out.flag(same);
            if (!same) {
                out.spec(job.spec);
            }
            latest = job.spec;
            out.box(job.box).flag(job.target != null);
            if (job.target != null) {
                out.number(job.target.position()).box(job.target.box());
            }
            out.text(job.background.name()).list(job.layers, layer -> layer.write(out));
        }
        return out.toBytes();
    }

    /** Runs a step, and leaves a file that says where its filtered chunks are, in the order of their jobs. */
    static void runStep(FormatContext context, FileRules rules, Path directory, byte[] step) {
        WireInput in = new WireInput(step);
        long index = in.number();
        Path results = directory.resolve(in.path());
        Path series = SharedFile.announced(context, directory);
        Map<Integer, Fragment> chunks = new ConcurrentSkipListMap<>();
        try (SharedFile shared = new SharedFile(context, rules, directory, series, index);
                FragmentReader reader = new FragmentReader(context, directory, shared.file())) {
            BulkWrites writes = new BulkWrites(context, shared);
            DatasetSpec spec = null;
            Codec codec = null;
            for (int next = 0, count = in.count(); next < count; next++) {
                if (!in.flag()) {
                    spec = in.spec();
                    codec = rules.codec(spec);
                }
                AssemblyJob job = read(requireNonNull(spec), in);
                Layers values = job.values(reader, codec);
                int position = next;
                if (job.target == null) {
                    writes.add(values, requireNonNull(codec), chunk -> chunks.put(position, chunk));
                } else {
                    writes.add(shared.file(), job.target, job.box, values.type(), piece -> values, job.background);
                }
            }
            writes.run();
            if (context.sync()) {
                shared.file().sync();
            }
        }
        if (!chunks.isEmpty()) {
            WireOutput out = new WireOutput();
            out.list(chunks.values(), chunk -> chunk.write(out));
            MessageFile.post(
                    context.output(), directory.resolve(MessageFile.uniqueName()), results, List.of(out.toBytes()));
        }
    }

    long byteCount() {
        return box.count() * spec.type().size();
    }

    private static AssemblyJob read(DatasetSpec spec, WireInput in) {
        return new AssemblyJob(
                spec,
                in.box(),
                in.flag() ? new RawArray(in.number(), in.box()) : null,
                RawArray.Background.valueOf(in.text()),
                in.list(() -> Fragment.read(in)));
    }

    private Layers values(FragmentReader reader, @Nullable Codec codec) {
        List<BoxValues> values = new ArrayList<>(layers.size());
        for (Fragment layer : layers) {
            values.add(reader.valuesOf(layer, spec.type(), codec));
        }
        return new Layers(box, spec.shape(), values);
    }
}
