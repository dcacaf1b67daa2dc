package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what zarr-python and tensorstore wrote, and metadata that is valid or invalid in ways that they do not write. */
class ForeignStoresTest {
    private static final String ARRAY = """
            {"zarr_format": 3, "node_type": "array", "shape": [4], "data_type": "float32", "fill_value": 0,
             "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2]}}, "chunk_key_encoding": "default",
             "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}]}""";

    @TempDir
    Path directory;

    @Test
    void readsBothVersions() throws IOException {
        Stores.unpack(directory);
        assertThat(Stores.assertAsExpected(Stores.open(directory.resolve("v3.zarr"))))
                .isEqualTo(33);
        assertThat(Stores.assertAsExpected(Stores.open(directory.resolve("v2.zarr"))))
                .isEqualTo(22);
    }

    @Test
    @Tag(Peers.TAG)
    void readsEveryTypeWithEveryCodec() {
        Peers.python("testdata/fixtures/zarr/generate.py", directory);
        assertThat(Stores.assertAsExpected(Stores.open(directory.resolve("v3.zarr"))))
                .isEqualTo(22 * 14 + 11);
        assertThat(Stores.assertAsExpected(Stores.open(directory.resolve("v2.zarr"))))
                .isEqualTo(11 * 14 + 11);
    }

    @Test
    void listsOnlyStoredChunksAsBlocks() throws IOException {
        StoredGroup root = Stores.open(Stores.unpack(directory).resolve("v3.zarr"));
        assertThat(Stores.dataset(root, "raw-float64").blocks().stream()
                        .map(block -> block.box().toString()))
                .containsExactly("[0:4, 0:4, 0:3]", "[0:4, 4:7, 0:3]", "[4:5, 0:4, 0:3]");
    }

