package io.openpmd4j.json.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"json, long", "json, short", "toml, long", "toml, short"})
    void everyFloatingPointNumberComesBackBitForBit(String backend, String mode) {
        Path path = directory.resolve("run." + backend);
        Map<String, Attribute> arrays = new HashMap<>();
        for (DataType type : DataType.values()) {
            if (type.partType().isFloat() && type != DataType.FLOAT16) {
                arrays.put(type.toString(), awkwardNumbers(type));
            }
        }
        try (Series series = Series.create(path, Options.defaults().withSetting(backend + ".attribute.mode", mode))) {
            Iteration iteration = series.createIteration(0);
            arrays.forEach((name, array) -> {
                iteration
                        .group()
                        .createDataset(name, array.type(), array.shape())
                        .store(array.bytes());
                iteration.setAttribute(name, array);
            });
            iteration.commit();
        }
        try (Series series = Series.open(path.toString())) {
            arrays.forEach((name, array) -> {
                Dataset dataset = series.iteration(0).group().dataset(name);
                ByteBuffer loaded =
                        ByteBuffer.allocate(array.bytes().remaining()).order(ByteOrder.LITTLE_ENDIAN);
                dataset.loadInto(dataset.box(), loaded);
                assertThat(loaded).as(name).isEqualTo(array.bytes());
                assertThat(dataset.blocks()).containsExactly(new Block(dataset.box()));
                assertThat(series.iteration(0).attribute(name)).as(name).isEqualTo(array);
            });
            assertThat(series.problems()).isEmpty();
        }
    }

    /** The special values, then finite numbers of random bits. */
    private static Attribute awkwardNumbers(DataType type) {
        double infinity = Double.POSITIVE_INFINITY;
        double negativeNan = Math.copySign(Double.NaN, -1);
        double[] special = {
            Double.NaN, Double.NaN, infinity, -0.0, -infinity, negativeNan, Double.MIN_VALUE, Double.MAX_VALUE
        };
        ByteBuffer bytes = ByteBuffer.allocate(400 * type.partType().size()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(Attribute.of(type, special).bytes());
        Random random = new Random(6);
        if (type.partType() == DataType.LONG_DOUBLE) {
            bytes.putLong(1)
                    .putLong(0)
                    .putLong(-1)
                    .putLong(0x7ffe)
                    .putLong(Long.MIN_VALUE)
                    .putLong(1);
        }
        while (bytes.hasRemaining()) {
            switch (type.partType()) {
                case FLOAT32 -> bytes.putInt(random.nextInt() & ~(1 << 23));
                case FLOAT64 -> bytes.putLong(random.nextLong() & ~(1L << 52));
                default ->
                    bytes.putLong(random.nextLong() | Long.MIN_VALUE)
                            .putLong(
                                    (random.nextInt(8) == 0 ? 1 + random.nextInt(0x7ffe) : 16_300 + random.nextInt(200))
                                            | random.nextInt(2) << 15);
            }
        }
        return Attribute.ofBytes(type, bytes.flip());
    }

    @ParameterizedTest
    @ValueSource(strings = {"attributes", "datatype", "platform_byte_widths", "__openPMD_internal"})
    void theKeysOfTheLayoutAreRefusedAsNames(String name) {
        try (Series series = Series.create(directory.resolve("run.json").toString())) {
            Iteration iteration = series.createIteration(0);
            assertThatThrownBy(() -> iteration.group().createGroup(name))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("named '" + name + "'");
            iteration.commit();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.json", "run.toml"})
    void otherKeysServeAsNames(String file) {
        List<String> names = List.of("data", "extent", "value", "exact_values", "a.b");
        String path = directory.resolve(file).toString();
        try (Series series = Series.create(path)) {
            Iteration iteration = series.createIteration(0);
            Group group = iteration.group().createGroup("g");
            for (String name : names) {
                group.createDataset(name, DataType.INT32, 1).store(new int[] {name.length()});
            }
            group.setAttribute("datatype", "x");
            group.setAttribute("attributes", 1L);
            iteration.commit();
        }
        try (Series series = Series.open(path)) {
            Group group = series.iteration(0).group().group("g");
            names.forEach(
                    name -> assertThat(group.dataset(name).load().toInts()).containsExactly(name.length()));
            assertThat(group.attributes())
                    .isEqualTo(Map.of("datatype", Attribute.of("x"), "attributes", Attribute.of(1L)));
        }
    }

    @Test
    void aTemplateMayDescribeAnySizeAndDropsValuesWithAWarning() {
        Path path = directory.resolve("run.json");
        try (Series series = Series.create(path, Options.parse("json.dataset.mode = 'template'"))) {
            Iteration iteration = series.createIteration(0);
            iteration.group().createDataset("d", DataType.FLOAT64, 1L << 40).store(Box.of(0, 1), new double[] {1});
            iteration.commit();
            assertThat(series.problems()).singleElement().asString().contains("values stored in it are dropped");
        }
        try (Series series = Series.open(path.toString())) {
            assertThat(series.iteration(0).group().dataset("d").shape()).containsExactly(1L << 40);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.json", "run.toml"})
    void aFileThatIsCutAnywhereIsRefused(String name) throws IOException {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path.toString())) {
            Sample.write(series, 1, 2);
        }
        byte[] whole = Files.readAllBytes(path);
        for (int length = 0; length < whole.length - 1; length++) {
            if (whole[length] == '\n' || length % 50 == 0) {
                Files.write(path, Arrays.copyOf(whole, length));
                assertThatThrownBy(() -> Series.open(path.toString())).isInstanceOf(DamagedDataException.class);
            }
        }
    }

    @Test
    void repairRemovesOnlyTheUnfinishedFile() throws IOException {
        Path path = directory.resolve("run.json");
        try (Series series = Series.create(path.toString())) {
            Sample.write(series, 1);
        }
        Path staged = Files.writeString(Staging.beside(path), "{\"data\":");
        FormatContext context = new FormatContext(Storages.LOCAL, Options.defaults(), problem -> {});
        assertThat(new JsonFormat().repair(context, path))
                .singleElement()
                .asString()
                .contains(".run.json.partial");
        assertThat(staged).doesNotExist();
        assertThat(new JsonFormat().repair(context, path)).isEmpty();
        assertThat(Sample.wholeIterations(path)).containsExactly(1L);
    }

    @Test
    void aSymbolicLinkIsNotReplaced() throws IOException {
        Path path = directory.resolve("run.json");
        try (Series series = Series.create(path.toString())) {
            Sample.write(series, 1);
        }
        Path link = Files.createSymbolicLink(directory.resolve("latest.json"), path);
        assertThatThrownBy(() -> Series.append(link.toString())).hasMessageContaining("append to its target");
        assertThat(link).isSymbolicLink();
    }
}
