package io.openpmd4j.hdf5.internal.jhdf;

import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.WritableGroup;
import io.jhdf.api.WritableNode;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.hdf5.internal.read.Hdf5Reader;
import io.openpmd4j.hdf5.internal.read.Listing;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** jhdf writes seeded random trees of all that it can write, and our reader must find what jhdf was given. */
class JhdfAsWriterTest {

    /** jhdf stores a boolean as a bit field, which reads as an unsigned integer. */
    private static final List<Element> ELEMENTS = List.of(
            new Element(byte.class, DataType.INT8),
            new Element(short.class, DataType.INT16),
            new Element(int.class, DataType.INT32),
            new Element(long.class, DataType.INT64),
            new Element(float.class, DataType.FLOAT32),
            new Element(double.class, DataType.FLOAT64),
            new Element(boolean.class, DataType.UINT8),
            new Element(String.class, DataType.STRING));

    private static final List<String> TEXTS = List.of("", "x", "10 µm", " θ ", "a longer line\nand another");

    private record Element(Class<?> java, DataType type) {}

    private final Random random = new Random();
    private final List<String> expected = new ArrayList<>();

    @TempDir
    Path directory;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsRandomTrees(long seed) {
        random.setSeed(seed);
        Path path = directory.resolve("jhdf.h5");
        try (WritableHdfFile file = HdfFile.write(path)) {
            String version = (String) file.getAttribute("_jHDF").getData();
            expected.add("/ @_jHDF " + Listing.describe(Attribute.of(version)));
            fill(file, "", 3);
        }
        List<Problem> problems = new ArrayList<>();
        assertThat(listing(path, problems::add)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(problems).isEmpty();
    }

    static List<String> listing(Path path, Consumer<Problem> problems) {
        var context = new FormatContext(Storages.LOCAL, Options.defaults(), problems);
        try (ContainerReader reader = Hdf5Reader.open(context, path)) {
            return Listing.of(reader.root());
        }
    }

    private void fill(WritableGroup group, String path, int depth) {
        String shown = path.isEmpty() ? "/" : path;
        expected.add(shown + " group");
        addAttributes(group, shown);
        // No group is empty: see JhdfFaultsTest.writesADamagedFileIfItEndsWithAnEmptyGroupAfterADataset.
        int children = 1 + random.nextInt(12);
        for (int i = 0; i < children; i++) {
            String name = name(i);
            if (depth > 0 && random.nextInt(4) == 0) {
                fill(group.putGroup(name), path + "/" + name, depth - 1);
            } else {
                addDataset(group, name, path + "/" + name);
            }
        }
    }

    private void addDataset(WritableGroup group, String name, String path) {
        Element element = pick(ELEMENTS);
        DataType type = element.type();
        int[] shape = random.ints(random.nextInt(4), 1, 14).toArray();
        DatasetCreationOptions.Builder options = DatasetCreationOptions.builder();
        if (type.isInteger() && !type.isUnsigned() && random.nextBoolean()) {
            options.unsigned();
            type = DataType.valueOf("U" + type.name());
        }
        if (shape.length > 0 && random.nextBoolean()) {
            options.chunkDimensions(Arrays.stream(shape)
                    .map(extent -> 1 + random.nextInt(extent))
                    .toArray());
            if (random.nextBoolean()) {
                options.shuffle();
            }
            if (random.nextBoolean()) {
                options.deflate(random.nextInt(10));
            }
        }
        Object data = data(element.java(), shape);
        addAttributes(group.putDataset(name, data, options.build()), path);
        expected.add(path + " " + describe(type, shape, data));
    }

    private void addAttributes(WritableNode node, String path) {
        for (int i = random.nextInt(12); i > 0; i--) {
            Element element = pick(ELEMENTS);
            // All are small: see JhdfFaultsTest.writesADamagedFileForAnAttributeOver64KiB.
            int[] shape = random.ints(random.nextInt(4), 1, 5).toArray();
            Object data = data(element.java(), shape);
            String name = name(i);
            node.putAttribute(name, data);
            expected.add(path + " @" + name + " " + describe(element.type(), shape, data));
        }
    }

    private String name(int number) {
        return pick(List.of("a", "Größe", "n".repeat(200))) + number;
    }

    /** Returns a boxed scalar, or nested arrays. */
    private Object data(Class<?> type, int[] shape) {
        if (shape.length == 0) {
            return scalar(type);
        }
        Object array = Array.newInstance(type, shape);
        for (int i = 0; i < shape[0]; i++) {
            Array.set(array, i, data(type, Arrays.copyOfRange(shape, 1, shape.length)));
        }
        return array;
    }

    private Object scalar(Class<?> type) {
        return switch (type.getSimpleName()) {
            case "byte" -> (byte) random.nextInt();
            case "short" -> (short) random.nextInt();
            case "int" -> random.nextInt();
            case "long" -> random.nextLong();
            case "float" -> (float) random.nextGaussian();
            case "double" -> random.nextGaussian();
            case "boolean" -> random.nextBoolean();
            default -> pick(TEXTS);
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String describe(DataType type, int[] shape, Object data) {
        Attribute value = type == DataType.STRING
                ? Attribute.of(JhdfValues.flatten(data).stream()
                        .map(String.class::cast)
                        .toList())
                : Attribute.ofBytes(type, JhdfValues.bytesOf(type, data));
        return Listing.describe(
                value.withShape(Arrays.stream(shape).asLongStream().toArray()));
    }
}
