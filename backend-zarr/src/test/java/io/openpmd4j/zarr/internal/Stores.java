package io.openpmd4j.zarr.internal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Opens, fills and checks stores at the level of the format, where they need not be openPMD series. */
final class Stores {
    static final Format FORMAT = new ZarrFormat();

    private Stores() {}

    static FormatContext context(WritableStorage storage, Options options) {
        return new FormatContext(storage, options, problem -> {
            throw new AssertionError("unexpected " + problem);
        });
    }

    static StoredGroup open(Path store) {
        return FORMAT.open(context(Storages.LOCAL, Options.defaults()), store).root();
    }

    static StoredGroup open(Path store, List<Problem> problems) {
        return FORMAT.open(new FormatContext(Storages.LOCAL, Options.defaults(), problems::add), store)
                .root();
    }

    static ContainerWriter create(Path store) {
        return FORMAT.create(context(Storages.LOCAL, Options.defaults()), store, Encoding.GROUP);
    }

    static ContainerWriter append(Path store) {
        return FORMAT.append(context(Storages.LOCAL, Options.defaults()), store, Encoding.GROUP);
    }

    /** Unpacks what zarr-python and tensorstore wrote, and returns the directory. */
    static Path unpack(Path directory) throws IOException {
        try (ZipInputStream zip =
                new ZipInputStream(Files.newInputStream(Peers.inProject("testdata/fixtures/zarr/stores.zip")))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = directory.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        return directory;
    }

    static StoredNode node(StoredGroup root, String path) {
        StoredNode node = root;
        for (String name : path.split("/")) {
            node = requireNonNull(((StoredGroup) node).child(name), path);
        }
        return node;
    }

    static StoredDataset dataset(StoredGroup root, String path) {
        return (StoredDataset) node(root, path);
    }

    static List<String> iterations(Path store) {
        return ((StoredGroup) node(open(store, new ArrayList<>()), "data")).childNames();
    }

    /** Reads a box as little-endian bytes, into memory that is not zero beforehand. */
    static byte[] read(StoredDataset dataset, Box box) {
        byte[] bytes = new byte[(int) box.count() * dataset.type().size()];
        Arrays.fill(bytes, (byte) 0x55);
        if (box.count() > 0) {
            dataset.read(Slab.ofBytes(dataset.type(), box, ByteBuffer.wrap(bytes)));
        }
        return bytes;
    }

    static byte[] cut(DataType type, Box shape, byte[] whole, Box box) {
        byte[] part = new byte[(int) box.count() * type.size()];
        Slab.ofBytes(type, shape, ByteBuffer.wrap(whole)).copyTo(Slab.ofBytes(type, box, ByteBuffer.wrap(part)));
        return part;
    }

    static Box randomBox(Box shape, Random random) {
        Box box = shape;
        for (int axis = 0; axis < shape.rank(); axis++) {
            long offset = random.nextLong(shape.extent(axis));
            box = box.withRange(axis, offset, 1 + random.nextLong(shape.extent(axis) - offset));
        }
        return box;
    }

    /** Checks the type, the whole, random boxes and the blocks of each array against its attributes; returns how many. */
    static int assertAsExpected(StoredGroup group) {
        Random random = new Random(7);
        List<String> names = group.childNames().stream().sorted().toList();
        for (String name : names) {
            StoredDataset array = dataset(group, name);
            DataType type = array.type();
            Box shape = array.shape();
            byte[] expected = Base64.getDecoder()
                    .decode(array.attributes().get("expected").asString());
            assertThat(numpyName(type))
                    .as(name)
                    .isEqualTo(array.attributes().get("type").asString());
            assertThat(read(array, shape)).as(name).isEqualTo(expected);
            for (int i = 0; i < 8 && shape.count() > 0; i++) {
                Box box = randomBox(shape, random);
                assertThat(read(array, box)).as("%s %s", name, box).isEqualTo(cut(type, shape, expected, box));
            }
            byte[] fromBlocks = new byte[expected.length];
            for (Block block : array.blocks()) {
                Slab.ofBytes(type, block.box(), ByteBuffer.wrap(read(array, block.box())))
                        .copyTo(Slab.ofBytes(type, shape, ByteBuffer.wrap(fromBlocks)));
            }
            assertThat(fromBlocks).as("the blocks of %s", name).isEqualTo(expected);
        }
        return names.size();
    }

    static String numpyName(DataType type) {
        return (type == DataType.CHAR ? DataType.INT8 : type).toString();
    }

    static DraftNode declare(
            Draft draft, String path, DataType type, Box shape, Compression compression, long... chunks) {
        DraftNode node = draft.obtain(path);
        node.declare(new DatasetSpec(type, shape, shape.count() == 0, chunks, compression));
        return node;
    }

    /** Returns a piece of float64 whose elements count up from {@code first}. */
    static Piece counting(DraftNode dataset, Box box, double first) {
        double[] values = new double[(int) box.count()];
        Arrays.setAll(values, i -> first + i);
        return new Piece(dataset, Slab.of(box, Values.of(DataType.FLOAT64, values)));
    }

    static double[] doubles(StoredGroup root, String path) {
        StoredDataset dataset = dataset(root, path);
        Values values = Values.allocate(dataset.type(), dataset.shape().count());
        dataset.read(Slab.of(dataset.shape(), values));
        return values.toDoubles();
    }

    /** Writes, and does not publish, an iteration whose {@code meshes/rho} counts up from its index. */
    static Draft stage(ContainerWriter writer, long index) {
        Draft iteration = Draft.ofIteration(index);
        DraftNode rho = declare(iteration, "meshes/rho", DataType.FLOAT64, Box.whole(2, 3), Compression.NONE);
        writer.write(iteration, List.of(counting(rho, Box.whole(2, 3), index)));
        return iteration;
    }

    static void replace(Path file, String old, String replacement) throws IOException {
        String text = Files.readString(file);
        assertThat(text).contains(old);
        Files.writeString(file, text.replace(old, replacement));
    }
}
