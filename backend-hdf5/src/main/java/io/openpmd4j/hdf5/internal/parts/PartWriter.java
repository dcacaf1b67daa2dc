package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.wire.WireOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores one process' parts. Whatever has a known place goes straight into the HDF5 file: boxes of an uncompressed dataset
 * of fixed shape, and whole chunks of a filtered one. The rest waits for the assembly, raw, in a file for each part.
 *
 * <pre>block list:  the part's name, and for each dataset: path, layout or nothing, fragments (oldest first)</pre>
 */
final class PartWriter implements PartFormat.Writer {
    /** Less than this of a dataset, in one batch, is copied more quickly than it is claimed. */
    private static final int MIN_CLAIMED_BYTES = 32 << 10;

    /** Shorter runs take many times as long to write one by one as to write twice. */
    private static final int MIN_RUN_BYTES = 256;

    /** A dataset gets a range for all its elements once the writers together seem to fill this fraction of it. */
    private static final int MIN_FILLED_FRACTION = 32;

    /** Tasks do not know how many they are. */
    private static final int ASSUMED_TASKS = 256;

    private final FormatContext context;
    private final FileRules rules;
    private final Path directory;
    private final String name;
    private final @Nullable Path series;
    private final Map<Draft, OpenPart> open = new HashMap<>();
    private long parts;

    private static final class OpenPart {
        final String name;
        final Map<String, OpenDataset> datasets = new LinkedHashMap<>();
        long waitingBytes;

        OpenPart(String name) {
            this.name = name;
        }
    }

    private static final class OpenDataset {
        final List<Fragment> fragments = Collections.synchronizedList(new ArrayList<>());
        long storedBytes;

        @Nullable
        Claims claims;

        @Nullable
        RawLayout layout;
    }

    /** A batch's boxes of one dataset, the later over the earlier. */
    private static final class Arrived {
        final DatasetSpec spec;
        final List<BoxValues> values;
        final List<Box> boxes = new ArrayList<>();
        private final BoxIndex index;

        Arrived(DatasetSpec spec, List<BoxValues> values) {
            this.spec = spec;
            this.values = values;
            values.forEach(one -> boxes.add(one.box()));
            index = new BoxIndex(boxes);
        }

        /** Returns few boxes that do not overlap, and have just the elements that have arrived. */
        List<Box> joined() {
            Map<Integer, List<Box>> cut = BoxIndex.visibleParts(boxes);
            List<Box> visible = new ArrayList<>();
            for (int i = 0; i < boxes.size(); i++) {
                visible.addAll(cut.getOrDefault(i, List.of(boxes.get(i))));
            }
            return Boxes.join(visible, Long.MAX_VALUE);
        }

        List<BoxValues> meeting(Box region) {
            List<BoxValues> found = new ArrayList<>();
            for (int position : index.meeting(region)) {
                found.add(values.get(position));
            }
            return found;
        }

        BoxValues within(Box region) {
            List<BoxValues> found = meeting(region);
            return found.size() == 1 ? found.get(0) : new Layers(region, region, found);
        }
    }

    PartWriter(FormatContext context, FileRules rules, Path own) {
        this.context = context;
        this.rules = rules;
        directory = Staging.parentOf(own);
        name = String.valueOf(own.getFileName());
        series = SharedFile.announced(context, directory);
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        Map<DraftNode, List<BoxValues>> byDataset = new LinkedHashMap<>();
        for (Piece piece : pieces) {
            byDataset.computeIfAbsent(piece.dataset(), key -> new ArrayList<>()).add(piece.data());
        }
        try (Batch batch = new Batch(draft)) {
            byDataset.forEach((dataset, values) -> batch.add(dataset.path(), new Arrived(dataset.spec(), values)));
            batch.writes.run();
        }
    }

    @Override
    public byte[] finish(Draft draft) {
        OpenPart part = partOf(draft);
        if (context.sync() && !part.datasets.isEmpty()) {
            try (SharedFile shared = openShared(draft)) {
                shared.file().sync();
            }
        }
        WireOutput out = new WireOutput().text(part.name).number(part.datasets.size());
        part.datasets.forEach((path, dataset) -> out.text(path)
                .bytes(dataset.layout == null ? new byte[0] : dataset.layout.toBytes())
                .list(dataset.fragments, fragment -> fragment.write(out)));
        return out.toBytes();
    }

    /** The claims of a discarded part stay, since they tell the publisher that it has left values behind. */
    @Override
    public void forget(Draft draft) {
        OpenPart part = open.remove(draft);
        if (part != null && part.waitingBytes > 0) {
            context.output().delete(directory.resolve(part.name));
        }
    }

    /** No file is open between calls. */
    @Override
    public void close() {}

    private OpenPart partOf(Draft draft) {
        return open.computeIfAbsent(draft, key -> new OpenPart(name + "." + parts++));
    }

    private SharedFile openShared(Draft draft) {
        return new SharedFile(context, rules, directory, series, draft.index());
    }

    private final class Batch implements AutoCloseable {
        private final OpenPart part;
        private final SharedFile shared;
        private final BulkWrites writes;
        private @Nullable WritableFile waiting;

