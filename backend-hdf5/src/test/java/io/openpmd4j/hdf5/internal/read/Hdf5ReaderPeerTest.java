package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what libhdf5 2 and 1.14 write now. */
@Tag(Peers.TAG)
class Hdf5ReaderPeerTest {
    private static final String OLDER = "hdf5-filters";

    @TempDir
    static Path directory;

    @BeforeAll
    static void writeFiles() {
        List.of(Peers.CURRENT, OLDER).parallelStream().forEach(environment -> {
            Path output = directory.resolve(environment);
            Peers.run(environment, "python", "-B", Peers.inProject("testdata/peers/hdf5/read_cases.py"), output)
                    .succeeded();
            Peers.run(environment, "python", Opened.fixture("generate.py"), output.resolve("listed"))
                    .succeeded();
        });
    }

    @ParameterizedTest
    @CsvSource({Peers.CURRENT + ", 13", OLDER + ", 14"})
    void readsWhatH5pyReads(String environment, int count) throws IOException {
        Path listed = directory.resolve(environment).resolve("listed");
        List<String> listings = Storages.LOCAL.list(listed).stream()
                .filter(name -> name.endsWith(".txt"))
                .toList();
        assertThat(listings).hasSize(count);
        for (String listing : listings) {
            Listing.assertReadsAsInH5py(listed.resolve(listing.replace(".txt", "")));
        }
    }

    @ParameterizedTest
    @CsvSource({"narrow_earliest.h5, 1", "large_v108.h5, 2", "latest.h5, 3", "earliest.h5, 0"})
    void casesCoverEverySuperblock(String name, int version) {
        try (ReadableFile file = Storages.LOCAL.openToRead(current("listed/" + name))) {
            assertThat(Hdf5File.of(file).superblock().version()).isEqualTo(version);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"group_earliest.h5", "group_latest.h5"})
    void findsOneOf40000LinksWithAFewReadsAndListsThemAll(String name) {
        try (Opened file = new Opened(current(name))) {
            assertThat(file.node("data/31415").attributes()).containsEntry("rest", Attribute.of(31415L % 7));
            assertThat(file.reads.get()).isLessThan(30);

            StoredGroup data = file.group("data");
            assertThat(new HashSet<>(data.childNames())).hasSize(40_000);
            for (String child : data.childNames()) {
                assertThat(data.child(child).attributes().get("rest").asLong()).isEqualTo(Long.parseLong(child) % 7);
            }
            assertThat(data.child("40000")).isNull();
            assertThat(data.child("")).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"listed/large_earliest.h5", "listed/large_latest.h5"})
    void findsOneOf140000ChunksWithAFewReads(String name) {
        try (Opened file = new Opened(current(name))) {
            StoredDataset rows = file.dataset("many/rows");
            long before = file.bytesRead.get();
            assertThat(Opened.load(rows, Box.of(135_000, 2)).toInts()).containsExactly(135_001, 135_002);
            assertThat(file.bytesRead.get() - before).isLessThan(100_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"contiguous", "chunked"})
    void readsElementsBeyond32BitIndices(String name) {
        try (Opened file = new Opened(current("far.h5"))) {
            Box box = Box.of(new long[] {1, 2_399_999_999L}, new long[] {2, 4});
            assertThat(Opened.load(file.dataset(name), box).toInts()).containsExactly(0, 0, 0, 0, 0, 1, 2, 3);
        }
    }

    @Test
    void readsNativeComplexNumbers() {
        try (Opened file = new Opened(current("listed/paged.h5"))) {
            assertThat(file.load("complex64").toFloats()).startsWith(1, -0.5f, 2, -1);
            assertThat(file.load("complex128").toDoubles()).startsWith(1, -0.5, 2, -1);
        }
    }

    @Test
    void readsQuadruplePrecisionAttributesAsLongDouble() {
        try (Opened file = new Opened(current("quadruple.h5"))) {
            Attribute position = file.reader.root().attributes().get("position");
            assertThat(position.type()).isEqualTo(DataType.LONG_DOUBLE);
            assertThat(position.asDoubles()).containsExactly(0.1, -2.5e300, 0, Double.POSITIVE_INFINITY);
            assertThat(file.problems).isEmpty();
        }
    }

    @Test
    void opensTheFileOfAKilledWriterWithAWarning() {
        try (Opened file = new Opened(current("killed.h5"))) {
            assertThat(file.load("flushed").toInts()).containsExactly(1, 2, 3);
            assertThat(file.reader.writerActive()).isTrue();
            assertThat(file.problems)
                    .singleElement()
                    .asString()
                    .startsWith("warning: ")
                    .contains("killed.h5: the file is marked as open");
        }
    }

    private static Path current(String name) {
        return directory.resolve(Peers.CURRENT).resolve(name);
    }
}
