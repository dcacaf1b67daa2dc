package io.openpmd4j.hdf5.internal.read;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/** Lists all that the reader finds in a file, in the form in which {@code listing.py} lists what h5py finds. */
public final class Listing {
    private static final int BOXES_PER_DATASET = 6;

    private final List<String> lines = new ArrayList<>();
    private final Set<Object> ancestors = new HashSet<>();
    private final Random random = new Random(1);

    private Listing() {}

    /** Compares a file with the listing beside it; also checks partial reads and blocks against each whole dataset. */
    static void assertReadsAsInH5py(Path file) throws IOException {
        try (Opened opened = new Opened(file)) {
            List<String> expected = Files.readAllLines(Path.of(file + ".txt"));
            assertThat(of(opened.reader.root())).as(file.toString()).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(opened.problems).isEmpty();
        }
    }

    public static List<String> of(StoredGroup root) {
        var listing = new Listing();
        listing.add("/", () -> root);
        return listing.lines;
    }

    private void add(String path, Supplier<StoredNode> opening) {
        try {
            StoredNode node = opening.get();
            if (ancestors.contains(node.linkTarget())) {
                lines.add(path + " ancestor");
                return;
            }
            node.attributes().forEach((name, value) -> lines.add(path + " @" + name + " " + describe(value)));
            if (node instanceof StoredGroup group) {
                lines.add(path + " group");
                ancestors.add(node.linkTarget());
                for (String name : group.childNames()) {
                    add((path.equals("/") ? "" : path) + "/" + name, () -> requireNonNull(group.child(name), name));
                }
                ancestors.remove(node.linkTarget());
            } else {
                lines.add(path + " " + describe(path, (StoredDataset) node));
            }
        } catch (UnsupportedFeatureException e) {
            lines.add(path + " unsupported");
        }
    }

    private String describe(String path, StoredDataset dataset) {
        Box shape = dataset.shape();
        if (dataset.type() == DataType.STRING) {
            return describeStrings(path, dataset);
        }
        Slab whole = Slab.of(shape, Opened.load(dataset, shape));
        for (int i = 0; i < BOXES_PER_DATASET && shape.count() > 0; i++) {
            Box box = randomBox(shape);
            Slab expected = Slab.of(box, Values.allocate(dataset.type(), box.count()));
            whole.copyTo(expected);
            assertThat(Arrays.mismatch(bytesOf(Slab.of(box, Opened.load(dataset, box))), bytesOf(expected)))
                    .as("the first wrong byte of %s in %s", box, path)
                    .isNegative();
        }
        Slab fromBlocks = Slab.of(shape, Values.allocate(dataset.type(), shape.count()));
        dataset.blocks().forEach(block -> whole.copyTo(fromBlocks));
        assertThat(Arrays.mismatch(bytesOf(fromBlocks), bytesOf(whole)))
                .as("the first byte of %s that is neither zero nor in a block", path)
                .isNegative();
        return describe(Attribute.ofBytes(dataset.type(), ByteBuffer.wrap(bytesOf(whole)))
                .withShape(shape.extent()));
    }

    private String describeStrings(String path, StoredDataset dataset) {
        Box shape = dataset.shape();
        StringBox whole = shape.count() == 0 ? new StringBox(shape) : dataset.readStrings(shape);
        for (int i = 0; i < BOXES_PER_DATASET && shape.count() > 0; i++) {
            Box box = randomBox(shape);
            assertThat(dataset.readStrings(box).strings())
                    .as("%s in %s", box, path)
                    .containsExactlyElementsOf(whole.in(box).strings());
        }
        return describe(Attribute.ofTextBytes(whole.strings()).withShape(shape.extent()));
    }

    private Box randomBox(Box shape) {
        Box box = shape;
        for (int axis = 0; axis < shape.rank(); axis++) {
            long offset = random.nextLong(shape.extent(axis));
            box = box.withRange(axis, offset, 1 + random.nextLong(Math.min(5000, shape.extent(axis) - offset)));
        }
        return box;
    }

    private static byte[] bytesOf(Slab slab) {
        ByteBuffer bytes = ByteBuffer.allocate((int) slab.byteCount());
        slab.copyTo(Slab.ofBytes(slab.type(), slab.box(), bytes));
        return bytes.array();
    }

    public static String describe(Attribute value) {
        var data = new ByteArrayOutputStream();
        if (value.type() == DataType.STRING) {
            for (byte[] text : value.textBytes()) {
                data.writeBytes(text);
                data.write(0);
            }
        } else {
            byte[] numbers = new byte[value.bytes().remaining()];
            value.bytes().get(numbers);
            data.writeBytes(numbers);
        }
        var crc = new CRC32();
        crc.update(data.toByteArray());
        String summary = data.size() <= 32
                ? "=" + HexFormat.of().formatHex(data.toByteArray())
                : "crc=" + Long.toHexString(crc.getValue());
        return value.type() + " " + Arrays.toString(value.shape()) + " " + summary;
    }
}
