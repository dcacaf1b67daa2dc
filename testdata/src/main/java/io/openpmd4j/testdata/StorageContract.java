package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every storage must give a reader, with every backend. It needs all of them on the class path. */
public abstract class StorageContract {
    private static final int SEEDS = Integer.getInteger("storage.seeds", 1);

    @TempDir
    @SuppressWarnings("NullAway.Init")
    protected Path directory;

    /** What all backends can hold. */
    private static final Subject COMMON = new Subject() {
        @Override
        protected String name() {
            return "any";
        }

        @Override
        protected Set<Gap> gaps() {
            return EnumSet.allOf(Gap.class);
        }

        @Override
        protected Set<DataType> refusedDatasetTypes() {
            return EnumSet.of(
                    DataType.LONG_DOUBLE, DataType.COMPLEX_LONG_DOUBLE, DataType.FLOAT16, DataType.CHAR, DataType.BOOL);
        }

        @Override
        protected Set<DataType> refusedAttributeTypes() {
            return refusedDatasetTypes();
        }
    };

    /** Puts the content of a local directory into the storage, and returns where it is there. */
    protected abstract Path publish(Path local) throws IOException;

    protected Options options() {
        return Options.defaults();
    }

    /** Returns where a series is written before it is published. */
    protected Path source() {
        return directory.resolve("source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.h5", "s.bp5", "s_%06T.bp5", "s.zarr", "s_%T.zarr", "s.json"})
    public void randomTreesMatchTheModel(String name) throws IOException {
        Random random = new Random(name.hashCode());
        Map<Long, RandomTree> models = new TreeMap<>();
        try (Series series = Series.create(source().resolve(name), options().withPlainTree(true))) {
            series.root().setAttribute("openPMD", "1.1.0");
            for (long index = 0; index < 20L * SEEDS; index += 10) {
                Iteration iteration = series.createIteration(index);
                RandomTree model = new RandomTree(COMMON, random, iteration);
                for (int step = 0; step < 40; step++) {
                    model.change();
                }
                iteration.commit();
                models.put(index, model);
            }
        }
        try (Series series = Series.open(publish(source()).resolve(name), options())) {
            models.forEach((index, model) -> model.assertMatches(series.iteration(index)));
            assertThat(series.iterations().stream().map(Iteration::index)).containsExactlyElementsOf(models.keySet());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s_%T.h5", "s_%T.bp5", "s.zarr"})
    public void boxesComeFromEveryLayout(String name) throws IOException {
        int side = 384;
        double[] values = new Random(1).doubles((long) side * side).toArray();
        DatasetOptions chunked = DatasetOptions.defaults().withChunks(96, 128);
        DatasetOptions packed = chunked.withCompression(Compression.deflate(1));
        List<DatasetOptions> layouts =
                List.of(DatasetOptions.defaults(), chunked, packed, packed.withShards(192, side));
        try (Series series = Series.create(source().resolve(name), options());
                Iteration iteration = series.createIteration(1)) {
            for (int i = 0; i < layouts.size(); i++) {
                iteration
                        .group()
                        .createDataset("d" + i, DataType.FLOAT64, new long[] {side, side}, layouts.get(i))
                        .store(values);
            }
            iteration.commit();
        }
        try (Series series = Series.open(publish(source()).resolve(name), options())) {
            for (int i = 0; i < layouts.size(); i++) {
                Dataset dataset = series.iteration(1).group().dataset("d" + i);
                double[] column = dataset.load(Box.of(new long[] {100, 200}, new long[] {250, 1}))
                        .toDoubles();
                for (int row = 0; row < column.length; row++) {
                    assertThat(column[row]).isEqualTo(values[(100 + row) * side + 200]);
                }
                assertThat(dataset.load().toDoubles()).isEqualTo(values);
            }
        }
    }

    @Test
    public void aSeriesIsFoundByItsDirectoryOrWithoutItsPadding() throws IOException {
        try (Series series = Series.create(source().resolve("my diags+ü/run_%06T.h5"), options())) {
            Sample.write(series, 0, 100);
        }
        Path folder = publish(source()).resolve("my diags+ü");
        for (Path name : List.of(folder, folder.resolve("run_%T.h5"), folder.resolve("run_%T.%E"))) {
            try (Series series = Series.open(name, options())) {
                Sample.assertWhole(series.iteration(100));
                assertThatThrownBy(() -> series.iteration(7)).isInstanceOf(MisuseException.class);
                assertThat(Sample.wholeIterations(series)).containsExactly(0L, 100L);
                assertThat(series.problems()).isEmpty();
            }
        }
        for (String absent : List.of("other.h5", "other.bp5", "other.zarr", "other_%T.h5")) {
            assertThatThrownBy(() -> {
                        try (Series series = Series.open(folder.resolve(absent), options())) {
                            series.iterations();
                        }
                    })
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining(absent)
                    .hasMessageMatching(".*(no such file|no file matches).*");
        }
    }
}
