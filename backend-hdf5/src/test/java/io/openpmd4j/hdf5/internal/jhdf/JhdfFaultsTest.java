package io.openpmd4j.hdf5.internal.jhdf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.WritableGroup;
import io.jhdf.exceptions.HdfException;
import io.jhdf.filter.BitShuffleFilter;
import io.jhdf.filter.FletcherChecksumFilter;
import io.jhdf.filter.Lz4Filter;
import io.jhdf.filter.LzfFilter;
import io.openpmd4j.Group;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.DataFormatException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Pins what jhdf gets wrong. When one of these tests fails after an upgrade, jhdf has been fixed: delete the test, and
 * the allowance for it in {@link JhdfComparison} or {@link JhdfAsWriterTest}, or the claim in the documentation.
 */
class JhdfFaultsTest {
    /** Hdf5ReaderTest checks that our reader agrees with h5py on all of this file. */
    private static final Path BY_H5PY = Peers.inProject("testdata/fixtures/hdf5/read/earliest.h5");

    @TempDir
    Path directory;

    @Test
    void cannotDecodeLongDouble() {
        try (HdfFile file = writtenByUs(root -> {
            root.setAttribute("a", Attribute.of(DataType.LONG_DOUBLE, 1.5));
            root.createDataset("d", DataType.COMPLEX_LONG_DOUBLE, 1).store(ByteBuffer.allocate(32));
        })) {
            assertThatThrownBy(file.getAttribute("a")::getData).isInstanceOf(HdfException.class);
            assertThatThrownBy(file.getDatasetByPath("d")::getData).isInstanceOf(HdfException.class);
        }
    }

    @Test
    void replacesBytesOfTextThatIsNotUtf8() {
        Attribute latin =
                Attribute.ofTextBytes(List.of(new byte[] {'a', (byte) 0xB5})).withShape();
        try (HdfFile file = writtenByUs(root -> root.setAttribute("a", latin))) {
            assertThat(file.getAttribute("a").getData()).isEqualTo("a\uFFFD"); // the replacement character
        }
    }

    @Test
    void trimsTheNamesOfAttributes() {
        try (HdfFile file = writtenByUs(root -> root.setAttribute(" a ", 1))) {
            assertThat(file.getAttributes()).containsKey("a").doesNotContainKey(" a ");
        }
    }

    @Test
    void givesNoValuesForADatasetThatWasNeverWritten() {
        try (HdfFile file = writtenByUs(root -> root.createDataset("d", DataType.INT32, 3))) {
            assertThat(file.getDatasetByPath("d").getDimensions()).containsExactly(3);
            assertThat(file.getDatasetByPath("d").getData()).isNull();
        }
    }

    @Test
    void losesAllAttributesOfAnObjectWithTwoOver64KiB() {
        try (HdfFile file = writtenByUs(root -> {
            root.setAttribute("a", Attribute.of(new double[9000]));
            root.setAttribute("b", Attribute.of(new double[9000]));
        })) {
            assertThatThrownBy(file::getAttributes).hasRootCauseMessage(JhdfComparison.ONE_HUGE_OBJECT);
        }
    }

    @Test
    void readsAMissingChunkAsZeroWhateverTheFillValue() {
        try (HdfFile file = new HdfFile(BY_H5PY)) {
            io.jhdf.api.Dataset dataset = file.getDatasetByPath("layouts/fixed_packed");
            assertThat(dataset.getFillValue()).isEqualTo((short) -9);
            assertThat(dataset.getData(new long[] {0, 0}, new int[] {1, 1})).isEqualTo(new short[][] {{0}});
        }
    }

    @Test
    void undoesAFilterThatWasSkippedForAChunk() {
        try (HdfFile file = new HdfFile(BY_H5PY)) {
            io.jhdf.api.Dataset dataset = file.getDatasetByPath("layouts/fixed_packed");
            assertThatThrownBy(() -> dataset.getData(new long[] {3, 4}, new int[] {1, 1}))
                    .hasRootCauseInstanceOf(DataFormatException.class);
        }
    }

    @Test
    void neitherVerifiesNorRemovesFletcher32() {
        byte[] wrongChecksum = {1, 2, 0, 0, 0, 0};
        assertThat(new FletcherChecksumFilter().decode(wrongChecksum, new int[0]))
                .isEqualTo(wrongChecksum);
    }

    @Test
    void doesNotDecodeLzfThatIsAsLongAsItsContent() {
        byte[] fiveSevens = {1, 7, 7, 0x20, 0};
        assertThat(new LzfFilter().decode(fiveSevens, new int[] {4, 261, 5})).isEqualTo(fiveSevens);
    }

    @Test
    void allocatesWhatADamagedChunkStates() {
        byte[] header =
                ByteBuffer.allocate(12).putLong(Integer.MAX_VALUE).putInt(8).array();
        assertThatThrownBy(() -> new Lz4Filter().decode(header, new int[0])).isInstanceOf(OutOfMemoryError.class);
        assertThatThrownBy(() -> new BitShuffleFilter().decode(header, new int[] {0, 0, 1, 0, 2}))
                .isInstanceOf(OutOfMemoryError.class);
        assertThatThrownBy(() -> new LzfFilter().decode(header, new int[] {4, 261, Integer.MAX_VALUE}))
                .isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void writesADamagedFileIfItEndsWithAnEmptyGroupAfterADataset() {
        Path path = damagedByJhdf(file -> {
            file.putDataset("a", new int[] {1});
            file.putGroup("b");
        });
        assertThatThrownBy(() -> JhdfAsWriterTest.listing(path, problem -> {}))
                .isInstanceOf(DamagedDataException.class);
    }

    @Test
    void writesADamagedFileForAnAttributeOver64KiB() {
        Path path = damagedByJhdf(file -> file.putDataset("a", new int[] {1}).putAttribute("large", new double[9000]));
        List<Problem> problems = new ArrayList<>();
        JhdfAsWriterTest.listing(path, problems::add);
        assertThat(problems).singleElement().asString().contains("large is left out");
    }

    /** Writes a file with jhdf, and asserts that jhdf itself cannot read it. */
    private Path damagedByJhdf(Consumer<WritableGroup> content) {
        Path path = directory.resolve("jhdf.h5");
        try (WritableHdfFile file = HdfFile.write(path)) {
            content.accept(file);
        }
        try (HdfFile file = new HdfFile(path)) {
            assertThatThrownBy(file::getChildren).isInstanceOf(HdfException.class);
        }
        return path;
    }

    private HdfFile writtenByUs(Consumer<Group> content) {
        Path path = directory.resolve("ours.h5");
        try (Series series = Series.create(path, Options.defaults().withPlainTree(true))) {
            content.accept(series.root());
        }
        return new HdfFile(path);
    }
}
