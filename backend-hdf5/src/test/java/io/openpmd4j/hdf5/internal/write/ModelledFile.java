package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.hdf5.internal.read.Listing;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Drives a writer with seeded random values, and keeps the {@link Listing} that the file should then have. */
final class ModelledFile implements AutoCloseable {
    final Draft root = Draft.ofRoot();

    private final ContainerWriter writer;
    private final Random random = new Random(1);
    private final Map<DraftNode, List<Slab>> written = new HashMap<>();

    /** The lines, by the object or the attribute that they describe. */
    private final Map<String, String> published = new HashMap<>();

    private ModelledFile(ContainerWriter writer, Set<String> before) {
        this.writer = writer;
        before.forEach(this::expect);
    }

    static FormatContext context(WritableStorage storage, Durability durability) {
        return new FormatContext(storage, Options.defaults().withDurability(durability), problem -> {});
    }

    static FormatContext context() {
        return new FormatContext(Storages.LOCAL, Options.defaults(), problem -> {});
    }

    static ModelledFile create(Path path) {
        return create(context(), path, Encoding.GROUP);
    }

    static ModelledFile create(FormatContext context, Path path, Encoding encoding) {
        return new ModelledFile(Hdf5Writer.create(context, path, encoding), Set.of());
    }

    static ModelledFile append(Path path, Set<String> before) {
        return append(context(), path, before);
    }

    static ModelledFile append(FormatContext context, Path path, Set<String> before) {
        return new ModelledFile(Hdf5Writer.append(context, path), before);
    }

    static DatasetSpec fixed(DataType type, long... shape) {
        return new DatasetSpec(type, Box.whole(shape), false, new long[0], Compression.NONE);
    }

    static DraftNode declare(Draft draft, String path, DatasetSpec spec) {
        DraftNode node = draft.obtain(path);
        node.declare(spec);
        return node;
    }

    /** Returns random elements that every reader hands back bit for bit. */
    ByteBuffer randomBytes(DataType type, long count) {
        long[] parts = random.longs(count * (type.isComplex() ? 2 : 1), 0, type == DataType.BOOL ? 2 : 100)
                .toArray();
        ByteBuffer bytes = Attribute.of(type, parts).bytes();
        return ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
    }

    void fill(Draft draft, String path, DatasetSpec spec) {
        DraftNode dataset = declare(draft, path, spec);
        if (spec.shape().count() > 0) {
            write(draft, dataset, spec.shape());
        }
    }

    void write(Draft draft, DraftNode dataset, Box box) {
        DataType type = dataset.spec().type();
        Slab data = Slab.ofBytes(type, box, randomBytes(type, box.count()));
        written.computeIfAbsent(dataset, key -> new ArrayList<>()).add(data);
        writer.write(draft, List.of(new Piece(dataset, data)));
    }

    Draft smallIteration(long index) {
        Draft draft = Draft.ofIteration(index);
        draft.top().attributes().put("time", Attribute.of(index));
        fill(draft, "x", fixed(DataType.FLOAT32, 3));
        return draft;
    }

    /** Publishes the root's changes and any iterations. */
    void publishRoot(Draft... iterations) {
        expect(root.top(), "/");
        publish(true, iterations);
    }

    void publish(Draft... iterations) {
        publish(false, iterations);
    }

    void discard(Draft iteration) {
        writer.discard(iteration);
    }

    void remove(long... indices) {
        Set<Long> gone = LongStream.of(indices).boxed().collect(Collectors.toSet());
        published
                .keySet()
                .removeIf(key -> key.startsWith("/data/")
                        && NodePaths.parseIndex(key.split("[/ ]", -1)[2]).stream()
                                .anyMatch(gone::contains));
        writer.remove(indices);
    }

    Set<String> expected() {
        return new TreeSet<>(published.values());
    }

    @Override
    public void close() {
        writer.close();
    }

    private void publish(boolean rootChanged, Draft... iterations) {
        for (Draft iteration : iterations) {
            expect("/data group");
            expect(iteration.top(), "/data/" + Long.toUnsignedString(iteration.index()));
        }
        writer.publish(root, rootChanged, List.of(iterations));
    }

    private void expect(DraftNode node, String path) {
        node.attributes().forEach((name, value) -> expect(path + " @" + name + " " + describe(value)));
        node.children().forEach((name, child) -> expect(child, (path.equals("/") ? "" : path) + "/" + name));
        if (!node.isDataset()) {
            published.putIfAbsent(path, path + " group");
            return;
        }
        DatasetSpec spec = node.spec();
        ByteBuffer bytes =
                ByteBuffer.allocate((int) spec.shape().count() * spec.type().size());
        for (Slab data : written.getOrDefault(node, List.of())) {
            data.copyTo(Slab.ofBytes(spec.type(), spec.shape(), bytes));
        }
        expect(path + " "
                + describe(Attribute.ofBytes(spec.type(), bytes)
                        .withShape(spec.shape().extent())));
    }

    private void expect(String line) {
        int afterPath = line.indexOf(' ');
        boolean attribute = line.charAt(afterPath + 1) == '@';
        published.put(line.substring(0, attribute ? line.indexOf(' ', afterPath + 1) : afterPath), line);
    }

    private static String describe(Attribute value) {
        return Listing.describe(value).replaceFirst("^char", "int8");
    }
}
