package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Hdf5ReaderTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "earliest.h5",
                "latest.h5",
                "filters.h5",
                "openpmd-api.h5",
                "strings_earliest.h5",
                "strings_latest.h5"
            })
    void readsWhatH5pyReads(String name) throws IOException {
        Listing.assertReadsAsInH5py(Opened.fixture(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"earliest.h5", "latest.h5"})
    void blocksAreTheStoredChunksUnlessTheRestIsNotZero(String name) {
        try (Opened file = new Opened(Opened.fixture(name))) {
            for (String index : List.of("fixed", "columns", "both")) {
                assertThat(file.dataset("layouts/" + index).blocks())
                        .extracting(block -> block.box().toString())
                        .containsExactlyInAnyOrder("[0:3, 4:8]", "[0:3, 8:10]", "[6:7, 0:4]");
                assertThat(file.dataset("layouts/" + index + "_packed").blocks())
                        .containsExactly(new Block(Box.whole(7, 10)));
            }
            assertThat(file.dataset("layouts/unwritten_chunks").blocks()).isEmpty();
        }
    }

    @Test
    void linkedObjectsShareTheirIdentity() {
        try (Opened file = new Opened(Opened.fixture("latest.h5"))) {
            assertThat(file.node("links/hard").linkTarget())
                    .isEqualTo(file.node("layouts/contiguous").linkTarget())
                    .isNotEqualTo(file.node("layouts/compact").linkTarget());
            assertThat(file.node("soft").linkTarget())
                    .isEqualTo(file.node("layouts/compact").linkTarget());
            assertThat(file.group("links").child("absent")).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "named_type, named HDF5 datatype",
        "virtual_strings, virtual HDF5 datasets of strings",
        "compound, datatype compound",
        "opaque, datatype opaque",
        "sequence, variable-length sequence",
        "external_storage, external storage",
        "unknown_filter, filter 40000"
    })
    void refusesByName(String name, String reason) {
        try (Opened file = new Opened(Opened.fixture("refused.h5"))) {
            assertThat(file.reader.root().childNames()).contains(name, "fine");
            assertThatThrownBy(() -> file.load(name))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining(reason);
            assertThat(file.load("fine").toInts()).startsWith(1, 2, 3).hasSize(70);
        }
    }

    @ParameterizedTest
    @CsvSource({"cycle, part of a cycle", "dangling, '/nowhere, which does not exist'"})
    void refusesSoftLinksThatLeadNowhere(String name, String reason) {
        try (Opened file = new Opened(Opened.fixture("refused.h5"))) {
            assertThatThrownBy(() -> file.node(name))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining(reason);
        }
    }

    @Test
    void datasetWithAnUnknownFilterStillDescribesItself() {
        try (Opened file = new Opened(Opened.fixture("refused.h5"))) {
            StoredDataset dataset = file.dataset("scale_offset");
            assertThat(dataset.type()).isEqualTo(DataType.INT16);
            assertThat(dataset.shape()).isEqualTo(Box.whole(7, 10));
            assertThat(dataset.attributes()).isEqualTo(Map.of("kept", Attribute.of(2L)));
        }
    }

    @Test
    void attributeThatCannotBeRepresentedIsReportedAndHidesNoOther() {
        try (Opened file = new Opened(Opened.fixture("refused.h5"))) {
            String place = "error: " + Opened.fixture("refused.h5") + ", /fine";
            assertThat(file.node("fine").attributes()).containsOnlyKeys("kept");
            assertThat(file.problems)
                    .extracting(Problem::toString)
                    .containsExactly(
                            place + ": the attribute pair is left out: the HDF5 datatype compound is not supported",
                            place
                                    + ": the attribute pointer is left out: the HDF5 datatype reference is not supported");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "earliest.h5, 540",
        "earliest.h5, -1",
        "latest.h5, 9",
        "latest.h5, 40",
        "latest.h5, 5000",
        "latest.h5, -1"
    })
    void truncatedFileIsRefusedAtOpen(String name, int length) throws IOException {
        byte[] bytes = Files.readAllBytes(Opened.fixture(name));
        Path cut = Files.write(directory.resolve(name), Arrays.copyOf(bytes, Math.floorMod(length, bytes.length)));
        assertThatThrownBy(() -> new Opened(cut))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("truncated");
    }

    @Test
    void recognizesByContent() throws IOException {
        Path text = Files.writeString(directory.resolve("text.h5"), "plain text".repeat(500));
        assertThat(Hdf5Reader.recognizes(Storages.LOCAL, Opened.fixture("earliest.h5")))
                .isTrue();
        assertThat(Hdf5Reader.recognizes(Storages.LOCAL, Opened.fixture("latest.h5")))
                .isTrue();
        assertThat(Hdf5Reader.recognizes(Storages.LOCAL, text)).isFalse();
        assertThat(Hdf5Reader.recognizes(Storages.LOCAL, directory)).isFalse();
        assertThatThrownBy(() -> new Opened(text))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("not an HDF5 file");
    }

    @Test
    void fletcher32FindsADamagedChunkAndSparesTheOthers() throws IOException {
        byte[] bytes = Files.readAllBytes(Opened.fixture("latest.h5"));
        byte[] firstRows = {1, 2, 3, 4, 5, 11, 12, 13, 14, 15};
        bytes[Bytes.indexOf(bytes, firstRows)] ^= 4;
        try (Opened file = new Opened(Files.write(directory.resolve("damaged.h5"), bytes))) {
            assertThatThrownBy(() -> file.load("layouts/checked"))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageMatching(
                            "chunk \\[0:3, 0:5]: the Fletcher-32 checksum is \\w+, but the bytes give \\w+");
            Box elsewhere = Box.of(new long[] {6, 8}, new long[] {1, 2});
            assertThat(Opened.load(file.dataset("layouts/checked"), elsewhere).toInts())
                    .containsExactly(69, 70);
        }
    }

    @Test
    void checksumFindsADamagedHeader() throws IOException {
        byte[] bytes = Files.readAllBytes(Opened.fixture("refused.h5"));
        bytes[Bytes.indexOf(bytes, "pointer".getBytes(StandardCharsets.US_ASCII))] = 'P';
        try (Opened file = new Opened(Files.write(directory.resolve("damaged.h5"), bytes))) {
            assertThatThrownBy(() -> file.node("fine"))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining("checksum");
        }
    }

    @Test
    void smallBoxReadsOnlyItsChunkAndOnlyOnce() {
        try (Opened file = new Opened(Opened.fixture("filters.h5"))) {
            StoredDataset dataset = file.dataset("zstd");
            assertThat(dataset.blocks()).hasSize(2);
            long before = file.reads.get();
            assertThat(Opened.load(dataset, Box.of(900, 1)).toFloats()).containsExactly(100);
            assertThat(Opened.load(dataset, Box.of(909, 1)).toFloats()).containsExactly(101);
            assertThat(file.reads.get() - before).isEqualTo(1);
        }
    }

    @Test
    void openingTakesOneRead() {
        try (Opened file = new Opened(Opened.fixture("openpmd-api.h5"))) {
            assertThat(file.reads).hasValue(1);
        }
    }

    @Test
    void refreshDropsAllThatWasCached() throws IOException {
        Path path = Files.write(directory.resolve("changing.h5"), Files.readAllBytes(Opened.fixture("filters.h5")));
        try (Opened file = new Opened(path)) {
            assertThat(file.reader.root().childNames()).contains("zstd");
            Files.write(path, Files.readAllBytes(Opened.fixture("latest.h5")));
            file.reader.refresh();
            assertThat(Listing.of(file.reader.root()))
                    .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Opened.fixture("latest.h5.txt")));
        }
    }

    @Test
    void growingFileShowsNewIterationsOnlyAfterRefresh() {
        Path path = directory.resolve("growing.h5");
        try (Series series = Series.create(path.toString())) {
            commit(series, 0);
            try (Opened file = new Opened(path)) {
                for (int index = 1; index < 300; index++) {
                    commit(series, index);
                    assertThat(file.group("data").childNames()).hasSize(index);
                    file.reader.refresh();
                    assertThat(file.node("data/" + index)
                                    .attributes()
                                    .get("time")
                                    .asDouble())
                            .isEqualTo(index);
                }
            }
        }
    }

    private static void commit(Series series, int index) {
        try (Iteration iteration = series.createIteration(index)) {
            iteration.setTime(index).commit();
        }
    }

    @Test
    void readingPrintsNothing() {
        Child child = Child.run(
                Child.java(List.of(), ReadAll.class, Opened.fixture("latest.h5"), Opened.fixture("filters.h5")));
        assertThat(child.succeeded()).isEmpty();
        assertThat(child.err()).isEmpty();
    }

    static final class ReadAll {
        private ReadAll() {}

        public static void main(String[] files) throws IOException {
            for (String file : files) {
                Listing.assertReadsAsInH5py(Path.of(file));
            }
        }
    }
}