    @Test
    void refusesOtherFeaturesByNameAndForThatArrayOnly() throws IOException {
        StoredGroup root = Stores.open(Stores.unpack(directory).resolve("refused.zarr"));
        assertThat(Stores.doubles(root, "good")).containsExactly(0, 1, 2);
        StoredDataset array = Stores.dataset(root, "numpy.datetime64");
        assertThat(array.shape()).isEqualTo(Box.whole(3));
        assertThatThrownBy(() -> Stores.read(array, array.shape()))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("'" + array.attributes().get("refusal").asString() + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "0x7fc00123" | 2301c07f
            NaN          | 0000c07f
            "-Infinity"  | 000080ff
            3            | 00004040
            1.0, "ignored": {"must_understand": false} | 0000803f
            """)
    void readsEachFormOfFillValue(String fill, String bytes) throws IOException {
        StoredDataset array = arrayWith("\"fill_value\": 0", "\"fill_value\": " + fill);
        assertThat(Stores.read(array, Box.of(3, 1))).asHexString().isEqualToIgnoringCase(bytes);
        assertThat(array.blocks()).extracting(Block::box).containsExactly(Box.of(0, 2), Box.of(2, 2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "regular"   | "rectilinear"                                  | chunk grid 'rectilinear'
            "default"   | "fanout"                                       | chunk key encoding 'fanout'
            "default"   | "default", "storage_transformers": ["manifest"] | storage transformer 'manifest'
            "default"   | "default", "offset": [1]                       | extension 'offset'
            "float32"   | "long_double"                                  | data type 'long_double'
            [2]         | [3000000000]                                   | over the limit of 2^31
            [4]         | [9223372036854775807]                          | over 2^62 elements
            : 3         | : 4                                            | Zarr version 4
            """)
    void refusesExtensions(String old, String replacement, String message) {
        assertThatThrownBy(() -> Stores.read(arrayWith(old, replacement), Box.of(0, 1)))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [2]                | [2, 2]              | same number of dimensions
            [2]                | [0]                 | positive on every axis
            [4]                | [-4]                | shape is [-4]
            "fill_value": 0    | "fill_value": "0x1" | fill_value is '0x1'
            "fill_value"       | "fill_value", "x"   | zarr.json is no valid JSON
            "endian": "little" | "other": "little"   | lacks 'endian'
            "little"           | "middle"            | endian is 'middle'
            "codecs": [        | "codecs": ["zstd",  | 'zstd' is out of place
            "array"            | "table"             | node_type is 'table'
            """)
    void namesWhatIsInvalid(String old, String replacement, String message) {
        assertThatThrownBy(() -> Stores.read(arrayWith(old, replacement), Box.of(0, 1)))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesInnerChunksThatDoNotDivideTheirShard() throws IOException {
        String nested = OneArray.shard("[2]", OneArray.shard("[4]", OneArray.BYTES));
        for (String codecs : List.of(OneArray.shard("[3]", OneArray.BYTES), nested)) {
            assertThatThrownBy(OneArray.write(directory, OneArray.V3, OneArray.BYTES, codecs)::read)
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining("must be a divisor of the shard's shape");
        }
    }

    @Test
    void refusesAChunkOfTheWrongSize() throws IOException {
        StoredDataset array = arrayWith("", "");
        Files.write(Files.createDirectory(directory.resolve("a/c")).resolve("1"), new byte[7]);
        assertThatThrownBy(() -> Stores.read(array, Box.of(2, 1)))
                .isInstanceOf(DamagedDataException.class)
                .hasMessage("chunk c/1: it holds 7 bytes of elements, but its shape needs 8");
    }

    @Test
    void followsNoLink() throws IOException {
        StoredDataset array = arrayWith("", "");
        Path outside = Files.write(directory.resolve("0"), new byte[8]);
        Files.createSymbolicLink(Files.createDirectory(directory.resolve("a/c")).resolve("0"), outside);
        Files.createSymbolicLink(directory.resolve("a/c/1"), directory.resolve("dangling"));
        Files.createSymbolicLink(directory.resolve("loop"), directory);
        Files.createSymbolicLink(
                Files.createDirectory(directory.resolve("b")).resolve("zarr.json"), directory.resolve("zarr.json"));
        Files.copy(
                directory.resolve("a/zarr.json"),
                Files.createDirectory(directory.resolve("d")).resolve("zarr.json"));
        Files.createSymbolicLink(directory.resolve("d/c"), directory);
        StoredGroup root = Stores.open(directory);
        List<Runnable> uses = List.of(
                () -> Stores.read(array, Box.of(0, 1)),
                () -> Stores.read(array, Box.of(2, 1)),
                () -> root.child("loop"),
                () -> root.child("b"),
                () -> Stores.doubles(root, "d"),
                () -> Stores.dataset(root, "d").blocks());
        for (Runnable use : uses) {
            assertThatThrownBy(use::run)
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("symbolic link");
        }
        for (String name : List.of("..", ".", "", "a/..", directory.toString(), "a\0")) {
            assertThat(root.child(name)).isNull();
        }
    }

    @Test
    void reportsADirectoryWithoutMetadata() throws IOException {
        arrayWith("", "");
        Files.createDirectory(directory.resolve("lost"));
        Files.createDirectory(directory.resolve(".git"));
        Files.writeString(directory.resolve("README"), "notes");
        List<Problem> problems = new ArrayList<>();
        assertThat(Stores.open(directory, problems).childNames()).containsExactly("a");
        assertThat(problems).extracting(Problem::path).containsExactly("/lost");
    }

    @Test
    void refusesDeepNestingAndBombs() throws IOException {
        assertThatThrownBy(() -> arrayWith("[4]", "[".repeat(100_000)))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("nesting depth");
        StoredDataset huge = arrayWith("[2]}}", "[2000000000]}}, \"dimension_names\": [\"x\"]");
        Files.write(Files.createDirectory(directory.resolve("a/c")).resolve("0"), new byte[8]);
        assertThatThrownBy(() -> Stores.read(huge, Box.of(0, 1))).isInstanceOf(DamagedDataException.class);
        Stores.replace(directory.resolve("a/zarr.json"), "}}]", "}}, \"zstd\"]");
        assertThatThrownBy(() -> Stores.doubles(Stores.open(directory), "a"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("over the limit");
    }

    @Test
    void aChunkThatMayNotBeSeenIsAnErrorAndNotTheFillValue() throws IOException {
        Path store = Stores.unpack(directory).resolve("v3.zarr");
        Path forbidden = store.resolve("raw-float64/c/1");
        WritableStorage denying = new ForwardingStorage(Storages.LOCAL) {
            @Override
            public FileStatus status(Path path) {
                if (path.startsWith(forbidden) && !path.equals(forbidden)) {
                    throw new StorageException("cannot look it up: permission denied").at(path.toString());
                }
                return super.status(path);
            }

            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                return new ForwardingFile(file) {};
            }
        };
        StoredGroup root = Stores.FORMAT
                .open(Stores.context(denying, Options.defaults()), store)
                .root();
        assertThatThrownBy(() -> Stores.doubles(root, "raw-float64"))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("permission");
    }

    @Test
    void aSeriesOfZarrPythonOpensAndContinues() throws IOException {
        Path store = Stores.unpack(directory).resolve("series.zarr");
        try (Series series = Series.append(store, Options.defaults())) {
            series.truncateAfter(5);
            Sample.write(series, 10);
        }
        try (Series series = Series.open(store, Options.defaults())) {
            assertThat(series.iterations()).extracting(Iteration::index).containsExactly(0L, 10L);
            assertThat(series.iteration(0).group().dataset("meshes/rho").load().toDoubles())
                    .containsExactly(0, 1, 2, 3, 4, 5);
            Sample.assertWhole(series.iteration(10));
        }
    }

    private StoredDataset arrayWith(String old, String replacement) throws IOException {
        assertThat(ARRAY).contains(old);
        Files.writeString(directory.resolve("zarr.json"), "{\"zarr_format\": 3, \"node_type\": \"group\"}");
        Files.writeString(
                Files.createDirectories(directory.resolve("a")).resolve("zarr.json"), ARRAY.replace(old, replacement));
        return Stores.dataset(Stores.open(directory), "a");
    }
}
