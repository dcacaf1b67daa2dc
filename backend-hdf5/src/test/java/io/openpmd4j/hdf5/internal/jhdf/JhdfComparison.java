package io.openpmd4j.hdf5.internal.jhdf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Utf8;
import io.jhdf.HdfFile;
import io.jhdf.api.Group;
import io.jhdf.api.Node;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.filter.FilterManager;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.read.Hdf5Reader;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Asserts that jhdf and our reader find the same groups, attributes, types, shapes and values in a file. Each allowance
 * for a fault of jhdf names the test in {@link JhdfFaultsTest} that pins it.
 */
public final class JhdfComparison {
    static final String ONE_HUGE_OBJECT = "Only Huge objects BTrees with 1 record are currently supported";

    static {
        FilterManager.addFilter(new ZstdFilter());
    }

    private JhdfComparison() {}

    /** Compares every HDF5 file below a directory, and returns how many there are. */
    public static int assertSameInAll(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            List<Path> files =
                    paths.filter(path -> path.toString().endsWith(".h5")).toList();
            files.forEach(JhdfComparison::assertSame);
            return files.size();
        }
    }

    public static void assertSame(Path file) {
        List<Problem> problems = new ArrayList<>();
        try (HdfFile theirs = new HdfFile(file);
                ContainerReader ours =
                        Hdf5Reader.open(new FormatContext(Storages.LOCAL, Options.defaults(), problems::add), file)) {
            compare(file + ":", theirs, ours.root());
        }
        assertThat(problems).isEmpty();
    }

    private static void compare(String place, Node theirs, StoredNode ours) {
        compareAttributes(place, theirs, ours.attributes());
        assertThat(theirs.isGroup()).as(place).isEqualTo(ours instanceof StoredGroup);
        if (ours instanceof StoredGroup group) {
            Map<String, Node> children = ((Group) theirs).getChildren();
            assertThat(children.keySet().stream().sorted().toList())
                    .as(place)
                    .isEqualTo(group.childNames().stream().sorted().toList());
            children.forEach((name, child) -> compare(place + "/" + name, child, requireNonNull(group.child(name))));
        } else {
            compareDataset(place, (DatasetBase) theirs, (StoredDataset) ours);
        }
    }

    private static void compareAttributes(String place, Node node, Map<String, Attribute> ours) {
        long overLimit = ours.values().stream()
                .filter(value ->
                        value.type() != DataType.STRING && value.bytes().remaining() > 64 << 10)
                .count();
        if (overLimit > 1) {
            // See losesAllAttributesOfAnObjectWithTwoOver64KiB.
            assertThatThrownBy(node::getAttributes).as(place).hasRootCauseMessage(ONE_HUGE_OBJECT);
            return;
        }
        Map<String, io.jhdf.api.Attribute> theirs = node.getAttributes();
        assertThat(theirs.keySet()).as(place).isEqualTo(ours.keySet());
        ours.forEach((name, value) -> compareAttribute(place + "@" + name, requireNonNull(theirs.get(name)), value));
    }

    private static void compareAttribute(String place, io.jhdf.api.Attribute theirs, Attribute ours) {
        assertThat(JhdfValues.typeOf(theirs.getDataType())).as(place).isEqualTo(ours.type());
        assertThat(theirs.getDimensionsAsLong()).as(place).isEqualTo(ours.shape());
        if (ours.count() == 0) {
            assertThat(theirs.isEmpty()).as(place).isTrue();
        } else if (ours.type().partType() == DataType.LONG_DOUBLE) {
            // See cannotDecodeLongDouble.
            assertSameBytes(place, theirs.getBuffer(), ours.bytes());
        } else if (ours.type() != DataType.STRING) {
            assertSameBytes(place, JhdfValues.bytesOf(ours.type(), theirs.getData()), ours.bytes());
        } else if (ours.textBytes().stream().allMatch(Utf8::isWellFormed)) {
            assertThat(JhdfValues.flatten(theirs.getData()))
                    .as(place)
                    .isEqualTo(ours.textBytes().stream()
                            .map(text -> new String(text, UTF_8))
                            .toList());
        } else {
            // See replacesBytesOfTextThatIsNotUtf8.
            int fieldBytes = theirs.getDataType().getSize();
            ByteBuffer fields = ByteBuffer.allocate(fieldBytes * ours.count());
            ours.textBytes().forEach(text -> fields.put(Arrays.copyOf(text, fieldBytes)));
            assertSameBytes(place, theirs.getBuffer(), fields.flip());
        }
    }

    private static void compareDataset(String place, DatasetBase theirs, StoredDataset ours) {
        DataType type = ours.type();
        assertThat(JhdfValues.typeOf(theirs.getDataType())).as(place).isEqualTo(type);
        assertThat(theirs.getDimensionsAsLong())
                .as(place)
                .isEqualTo(ours.shape().extent());
        if (ours.shape().count() == 0) {
            assertThat(theirs.getSize()).as(place).isZero();
            return;
        }
        ByteBuffer values = ByteBuffer.allocate(Math.toIntExact(ours.shape().count() * type.size()));
        // Whatever our reader leaves untouched must show.
        Arrays.fill(values.array(), (byte) '?');
        ours.read(Slab.ofBytes(type, ours.shape(), values.duplicate()));
        if (theirs.isEmpty()) {
            // See givesNoValuesForADatasetThatWasNeverWritten.
            assertSameBytes(place, ByteBuffer.allocate(values.capacity()), values);
        } else if (type.partType() == DataType.LONG_DOUBLE) {
            // See cannotDecodeLongDouble.
            assertSameBytes(place, theirs.getDataBuffer(), values);
        } else {
            assertSameBytes(place, JhdfValues.bytesOf(type, theirs.getData()), values);
        }
    }

    private static void assertSameBytes(String place, ByteBuffer theirs, ByteBuffer ours) {
        assertThat(theirs.mismatch(ours))
                .as("the first byte that differs in %s", place)
                .isNegative();
    }
}
