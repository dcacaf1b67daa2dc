package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.DatasetOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** On every backend and encoding, the cost of any boxes on a local disk follows their bytes and not their number. */
public abstract class PatternContract extends CrashContract {
    @Test
    public void randomBoxPatternsCostWhatTheirBytesCost() {
        Random random = new Random(name().hashCode());
        for (BoxPatterns pattern : BoxPatterns.values()) {
            DataType type = RandomBoxes.type(random);
            Box shape = RandomBoxes.shape(random, isText() ? 4000 : 3_000_000 / type.size());
            List<Box> boxes = pattern.boxes(shape, random);
            String title = pattern + " of " + type + shape;
            long stored = boxes.stream().mapToLong(Box::count).sum() * type.size();
            Path place = directory.resolve(pattern.name());
            try (CountingStorage counts = new CountingStorage(place)) {
                Slab model = RandomBoxes.store(
                        place.resolve(name()), options(), DatasetOptions.defaults(), type, shape, boxes, random);
                if (!isText()) {
                    assertThat(counts.writes.get())
                            .as("write calls for " + title)
                            .isLessThan(80 + stored / (128 << 10));
                    assertThat(sizeOf(place))
                            .as("bytes for " + title)
                            .isLessThan(Math.min(model.byteCount(), 24_000L * boxes.size() + 2 * stored)
                                    + stored / 2
                                    + 600_000);
                }
                counts.reset();
                try (Series series = open(place.resolve(name()))) {
                    RandomBoxes.check(series, model, boxes, title);
                }
                if (!isText()) {
                    assertThat(counts.reads.get()).as("read calls for " + title).isLessThan(400);
                }
            }
        }
    }

    @Test
    public void interleavedAppendsAreGathered() {
        int appends = isText() ? 500 : 20_000;
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = Series.create(path(), options().withBufferBytes(256 << 10));
                Iteration iteration = series.createIteration(0)) {
            Dataset even = iteration.group().createDataset("even", DataType.INT64, 0);
            Dataset odd = iteration.group().createDataset("odd", DataType.INT64, 0, 2);
            for (long i = 0; i < appends; i++) {
                even.append(new long[] {4 * i, 4 * i + 2});
                odd.append(new long[] {4 * i + 1, 4 * i + 3});
            }
            iteration.commit();
            assertThat(counts.writes.get()).isLessThan(40);
        }
        try (Series series = open()) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("even").load().toLongs())
                    .isEqualTo(LongStream.range(0, 2L * appends).map(i -> 2 * i).toArray());
            assertThat(group.dataset("odd").load().toLongs())
                    .isEqualTo(LongStream.range(0, 2L * appends)
                            .map(i -> 2 * i + 1)
                            .toArray());
            assertThat(group.dataset("odd").blocks()).hasSizeLessThan(4);
        }
    }

    @Test
    public void aHugeSparseDatasetCostsWhatIsStored() {
        if (isText()) {
            return;
        }
        Random random = new Random(3);
        List<Box> patches = new ArrayList<>();
        for (long i = 0; i < 1500; i++) {
            patches.add(Box.of(new long[] {64 * i, random.nextInt(2000)}, new long[] {4, 4}));
        }
        long[] values = LongStream.rangeClosed(1, 16).toArray();
        Path place = directory.resolve("sparse");
        try (CountingStorage counts = new CountingStorage(place)) {
            try (Series series = Series.create(place.resolve(name()), options());
                    Iteration iteration = series.createIteration(0)) {
                Dataset dataset = iteration.group().createDataset("d", DataType.INT64, 100_000, 2048);
                patches.forEach(patch -> dataset.store(patch, values));
                iteration.commit();
            }
            assertThat(counts.opened.size()).as("files").isLessThan(300);
            assertThat(sizeOf(place)).isLessThan(30_000_000);
            try (Series series = Series.open(place.resolve(name()))) {
                Dataset dataset = series.iteration(0).group().dataset("d");
                patches.forEach(
                        patch -> assertThat(dataset.load(patch).toLongs()).isEqualTo(values));
            }
        } finally {
            // The libraries that check what a test leaves would load all 1.6 GB.
            Storages.LOCAL.deleteTree(place);
        }
    }
}
