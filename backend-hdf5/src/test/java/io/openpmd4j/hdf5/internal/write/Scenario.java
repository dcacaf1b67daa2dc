package io.openpmd4j.hdf5.internal.write;

import static io.openpmd4j.hdf5.internal.write.ModelledFile.declare;
import static io.openpmd4j.hdf5.internal.write.ModelledFile.fixed;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Files that between them use every structure of the writer. */
enum Scenario {
    TYPES,
    ATTRIBUTES,
    LAYOUTS,
    WIDE_GROUPS,
    CHANGING_ROOT,
    INTERLEAVED_ITERATIONS,
    MANY_ITERATIONS,
    ALL_REMOVED;

    private static final long[] ANY_CHUNKS = {};

    /** Writes the file, and returns its listing. */
    Set<String> write(Path path) {
        try (ModelledFile file = ModelledFile.create(path)) {
            file.publishRoot();
            switch (this) {
                case TYPES -> types(file);
                case ATTRIBUTES -> attributes(file);
                case LAYOUTS -> layouts(file);
                case WIDE_GROUPS -> wideGroups(file);
                case CHANGING_ROOT -> changingRoot(file);
                case INTERLEAVED_ITERATIONS -> interleaved(file);
                case MANY_ITERATIONS -> manyIterations(file);
                case ALL_REMOVED -> {
                    file.publish(file.smallIteration(1), file.smallIteration(2));
                    file.remove(2, 1);
                }
            }
            return file.expected();
        }
    }

    private static void types(ModelledFile file) {
        Draft draft = Draft.ofIteration(-1);
        for (DataType type : DataType.values()) {
            if (type == DataType.STRING) {
                continue;
            }
            for (long[] shape : new long[][] {{}, {1}, {2, 3, 2}, {0}, {4, 0}}) {
                String name = type + "/" + shape.length + "d" + Box.whole(shape).count();
                file.fill(draft, name, fixed(type, shape));
                Attribute value = Attribute.ofBytes(
                        type, file.randomBytes(type, Box.whole(shape).count()));
                draft.obtain(name).attributes().put("value", value.withShape(shape));
                file.fill(
                        draft,
                        name + "z",
                        new DatasetSpec(type, Box.whole(shape), true, ANY_CHUNKS, Compression.deflate(1)));
            }
            declare(draft, type + "/unwritten", fixed(type, 5));
        }
        file.publish(draft);
    }

    private static void attributes(ModelledFile file) {
        Draft draft = Draft.ofIteration(0);
        Map<String, Attribute> texts = draft.obtain("Größe/" + "n".repeat(300)).attributes();
        texts.put("empty", Attribute.of(""));
        texts.put("µ", Attribute.of("10 µm"));
        texts.put(
                "latin",
                Attribute.ofTextBytes(List.of(new byte[] {'a', (byte) 0xB5})).withShape());
        texts.put("table", Attribute.of(List.of("x", "", "θ", "longest")).withShape(2, 2));
        texts.put("none", Attribute.of(List.of()));
        for (int size = 65_490; size < 65_510; size++) {
            draft.obtain("limit/" + size)
                    .attributes()
                    .put("a", Attribute.ofBytes(DataType.UINT8, file.randomBytes(DataType.UINT8, size)));
        }
        file.fill(draft, "Dense", fixed(DataType.INT32, 4));
        for (DraftNode node : List.of(draft.obtain("Dense"), file.root.top())) {
            for (int i = 0; i < 300; i++) {
                int count = i % 30 == 7 ? 9000 + i : 2;
                node.attributes()
                        .put("a" + i, Attribute.ofBytes(DataType.INT64, file.randomBytes(DataType.INT64, count)));
                draft.top().attributes().put("small" + i, Attribute.of(i));
            }
            node.attributes().put("deck", Attribute.of("a line of input\n".repeat(5000)));
        }
        file.publishRoot(draft);
    }

    private static void layouts(ModelledFile file) {
        Draft draft = Draft.ofIteration(7);
        Random random = new Random(2);
        int number = 0;
        for (Compression compression :
                List.of(Compression.NONE, Compression.deflate(1), Compression.parse("deflate:6:noshuffle"))) {
            for (long[] chunks : new long[][] {ANY_CHUNKS, {3, 5}, {500, 7}}) {
                for (boolean growable : new boolean[] {false, true}) {
                    DatasetSpec spec =
                            new DatasetSpec(DataType.FLOAT64, Box.whole(40, 31), growable, chunks, compression);
                    DraftNode dataset = declare(draft, "d" + number++, spec);
                    for (int step = 0; step < 12; step++) {
                        if (growable && step % 3 == 2) {
                            dataset.declare(spec.withShape(Box.whole(30L * step, 31L + 5L * step)));
                        }
                        file.write(draft, dataset, randomBox(dataset.spec().shape(), random));
                    }
                }
            }
        }
        file.fill(
                draft,
                "threeLevels",
                new DatasetSpec(DataType.INT16, Box.whole(9001), true, new long[] {2}, Compression.NONE));
        file.fill(
                draft,
                "large",
                new DatasetSpec(DataType.INT64, Box.whole(50, 70, 90), false, ANY_CHUNKS, Compression.deflate(1)));
        for (int i = 0; i < 45; i++) {
            file.fill(
                    draft,
                    "tooManyToHold/" + i,
                    new DatasetSpec(DataType.INT64, Box.whole(12_500), true, ANY_CHUNKS, Compression.NONE));
        }
        DatasetSpec grown = new DatasetSpec(DataType.UINT8, Box.whole(5), true, ANY_CHUNKS, Compression.deflate(1));
        file.fill(draft, "grownUnwritten", grown);
        declare(draft, "grownUnwritten", grown.withShape(Box.whole(3_000_000)));
        file.publish(draft);
    }

