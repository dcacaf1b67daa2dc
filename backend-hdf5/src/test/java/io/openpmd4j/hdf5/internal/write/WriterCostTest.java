package io.openpmd4j.hdf5.internal.write;

import static io.openpmd4j.hdf5.internal.write.ModelledFile.declare;
import static io.openpmd4j.hdf5.internal.write.ModelledFile.fixed;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts the writes, bytes and syncs of commits. */
class WriterCostTest {
    private final WatchedStorage storage = new WatchedStorage();

    @TempDir
    Path directory;

    private ModelledFile create(Durability durability, Encoding encoding) {
        return ModelledFile.create(ModelledFile.context(storage, durability), directory.resolve("s.h5"), encoding);
    }

    @Test
    void aFileOfOneSmallIterationTakesTwoWrites() {
        try (ModelledFile file = create(Durability.PROCESS, Encoding.FILE)) {
            Draft draft = file.smallIteration(1);
            for (int i = 0; i < 20; i++) {
                file.fill(draft, "meshes/E/" + i, fixed(DataType.FLOAT32, 37));
            }
            file.publishRoot(draft);
        }
        assertThat(storage.log).containsExactly("write", "superblock");
    }

    @Test
    void aBatchSyncsAsOftenAsOneIterationAndDataComesFirst() {
        try (ModelledFile file = create(Durability.SYNC, Encoding.GROUP)) {
            file.publishRoot(file.smallIteration(0));
            assertThat(storage.log).containsExactly("write", "superblock", "sync", "rename", "sync directory");
            for (int size : new int[] {1, 100}) {
                storage.log.clear();
                Draft[] batch = new Draft[size];
                Arrays.setAll(batch, i -> file.smallIteration(size + (long) i));
                file.publish(batch);
                assertThat(storage.log.stream().dropWhile("write"::equals))
                        .containsExactly("sync", "superblock", "sync");
            }
            storage.log.clear();
            file.publishRoot();
            assertThat(storage.log).isEmpty();
        }
    }

    @Test
    void aCommitCostsLittleHoweverMuchTheFileHolds() {
        try (ModelledFile file = create(Durability.PROCESS, Encoding.GROUP)) {
            file.root.top().attributes().put("deck", Attribute.of("x".repeat(50_000)));
            Draft[] earlier = new Draft[40_000];
            Arrays.setAll(earlier, Draft::ofIteration);
            file.publishRoot(earlier);
            storage.log.clear();
            storage.bytesWritten = 0;
            for (long index = 40_000; index < 41_000; index++) {
                file.publishRoot(file.smallIteration(index));
            }
        }
        // Three branches and a leaf come to 2 kB; the names, 320 kB, move once.
        assertThat(storage.bytesWritten / 1000).isLessThan(3200);
        assertThat(storage.log.size() / 1000.0).isLessThan(8);
        assertThat(storage.log).containsOnly("write", "superblock");
    }

    @Test
    void aSmallGrowableDatasetCostsLittleMoreThanItsValues() {
        try (ModelledFile file = create(Durability.PROCESS, Encoding.FILE)) {
            Draft draft = Draft.ofIteration(0);
            for (long count = 10; count <= 1000; count += 10) {
                DatasetSpec spec =
                        new DatasetSpec(DataType.FLOAT64, Box.whole(count), true, new long[0], Compression.NONE);
                file.write(draft, declare(draft, "x", spec), Box.of(count - 10, 10));
            }
            file.publishRoot(draft);
        }
        assertThat(directory.resolve("s.h5").toFile().length()).isBetween(8000L, 11_000L);
    }

    @Test
    void changingALargeDatasetOfTheRootCopiesOneChunk() {
        try (ModelledFile file = create(Durability.PROCESS, Encoding.GROUP)) {
            DraftNode table = declare(file.root, "table", fixed(DataType.INT64, 1 << 20));
            file.write(file.root, table, table.spec().shape());
            file.publishRoot();
            storage.bytesWritten = 0;
            file.write(file.root, table, Box.of(5, 1));
            file.publishRoot();
        }
        assertThat(storage.bytesWritten).isBetween(16L << 10, 24L << 10);
    }
}
