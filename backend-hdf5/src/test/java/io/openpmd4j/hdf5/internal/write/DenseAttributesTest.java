package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jhdf.HdfFile;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.jhdf.JhdfComparison;
import io.openpmd4j.hdf5.internal.read.Listing;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Objects with an attribute that is too large for a header. */
class DenseAttributesTest {
    @TempDir
    Path directory;

    /** The other attributes need no block, fill blocks of several sizes, and are too large for libhdf5's blocks. */
    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1", "1, 966", "1, 967", "20, 100", "2000, 8", "3, 5000", "2, 65000"})
    void jhdfReadsOneLargeAttributeAndAllBesideIt(int others, int bytesEach) {
        Path path = directory.resolve("s.h5");
        Listings.assertSame(write(path, others, bytesEach), Listings.byOurReader(path));
        JhdfComparison.assertSame(path);
    }

    @Test
    void whatDoesNotFitInTheBlockIsStoredBesideIt() {
        Path path = directory.resolve("s.h5");
        Listings.assertSame(write(path, 65_534, 8), Listings.byOurReader(path));
        assertThatThrownBy(() -> write(directory.resolve("more.h5"), 65_535, 8))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("can have 65535 attributes");
    }

    @Test
    @Tag(Peers.TAG)
    void libhdf5ReadsThemAndThenAddsAndDeletesSome() {
        List<Path> files = new ArrayList<>();
        List<Set<String>> expected = new ArrayList<>();
        for (int[] others : new int[][] {{0, 0}, {1, 1}, {1, 966}, {20, 100}, {2000, 8}, {5000, 8}, {5, 65_000}}) {
            Path path = directory.resolve(files.size() + ".h5");
            files.add(path);
            expected.add(write(path, others[0], others[1]));
        }
        assertThat(Listings.byH5py(files)).isEqualTo(expected);
        Peers.python("testdata/peers/hdf5/modify.py", files.toArray());
        assertThat(Listings.byH5py(files))
                .isEqualTo(files.stream().map(Listings::byOurReader).toList());
    }

    /**
     * Version 0.1.0 made every attribute of such an object a huge object. It wrote this series, with a "deck" of 14,000
     * lines on the root and on iteration 0.
     */
    @Test
    void readsAndContinuesAFileOfTheFirstRelease() throws IOException {
        Path path = directory.resolve("s.h5");
        try (InputStream in =
                new GZIPInputStream(requireNonNull(getClass().getResourceAsStream("large-attributes-0.1.0.h5.gz")))) {
            Files.copy(in, path);
        }
        Set<String> before = Listings.byOurReader(path);
        assertThat(before)
                .contains(
                        "/ @openPMD " + Listing.describe(Attribute.of("1.1.0")),
                        "/ @deck " + Listing.describe(Attribute.of("root\n".repeat(14_000))),
                        "/data/0 @deck " + Listing.describe(Attribute.of("step\n".repeat(14_000))));
        try (ModelledFile file = ModelledFile.append(path, before)) {
            file.root.top().attributes().put("late", Attribute.of(1));
            file.publishRoot(file.smallIteration(1));
            Listings.assertSame(Listings.byOurReader(path), file.expected());
        }
        try (HdfFile file = new HdfFile(path)) {
            assertThat(file.getAttributes()).containsKeys("openPMD", "deck", "late");
        }
    }

    private static Set<String> write(Path path, int others, int bytesEach) {
        try (ModelledFile file = ModelledFile.create(path)) {
            Draft draft = Draft.ofIteration(0);
            Map<String, Attribute> attributes = draft.top().attributes();
            attributes.put("large", Attribute.ofBytes(DataType.INT64, file.randomBytes(DataType.INT64, 9000)));
            for (int i = 0; i < others; i++) {
                attributes.put("a" + i, Attribute.ofBytes(DataType.UINT8, file.randomBytes(DataType.UINT8, bytesEach)));
            }
            file.publishRoot(draft);
            return file.expected();
        }
    }
}