    private static void wideGroups(ModelledFile file) {
        Draft draft = Draft.ofIteration(1);
        for (int i = 0; i < 2500; i++) {
            draft.obtain("wide/é" + i * 7919 % 10_007);
            file.root.obtain("custom/" + i % 70);
        }
        file.publishRoot(draft);
        file.root.obtain("custom/35/late").attributes().put("a", Attribute.of(1));
        file.publishRoot();
    }

    private static void changingRoot(ModelledFile file) {
        Random random = new Random(3);
        DatasetSpec growing = new DatasetSpec(DataType.INT64, Box.whole(0), true, ANY_CHUNKS, Compression.NONE);
        List<DraftNode> datasets = List.of(
                declare(file.root, "a/small", fixed(DataType.INT32, 10, 10)),
                declare(file.root, "a/b/large", fixed(DataType.INT64, 400, 400)),
                declare(
                        file.root,
                        "data/packed",
                        new DatasetSpec(
                                DataType.INT32, Box.whole(90), false, new long[] {20}, Compression.deflate(1))));
        file.root.top().attributes().put("deck", Attribute.of("input\n".repeat(1000)));
        for (int round = 0; round < 6; round++) {
            for (DraftNode dataset : datasets) {
                file.write(file.root, dataset, randomBox(dataset.spec().shape(), random));
            }
            DraftNode log = declare(file.root, "log", growing.withShape(Box.whole(5000L * (round + 1))));
            file.write(file.root, log, Box.of(5000L * round, 5000));
            file.root.obtain("data").attributes().put("round", Attribute.of(round));
            file.publishRoot(file.smallIteration(round));
        }
        // Changes that are never published must leave the published values alone.
        for (DraftNode dataset : datasets) {
            file.write(file.root, dataset, dataset.spec().shape());
        }
        file.write(file.root, file.root.obtain("log"), Box.of(0, 30_000));
        file.publish(file.smallIteration(6));
    }

    private static void interleaved(ModelledFile file) {
        Draft slow = Draft.ofIteration(10);
        DraftNode partly = declare(slow, "partly", fixed(DataType.INT64, 50_000));
        file.write(slow, partly, Box.of(10, 10));
        Draft dropped = file.smallIteration(11);
        file.fill(dropped, "y", fixed(DataType.INT64, 50_000));
        file.publish(file.smallIteration(12));
        file.discard(dropped);
        file.write(slow, partly, Box.of(40_000, 10));
        file.write(slow, declare(slow, "after", fixed(DataType.INT64, 50_000)), Box.of(5, 1));
        file.publish(file.smallIteration(11), slow);
        file.fill(Draft.ofIteration(13), "open", fixed(DataType.INT64, 50_000));
    }

    private static void manyIterations(ModelledFile file) {
        for (long index = 0; index < 2000; index++) {
            file.publish(file.smallIteration(index));
        }
        Draft[] batch = new Draft[1000];
        Arrays.setAll(batch, i -> file.smallIteration(2000L + i * 7919L % 10_007));
        file.publish(batch);
    }

    /** Writes a file that libhdf5 reads only with its filter plugins, and returns its listing. */
    static Set<String> writeWithPluginFilters(Path path) {
        try (ModelledFile file = ModelledFile.create(path)) {
            Draft draft = Draft.ofIteration(0);
            for (String name : List.of("zstd", "zstd:9:noshuffle", "lz4", "lz4:1:noshuffle")) {
                for (long[] chunks : new long[][] {ANY_CHUNKS, {1, 3}}) {
                    Box shape = chunks.length == 0 ? Box.whole(700, 300) : Box.whole(5, 7);
                    DatasetSpec spec = new DatasetSpec(DataType.INT64, shape, false, chunks, Compression.parse(name));
                    file.fill(draft, name + chunks.length, spec);
                    file.write(draft, draft.obtain(name + chunks.length), Box.whole(2, 2));
                }
            }
            file.publishRoot(draft);
            return file.expected();
        }
    }

    private static Box randomBox(Box shape, Random random) {
        Box box = shape;
        for (int axis = 0; axis < shape.rank(); axis++) {
            long offset = random.nextLong(shape.extent(axis));
            box = box.withRange(axis, offset, 1 + random.nextLong(shape.extent(axis) - offset));
        }
        return box;
    }
}
