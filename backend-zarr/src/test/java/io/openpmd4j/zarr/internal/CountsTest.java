package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.CountingStorage;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reading and writing cost, in files, bytes and syncs. */
class CountsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"none", "zstd"})
    void aSmallBoxOpensOnlyItsChunks(String compression) {
        Path store = directory.resolve("s.zarr");
        try (CountingStorage counts = new CountingStorage(directory)) {
            DatasetOptions chunks =
                    DatasetOptions.defaults().withChunks(16, 1024).withCompression(Compression.parse(compression));
            try (Series series = Series.create(
                            store, Options.defaults().withThreads(2).withDatasets(chunks));
                    Iteration iteration = series.createIteration(0)) {
                iteration
                        .group()
                        .createDataset("a", DataType.FLOAT64, 160, 4096)
                        .store(Sample.values(0, 160 * 4096));
                iteration.commit();
            }
            assertThat(counts.peakOpenFiles).hasValueLessThanOrEqualTo(2);
            try (Series series = Series.open(store, Options.defaults())) {
                Dataset array = series.iteration(0).group().dataset("a");
                counts.reset();
                assertThat(array.load(Box.of(new long[] {31, 2048}, new long[] {2, 1}))
                                .toDoubles())
                        .containsExactly(31 * 4096 + 2048.5, 32 * 4096 + 2048.5);
                assertThat(counts.opened)
                        .extracting(file -> file.getFileName().toString())
                        .containsOnly("c.1.2", "c.2.2");
                if (compression.equals("none")) {
                    assertThat(counts.bytesRead).hasValue(2 * Double.BYTES);
                } else {
                    counts.reset();
                    array.load(Box.of(new long[] {31, 2049}, new long[] {2, 1}));
                    assertThat(counts.bytesRead)
                            .as("from chunks that are cached")
                            .hasValue(0);
                }
                assertThat(counts.openFiles).hasValue(0);
            }
        }
    }

    @Test
    void aShardCostsItsIndexAndTheNeededBytes() throws IOException {
        Path store = Stores.unpack(directory).resolve("v3.zarr");
        try (CountingStorage counts = new CountingStorage(directory)) {
            StoredGroup root = Stores.FORMAT
                    .open(Stores.context(counts, Options.defaults()), store)
                    .root();
            StoredDataset array = Stores.dataset(root, "shard_raw-float64");
            counts.reset();
            byte[] element = Stores.read(array, Box.of(new long[] {3, 1, 2}, new long[] {1, 1, 1}));
            assertThat(ByteBuffer.wrap(element).order(ByteOrder.LITTLE_ENDIAN).getDouble())
                    .isEqualTo(69);
            assertThat(counts.bytesRead).hasValue(6 * 16 + 4 + Double.BYTES);
        }
    }

    @Test
    void partsOfAnUncompressedChunkAreWrittenOnceAndNeverRead() {
        try (CountingStorage counts = new CountingStorage(directory);
                ContainerWriter writer = Stores.FORMAT.create(
                        Stores.context(counts, Options.defaults()), directory.resolve("s.zarr"), Encoding.GROUP)) {
            Draft iteration = Draft.ofIteration(0);
            DraftNode array = Stores.declare(iteration, "a", DataType.FLOAT64, Box.whole(1000), Compression.NONE);
            counts.reset();
            for (int start = 900; start >= 0; start -= 100) {
                writer.write(iteration, List.of(Stores.counting(array, Box.of(start, 100), start)));
            }
            assertThat(counts.bytesWritten).hasValue(8000);
            assertThat(counts.reads).hasValue(0);
        }
    }

    @Test
    void aCommitCostsTheSameHoweverManyCameBefore() {
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = Series.create(directory.resolve("s.zarr"), Options.defaults())) {
            Set<List<Long>> costs = new HashSet<>();
            Sample.write(series, 0);
            for (int index = 1; index < 30; index++) {
                counts.reset();
                Sample.write(series, index);
                costs.add(List.of(counts.writes.get(), counts.reads.get(), counts.syncs.get()));
            }
            assertThat(costs).singleElement().satisfies(cost -> assertThat(cost).endsWith(0L, 0L));
        }
    }
}
