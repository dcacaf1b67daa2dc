package io.openpmd4j.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small files that stand for much more than a heap of 64 MiB holds. */
class BombsTest {
    private static final List<String> EXTENSIONS = List.of("h5", "zarr", "bp5");

    /** Just under a quarter of the heap. */
    private static final int LARGE = 14 << 20;

    private static final int ROWS = 8;

    @TempDir
    Path directory;

    @Test
    void eachIsReadOrRefusedAtALimit() throws IOException {
        Files.copy(Peers.inProject("testdata/fixtures/hdf5/hostile/bombs.h5"), directory.resolve("bombs.h5"));
        for (String extension : EXTENSIONS) {
            try (Series series = Series.create(directory + "/s." + extension)) {
                storeRows(series, "huge", 1, 2 * LARGE);
                storeRows(series, "many", ROWS, LARGE);
            }
        }
        writeLongChainOfCodecs();
        writeCountlessPatches();

        String results = Child.run(Child.java(List.of("-Xmx64m", "-XX:+UseSerialGC"), Reader.class, directory))
                .succeeded();

        assertThat(results.lines())
                .satisfiesExactly(
                        lying -> assertThat(lying).contains("DamagedDataException", "16 bytes"),
                        huge -> assertThat(huge).contains("UnsupportedFeatureException", "a quarter of the heap"),
                        h5 -> assertThat(h5).contains("a quarter of the heap"),
                        h5 -> assertThat(h5).isEqualTo("[1, 2, 3, 4, 5, 6, 7, 8]"),
                        zarr -> assertThat(zarr).contains("a quarter of the heap"),
                        zarr -> assertThat(zarr).isEqualTo("[1, 2, 3, 4, 5, 6, 7, 8]"),
                        // Our writer cuts what it compresses for BP into small blocks.
                        bp -> assertThat(bp).isEqualTo("[1]"),
                        bp -> assertThat(bp).isEqualTo("[1, 2, 3, 4, 5, 6, 7, 8]"),
                        chain -> assertThat(chain).contains("UnsupportedFeatureException", "heap"),
                        patches -> assertThat(patches).contains("UnsupportedFeatureException", "1000000 patches"));
    }

    /** Each row is one compressed chunk. */
    private static void storeRows(Series series, String name, int rows, int length) {
        DatasetOptions options =
                DatasetOptions.defaults().withCompression(Compression.zstd(1)).withChunks(1, length);
        try (var iteration = series.createIteration(rows)) {
            Dataset dataset = iteration.group().createDataset(name, DataType.UINT8, new long[] {rows, length}, options);
            byte[] values = new byte[length];
            for (int row = 0; row < rows; row++) {
                values[0] = (byte) (row + 1);
                dataset.store(dataset.box().withRange(0, row, 1), values);
            }
            iteration.commit();
        }
    }

    /** Every codec needs a buffer as large as the chunk, and a shuffle accepts any bytes. */
    private void writeLongChainOfCodecs() throws IOException {
        Path array = Files.createDirectories(directory.resolve("chain.zarr/a"));
        Files.writeString(array.resolveSibling(".zgroup"), "{\"zarr_format\": 2}");
        String shuffle = "{\"id\": \"shuffle\", \"elementsize\": 2}";
        Files.writeString(array.resolve(".zarray"), """
                {"zarr_format": 2, "shape": [1, %d], "chunks": [1, %1$d], "dtype": "|u1", "order": "C", "fill_value": 0,
                 "compressor": null, "filters": [%s]}
                """.formatted(LARGE, (shuffle + ",").repeat(9) + shuffle));
        Files.write(array.resolve("0.0"), new byte[16]);
    }

    private void writeCountlessPatches() throws IOException {
        Files.writeString(directory.resolve("patches.json"), """
                {"attributes": {"openPMD": "1.1.0", "basePath": "/data/%T/", "particlesPath": "particles/"},
                 "data": {"0": {"particles": {"e": {"position": {"x": @},
                                                    "particlePatches": {"numParticles": @, "numParticlesOffset": @}}}}}}
                """.replace(
                        "@", "{\"attributes\": {\"value\": 1, \"shape\": [1000000]}}"));
    }

    /** Prints a line for each case: the values, or the refusal. */
    static final class Reader {
        private Reader() {}

        public static void main(String[] arguments) {
            Path directory = Path.of(arguments[0]);
            for (String name : List.of("lying", "huge")) {
                print(
                        directory.resolve("bombs.h5"),
                        series -> series.root().dataset(name).load(Box.of(0, 1)));
            }
            for (String extension : EXTENSIONS) {
                Path path = directory.resolve("s." + extension);
                print(path, series -> firstColumn(series.iteration(1).group().dataset("huge")));
                print(path, series -> firstColumn(series.iteration(ROWS).group().dataset("many")));
            }
            print(
                    directory.resolve("chain.zarr"),
                    series -> firstColumn(series.root().dataset("a")));
            print(
                    directory.resolve("patches.json"),
                    series -> series.iteration(0).species("e").patches().size());
        }

        private static String firstColumn(Dataset dataset) {
            return Arrays.toString(
                    dataset.load(dataset.box().withRange(1, 0, 1)).toBytes());
        }

        private static void print(Path path, Function<Series, Object> reading) {
            try (Series series = Series.open(path, Options.defaults().withThreads(ROWS))) {
                System.out.println(reading.apply(series));
            } catch (OpenPmdException | OutOfMemoryError e) {
                System.out.println(e);
            }
        }
    }
}
