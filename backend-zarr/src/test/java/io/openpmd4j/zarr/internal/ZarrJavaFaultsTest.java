package io.openpmd4j.zarr.internal;

import static io.openpmd4j.zarr.internal.OneArray.BYTES;
import static io.openpmd4j.zarr.internal.OneArray.V2;
import static io.openpmd4j.zarr.internal.OneArray.V3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.core.Array;
import dev.zarr.zarrjava.v3.Group;
import dev.zarr.zarrjava.v3.codec.core.ZstdCodec;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Where Zarr-Java 0.0.9 is wrong or refuses something valid, beside what we make of the same store. When a newer version
 * fails one of these tests, delete the test and whatever works around that fault.
 */
class ZarrJavaFaultsTest {
    private static final byte[] ELEMENTS = {1, 2, 3, 4};

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            float16    | 0.0        | 8
            complex64  | [0.0, 0.0] | 32
            complex128 | [0.0, 0.0] | 64
            """)
    void lacksThreeCoreTypes(String type, String fill, int bytes) throws IOException {
        OneArray array = OneArray.write(directory, V3, "uint8", type, "\"fill_value\": 0", "\"fill_value\": " + fill);
        assertThat(array.read()).isEqualTo(new byte[bytes]);
        assertThatThrownBy(() -> theirs(array)).hasMessageContaining("DataType` from String \"" + type + "\"");
    }

    @Test
    void listsAGroupWithoutTheChildrenThatItCannotParse() throws IOException {
        OneArray.write(directory, V3, "uint8", "float16");
        assertThat(Stores.open(directory).childNames()).containsExactly("a");
        assertThat(Group.open(directory).listAsArray()).isEmpty();
    }

    @Test
    void refusesConsolidatedMetadata() {
        Path store = directory.resolve("s.zarr");
        Options options = Options.defaults().withSetting("zarr.consolidate", "true");
        try (ContainerWriter writer =
                Stores.FORMAT.create(Stores.context(Storages.LOCAL, options), store, Encoding.GROUP)) {
            writer.publish(Draft.ofRoot(), true, List.of(Stores.stage(writer, 4)));
        }
        assertThat(Stores.iterations(store)).containsExactly("4");
        assertThatThrownBy(() -> Group.open(store)).hasMessageContaining("consolidated_metadata");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            , "configuration": {"separator": "."} | ''                                       | 00000000 | 'configuration'
            "fill_value": 0 | "fill_value": "Infinity"                                       | 0000807f | Invalid fill value
            "fill_value": 0 | "fill_value": 0, "more": {"must_understand": false}            | 00000000 | field "more"
            """)
    void refusesValidZarr3(String old, String replacement, String element, String message) throws IOException {
        OneArray array = OneArray.write(directory, V3, "uint8", "float32", old, replacement);
        assertThat(HexFormat.of().formatHex(array.read())).isEqualTo(element.repeat(4));
        assertThatThrownBy(() -> theirs(array)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            |u1                ; >f8                                      ; from String ">f8"
            "compressor": null ; "compressor": {"id": "zstd", "level": 1} ; type id 'zstd'
            "compressor": null ; "compressor": {"id": "gzip", "level": 1} ; type id 'gzip'
            """)
    void refusesValidZarr2(String old, String replacement, String message) throws IOException {
        OneArray array = OneArray.write(directory, V2, old, replacement);
        assertThat(array.read()).containsOnly(0);
        assertThatThrownBy(() -> theirs(array)).hasMessageContaining(message);
    }

    /** The inner shape is by stored axis, but Zarr-Java divides the shard's shape before its transposition. */
    @Test
    void refusesAShardAfterATransposition() throws IOException {
        String transpose = "{\"name\": \"transpose\", \"configuration\": {\"order\": [1, 0]}}, ";
        OneArray array =
                OneArray.write(directory, V3, "[4]", "[2, 3]", BYTES, transpose + OneArray.shard("[3, 2]", BYTES));
        assertThat(array.read()).isEqualTo(new byte[6]);
        assertThatThrownBy(() -> theirs(array)).hasMessageContaining("does not evenly divide");
    }

    @Test
    void ignoresColumnMajorOrder() throws IOException, ZarrException {
        OneArray array =
                OneArray.write(directory, V2, "[4]", "[2, 2]", "\"C\"", "\"F\"").withChunk("0.0", ELEMENTS);
        assertThat(array.read()).containsExactly(1, 3, 2, 4);
        assertThat(theirs(array)).containsExactly(1, 2, 3, 4);
    }

    @Test
    void readsAHexadecimalFillValueBackwards() throws IOException, ZarrException {
        OneArray array = OneArray.write(
                directory, V3, "uint8", "float32", "\"fill_value\": 0", "\"fill_value\": \"0x3f800000\"");
        assertThat(HexFormat.of().formatHex(array.read())).isEqualTo("0000803f".repeat(4));
        assertThat(HexFormat.of().formatHex(theirs(array))).isEqualTo("3f800000".repeat(4));
    }

    @Test
    void losesElementsOfAnUnalignedRegion() throws IOException, ZarrException {
        OneArray array = OneArray.write(directory, V3, "\"shape\": [4]", "\"shape\": [12]");
        for (String key : List.of("c.0", "c.1", "c.2")) {
            array.withChunk(key, ELEMENTS);
        }
        assertThat(Stores.read(Stores.dataset(Stores.open(directory), "a"), Box.of(2, 8)))
                .containsExactly(3, 4, 1, 2, 3, 4, 1, 2);
        assertThat(Elements.littleEndian(Array.open(array.directory()).read(new long[] {2}, new int[] {8})))
                .containsExactly(3, 4, 1, 2, 0, 0, 1, 2);
    }

    @Test
    void dropsAChunkOfNegativeZeros() throws IOException, ZarrException {
        OneArray array = OneArray.write(directory, V3, "uint8", "float32");
        float[] zeros = {-0f, -0f, -0f, -0f};
        Array.open(array.directory()).write(ucar.ma2.Array.factory(ucar.ma2.DataType.FLOAT, new int[] {4}, zeros));
        assertThat(array.directory().resolve("c.0")).doesNotExist();
    }

    @Test
    void takesAChunkThatItCannotReadForTheFillValue() throws IOException, ZarrException {
        OneArray array = OneArray.write(directory, V3);
        Files.createDirectory(array.directory().resolve("c.0"));
        assertThatThrownBy(array::read).isInstanceOf(DamagedDataException.class);
        assertThat(theirs(array)).containsExactly(0, 0, 0, 0);
    }

    @Test
    void missesTheChunkOfAZarr2Scalar() throws IOException, ZarrException {
        OneArray array = OneArray.write(directory, V2, "[4]", "[]").withChunk("0", new byte[] {7});
        assertThat(array.read()).containsExactly(7);
        assertThat(theirs(array)).containsExactly(0);
    }

    @Test
    void failsOnAZstdFrameWithoutASize() throws IOException {
        OneArray array = OneArray.write(directory, V3, BYTES, BYTES + ", {\"name\": \"zstd\", \"configuration\": {}}");
        try (ZstdCompressCtx zstd = new ZstdCompressCtx()) {
            array.withChunk("c.0", zstd.setContentSize(false).compress(ELEMENTS));
        }
        assertThat(array.read()).isEqualTo(ELEMENTS);
        assertThatThrownBy(() -> theirs(array)).isInstanceOf(ZstdException.class);
    }

    @Test
    void cannotReadItsOwnZstdInFrontOfAChecksum() throws IOException, ZarrException {
        OneArray array = OneArray.write(
                directory, V3, BYTES, BYTES + ", {\"name\": \"zstd\", \"configuration\": {}}, {\"name\": \"crc32c\"}");
        Array.open(array.directory()).write(ucar.ma2.Array.factory(ucar.ma2.DataType.BYTE, new int[] {4}, ELEMENTS));
        assertThat(array.read()).isEqualTo(ELEMENTS);
        assertThatThrownBy(() -> theirs(array)).isInstanceOf(ZstdException.class);
    }

    @Test
    void decodesAChunkToAnySize() throws IOException, ZarrException {
        byte[] bomb = Zstd.compress(new byte[1 << 20]);
        OneArray array = OneArray.write(directory, V3, BYTES, BYTES + ", {\"name\": \"zstd\", \"configuration\": {}}")
                .withChunk("c.0", bomb);
        assertThatThrownBy(array::read).isInstanceOf(DamagedDataException.class);
        assertThat(new ZstdCodec(new ZstdCodec.Configuration(1, false))
                        .decode(ByteBuffer.wrap(bomb))
                        .remaining())
                .isEqualTo(1 << 20);
    }

    private static byte[] theirs(OneArray array) throws IOException, ZarrException {
        return Elements.littleEndian(Array.open(array.directory()).read());
    }

    @Test
    void readsEveryRawChunkOfBytesFromTheStartOfItsShard() throws IOException, ZarrException {
        Path store = directory.resolve("s.zarr");
        try (Series series = Series.create(store);
                Iteration iteration = series.createIteration(0)) {
            iteration
                    .group()
                    .createDataset(
                            "a",
                            DataType.UINT8,
                            new long[] {4},
                            DatasetOptions.defaults().withChunks(2).withShards(4))
                    .store(ELEMENTS);
            iteration.commit();
        }
        Array theirs = Array.open(store.resolve("data/0/a"));
        assertThat(Elements.littleEndian(theirs.read(new long[] {2}, new int[] {2})))
                .containsExactly(3, 4);
        assertThat(Elements.littleEndian(theirs.read())).containsExactly(1, 2, 1, 2);
    }
}
