package io.openpmd4j.cli;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.BoxPatterns;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other implementations find the same in the layouts that boxes lead to as in whole arrays. */
@Tag(Peers.TAG)
class PlannedLayoutsTest {
    private static final Box SHAPE = Box.whole(300, 500);
    private static final int COMMITS = 400;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"boxes.h5", "boxes.bp5", "boxes.zarr"})
    void boxesOfAnyPattern(String name) {
        Random random = new Random(5);
        List<DatasetOptions> layouts = List.of(
                DatasetOptions.defaults(),
                DatasetOptions.defaults().withChunks(10, 20),
                DatasetOptions.defaults()
                        .withChunks(16, 16)
                        .withShards(64, 100)
                        .withCompression(Compression.parse(name.endsWith(".bp5") ? "bzip2" : "deflate")));
        try (Series whole = Series.create(directory.resolve("whole.h5"));
                Series boxes = Series.create(
                        directory.resolve(name), Options.defaults().withBufferBytes(128 << 10));
                Iteration expected = whole.createIteration(0);
                Iteration planned = boxes.createIteration(0)) {
            boxes.root().setAttribute("date", whole.root().attribute("date"));
            for (BoxPatterns pattern : BoxPatterns.values()) {
                for (int i = 0; i < layouts.size(); i++) {
                    Component component = planned.createMesh(pattern.name() + i, Grid.cartesian("y", "x"))
                            .createScalar(DataType.INT32, SHAPE.extent(), layouts.get(i));
                    int[][] model = new int[300][500];
                    // ADIOS2 leaves the memory as it is where no block is.
                    if (name.endsWith(".bp5")) {
                        component.store(model);
                    }
                    for (Box box : pattern.boxes(SHAPE, random)) {
                        for (long row = box.offset(0); row < box.end(0); row++) {
                            Arrays.fill(model[(int) row], (int) box.offset(1), (int) box.end(1), random.nextInt());
                        }
                        component.store(box, Source.of(model).region(box));
                    }
                    expected.createMesh(pattern.name() + i, Grid.cartesian("y", "x"))
                            .createScalar(DataType.INT32, SHAPE.extent())
                            .store(model);
                }
            }
            expected.commit();
            planned.commit();
        }
        Peers.assertSame(directory.resolve("whole.h5"), directory.resolve(name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"changing.h5", "changing.zarr"})
    void aRootThatChangesAtEveryFlush(String name) {
        writeRoot("whole.h5", false);
        writeRoot(name, true);
        Peers.assertSame(directory.resolve("whole.h5"), directory.resolve(name));
    }

    private void writeRoot(String name, boolean flushing) {
        try (Series series = Series.create(directory.resolve(name))) {
            Group root = series.root();
            root.setAttribute("date", "2026-01-01 00:00:00 +0000");
            root.setAttribute("deck", "x".repeat(5000));
            Group large = root.createGroup("large");
            large.setAttribute("deck", "y".repeat(100_000));
            Dataset history = root.createDataset("history", DataType.INT64, 0, 3);
            Dataset packed = root.createDataset(
                    "packed",
                    DataType.INT64,
                    new long[] {0},
                    DatasetOptions.defaults().withCompression(Compression.deflate(1)));
            Dataset table = root.createDataset("table", DataType.INT64, 100_000);
            for (long i = 0; i < COMMITS; i++) {
                root.setAttribute("note" + i % 150, i);
                large.setAttribute("last", i);
                history.append(new long[] {i, -i, 7});
                packed.append(new long[] {i});
                table.store(Box.of(i * 7919 % 100_000, 1), new long[] {i});
                if (flushing) {
                    series.flush();
                }
            }
            series.createIteration(0).commit();
        }
    }
}