        Batch(Draft draft) {
            part = partOf(draft);
            shared = openShared(draft);
            writes = new BulkWrites(context, shared);
        }

        void add(String path, Arrived arrived) {
            OpenDataset dataset = part.datasets.computeIfAbsent(path, key -> new OpenDataset());
            List<Box> rest = arrived.joined();
            // Where growable rows end up is not known yet, and in an object store no file is shared.
            if (!arrived.spec.growable() && !context.storage().isRemote()) {
                Codec codec = rules.codec(arrived.spec);
                rest = codec == null
                        ? addInPlace(path, dataset, arrived, rest)
                        : addWholeChunks(dataset, arrived, rest, codec);
            }
            for (Box box : rest) {
                WritableFile file = waitingFile();
                RawArray array = new RawArray(part.waitingBytes, box);
                part.waitingBytes += box.count() * arrived.spec.type().size();
                addRaw(file, array, box, arrived);
                dataset.fragments.add(new Fragment(box, part.name, array, 0));
            }
        }

        /** Returns the boxes that are left. */
        private List<Box> addWholeChunks(OpenDataset dataset, Arrived arrived, List<Box> boxes, Codec codec) {
            Box shape = arrived.spec.shape();
            ChunkGrid grid = new ChunkGrid(DatasetPlan.filteredChunk(rules, arrived.spec));
            List<Box> rest = new ArrayList<>();
            for (Box box : boxes) {
                for (Box chunk : grid.chunksOf(box)) {
                    if (box.contains(chunk.intersection(shape))) {
                        writes.add(new Layers(chunk, shape, arrived.meeting(chunk)), codec, dataset.fragments::add);
                    } else {
                        rest.add(chunk.intersection(box));
                    }
                }
            }
            return Boxes.join(rest, Long.MAX_VALUE);
        }

        /** Returns the boxes that are left. */
        private List<Box> addInPlace(String path, OpenDataset dataset, Arrived arrived, List<Box> boxes) {
            long bytes = 0;
            for (Box box : boxes) {
                bytes += box.count() * arrived.spec.type().size();
            }
            dataset.storedBytes += bytes;
            if (bytes < MIN_CLAIMED_BYTES) {
                return boxes;
            }
            if (dataset.claims == null) {
                dataset.claims = new Claims(context.output(), shared.directory(), path, arrived.spec);
            }
            Claims claims = dataset.claims;
            if (dataset.layout == null) {
                dataset.layout = claims.agree(shared, propose(dataset, arrived, boxes));
            }
            RawLayout layout = dataset.layout;
            List<Box> wanted = layout == null ? List.of() : withLongRuns(layout, boxes);
            if (layout == null || wanted.isEmpty()) {
                return boxes;
            }
            List<Box> granted = claims.claim(part.name, layout, wanted);
            for (Box box : granted) {
                for (RawArray array : layout.arraysOf(box)) {
                    addRaw(shared.file(), array, box.intersection(array.box()), arrived);
                }
                dataset.fragments.add(Fragment.inPlace(box));
            }
            return granted.equals(boxes) ? List.of() : BoxIndex.without(boxes, granted);
        }

        /** Returns null if a range for the whole dataset might stay mostly empty, or is of no use to this writer. */
        private @Nullable RawLayout propose(OpenDataset dataset, Arrived arrived, List<Box> boxes) {
            long[] requested = rules.requestedChunk(arrived.spec);
            RawLayout layout = new RawLayout(
                    arrived.spec,
                    requested.length > 0 ? requested : RawLayout.chunkFor(arrived.spec, arrived.boxes, boxes),
                    0);
            int ranks = context.options().rank().count();
            double expected = (double) dataset.storedBytes * (ranks > 1 ? ranks : ASSUMED_TASKS);
            return expected * MIN_FILLED_FRACTION >= layout.bytes()
                            && !withLongRuns(layout, boxes).isEmpty()
                    ? layout
                    : null;
        }

        /** Returns none if many have short runs, since the assembly then rewrites what lies between those anyway. */
        private List<Box> withLongRuns(RawLayout layout, List<Box> boxes) {
            List<Box> chosen = new ArrayList<>();
            long inLong = 0;
            long inShort = 0;
            for (Box box : boxes) {
                if (layout.meanRunBytes(box) >= MIN_RUN_BYTES) {
                    chosen.add(box);
                    inLong += box.count();
                } else {
                    inShort += box.count();
                }
            }
            return inShort > inLong / 8 ? List.of() : chosen;
        }

        private void addRaw(WritableFile file, RawArray array, Box box, Arrived arrived) {
            writes.add(file, array, box, arrived.spec.type(), arrived::within, RawArray.Background.NONE);
        }

        private WritableFile waitingFile() {
            if (waiting == null) {
                Path path = directory.resolve(part.name);
                waiting = part.waitingBytes > 0
                        ? context.output().openToWrite(path)
                        : context.output().create(path);
            }
            return waiting;
        }

        @Override
        public void close() {
            try (shared) {
                if (waiting != null) {
                    waiting.close();
                }
            }
        }
    }
}
