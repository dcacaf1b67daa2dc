package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** External links and virtual datasets. */
class LinkedFilesTest {
    private static final Path FIXTURES = Peers.inProject("testdata/fixtures/hdf5/linked");
    private static final String OPTION = "hdf5.linked_files";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"master.h5", "latest.h5"})
    void readsWhatH5pyReads(String name) throws IOException {
        Listing.assertReadsAsInH5py(FIXTURES.resolve(name));
    }

    @Tag(Peers.TAG)
    @ParameterizedTest
    @ValueSource(strings = {Peers.CURRENT, "hdf5-filters"})
    void randomMappingsReadAsInH5py(String environment) throws IOException {
        Path script = Peers.inProject("testdata/peers/hdf5/virtual_cases.py");
        int count = Integer.getInteger("virtual.cases", 200);
        Peers.run(environment, "python", "-B", script, directory, count, Integer.getInteger("virtual.seed", 1))
                .succeeded();

        for (String name : List.of("earliest.h5", "v110.h5", "latest.h5")) {
            Listing.assertReadsAsInH5py(directory.resolve(name));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "no_file, 'the file ranks/9.h5, which does not exist'",
        "no_object, 'absent in ranks/0.h5, which has no such object'",
        "directory, no regular file",
        "no_hdf5, master.h5.txt: not an HDF5 file",
        "outside, '../outside.h5, which lies outside'",
        "cycle, part of a cycle",
        "above, leads back to a group above it",
        "source_outside, '../outside.h5, which lies outside'",
        "no_source_file, 'its source grid in ranks/9.h5 is missing: there is no such file'",
        "no_source_dataset, 'its source absent in ranks/0.h5 is missing: there is no such dataset'",
        "small_source, 'its source grid in ranks/0.h5: it has the shape [4, 6], and lacks'",
        "other_size, 'gives 24 elements, but 30 are needed'",
        "too_narrow, 201 does not fit the type int8",
        "own_source, in a cycle",
        "none_numbered, its source absent in ranks/0.h5 is missing"
    })
    void aFaultIsAnErrorThatNamesItAndHidesNothingElse(String name, String reason) {
        try (Series series = Series.open(FIXTURES.resolve("broken.h5"))) {
            assertThatThrownBy(() -> series.root().dataset(name).load())
                    .isInstanceOf(OpenPmdException.class)
                    .hasMessageContaining(reason);
            assertThat(series.root().dataset("fine").load().count()).isEqualTo(24);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "gap, 4, 'its source even in ranks/1.h5 is missing, so those after it are left out'",
        "uneven, 8, its source short in ranks/0.h5 ends before the others"
    })
    void whatAnUnlimitedMappingLacksIsAListedError(String name, long rows, String reason) {
        try (Opened file = new Opened(FIXTURES.resolve("broken.h5"))) {
            assertThat(file.dataset(name).shape()).isEqualTo(Box.whole(rows, 6));
            assertThat(file.problems)
                    .singleElement()
                    .asString()
                    .startsWith("error")
                    .contains(reason);
        }
    }

    @Test
    void overlapsThatMultiplyAreRefused() {
        try (Opened file = new Opened(FIXTURES.resolve("many.h5"))) {
            assertThat(file.load("2")).isEqualTo(file.load("0"));
            assertThatThrownBy(() -> file.load("6")).hasMessageContaining("too many times");
        }
    }

    @Test
    void aLoadNeedsOnlyTheSourcesThatItTouches() {
        try (Opened file = new Opened(FIXTURES.resolve("broken.h5"))) {
            Box lastSoundRow = Box.of(new long[] {3, 4}, new long[] {1, 2});

            assertThat(Opened.load(file.dataset("no_source_file"), lastSoundRow).toDoubles())
                    .containsExactly(23, 24);
        }
    }

    /** Of the three ranks' files, only the second is compressed. */
    @Test
    void aVirtualDatasetHasTheChecksumsAndTheCompressionOfItsSources() {
        try (Series series = Series.open(FIXTURES.resolve("master.h5"))) {
            Dataset stacked = series.root().dataset("stacked");
            assertThat(stacked.hasChecksums(stacked.box().withRange(0, 4, 4))).isTrue();
            assertThat(stacked.hasChecksums(stacked.box().withRange(0, 4, 5))).isFalse();
            assertThat(stacked.compression()).isEqualTo(Compression.NONE);
            assertThat(series.root().dataset("as_float32").compression())
                    .isEqualTo(Compression.parse("deflate:4:noshuffle"));
            assertThat(series.root().dataset("no_source").hasChecksums(Box.whole(2)))
                    .isFalse();
        }
    }

    @Test
    void theOptionWidensOrForbids() throws IOException {
        Path run = copyOfFixtures();
        Files.copy(run.resolve("side.h5"), directory.resolve("outside.h5"));

        try (Series series = Series.open(run.resolve("broken.h5"), Options.parse(OPTION + " = 'anywhere'"))) {
            assertThat(series.root().dataset("outside").load().toDoubles()).startsWith(2, 4);
            assertThat(series.root().dataset("source_outside").load().toDoubles())
                    .startsWith(2, 4);
        }
        try (Series series =
                Series.open(run.resolve("master.h5"), Options.defaults().withSetting(OPTION, "never"))) {
            assertThatThrownBy(() -> series.root().child("group")).hasMessageContaining(OPTION + " is never");
            assertThatThrownBy(() -> series.root().dataset("stacked").load()).hasMessageContaining("is never");
        }
    }

    @Test
    void linksStayInsideAnArchive() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(directory.resolve("run.zip"), Map.of("create", "true"))) {
            copyFixtures(zip.getPath("/run"));

            try (Series series = Series.open(zip.getPath("/run/master.h5"))) {
                assertThat(series.root().dataset("column").load().toDoubles()).endsWith(215, 221);
                assertThat(series.root().dataset("moved").load().toDoubles()).startsWith(2, 4);
            }
        }
    }

    @Test
    void aSourceThatIsWrittenOverIsNoticed() throws IOException {
        Path run = copyOfFixtures();
        try (Series series = Series.open(run.resolve("master.h5"))) {
            Dataset stacked = series.root().dataset("stacked");
            Dataset linked = series.root().dataset("group/values");
            stacked.load();

            for (String rank : List.of("ranks/0.h5", "ranks/1.h5")) {
                Files.write(run.resolve(rank), Files.readAllBytes(run.resolve("ranks/2.h5")));
                Files.setLastModifiedTime(run.resolve(rank), FileTime.fromMillis(0));
            }

            assertThatThrownBy(stacked::load).hasMessageContaining("written again");
            assertThatThrownBy(linked::load).hasMessageContaining("written again");
        }
    }

    @Test
    void fewOfManySourcesAreOpenAtOnceAndNoneAfterwards() throws IOException {
        Path run = copyOfFixtures();
        for (int rank = 3; rank < 100; rank++) {
            Files.copy(run.resolve("ranks/2.h5"), run.resolve("ranks/" + rank + ".h5"));
        }
        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        ForwardingStorage counting = new ForwardingStorage(Storages.LOCAL) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                most.accumulateAndGet(open.incrementAndGet(), Math::max);
                return new ForwardingFile(file) {
                    @Override
                    public void close() {
                        open.decrementAndGet();
                        super.close();
                    }
                };
            }
        };

        try (Mounts.Mount mount = Mounts.mount(run, counting);
                Series series = Series.open(run.resolve("master.h5"))) {
            assertThat(series.root().dataset("numbered").load().toDoubles())
                    .hasSize(100 * 24)
                    .endsWith(224);
        }
        assertThat(most).hasValueBetween(2, 34);
        assertThat(open).hasValue(0);
    }

    private Path copyOfFixtures() throws IOException {
        return copyFixtures(directory.resolve("run"));
    }

    private static Path copyFixtures(Path target) throws IOException {
        try (Stream<Path> all = Files.walk(FIXTURES)) {
            for (Path file : all.toList()) {
                Files.copy(file, target.resolve(FIXTURES.relativize(file).toString()));
            }
        }
        return target;
    }
}
