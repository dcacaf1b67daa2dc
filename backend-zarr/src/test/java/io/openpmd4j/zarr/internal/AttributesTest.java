package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.tree.Draft;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttributesTest {
    @TempDir
    Path directory;

    @Test
    void anyBytesOfAnyTypeAndShapeComeBack() {
        Random random = new Random(11);
        long[][] shapes = {{}, {1}, {2}, {300}, {3, 2}, {2, 1, 2}, {0}, {0, 3}, {2, 0}};
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (DataType type : DataType.values()) {
            for (long[] shape : shapes) {
                int count = (int) Box.whole(shape).count();
                List<byte[]> texts = IntStream.range(0, count)
                        .mapToObj(i -> bytes(random, random.nextInt(6)))
                        .toList();
                Attribute flat = type == DataType.STRING
                        ? Attribute.ofTextBytes(texts)
                        : Attribute.ofBytes(type, ByteBuffer.wrap(bytes(random, count * type.size())));
                attributes.put(type + Arrays.toString(shape), flat.withShape(shape));
            }
        }
        double[] edges = {
            Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, 7.038531e-26
        };
        for (DataType type : List.of(
                DataType.FLOAT16, DataType.FLOAT32, DataType.FLOAT64, DataType.LONG_DOUBLE, DataType.COMPLEX64)) {
            attributes.put("edges of " + type, Attribute.of(type, edges));
        }
        attributes.put("negative NaN", Attribute.of(Double.longBitsToDouble(0xfff8000000000000L)));
        attributes.put("text", Attribute.of(List.of("NaN", "", "\0\n\"\\", "\ud83d\ude00 \u00b5")));
        attributes.put("consolidated_metadata", Attribute.of("a name like any other"));
        assertThat(Stores.open(write(attributes)).attributes()).containsExactlyEntriesOf(attributes);
    }

    /** This is version 2 of the layout, which later releases must still read. */
    @Test
    void valuesArePlainJsonBesideATable() throws IOException {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        attributes.put("time", Attribute.of(0.1f));
        attributes.put(
                "phase", Attribute.of(DataType.COMPLEX128, new double[] {0, 1}).withShape());
        attributes.put("limit", Attribute.of(Double.NaN));
        attributes.put("id", Attribute.of(DataType.UINT64, new long[] {-1}));
        attributes.put("none", Attribute.of(DataType.INT32, new long[0]).withShape(0, 3));
        attributes.put("half", Attribute.of(DataType.LONG_DOUBLE, 0.5));
        attributes.put(
                "third",
                Attribute.ofBytes(
                                DataType.LONG_DOUBLE,
                                ByteBuffer.wrap(HexFormat.of().parseHex("abaaaaaaaaaaaaaafd3f000000000000")))
                        .withShape());
        attributes.put(
                "date",
                Attribute.ofTextBytes(List.of(HexFormat.of().parseHex("61ffeda080e28262")))
                        .withShape());
        assertThat(Files.readString(write(attributes).resolve("zarr.json"))).isEqualTo("""
                {"zarr_format":3,"node_type":"group","attributes":{"time":0.10000000149011612,"phase":[0.0,1.0],\
                "limit":"NaN","id":[18446744073709551615],"none":[],"half":0.5,"third":0.3333333333333333,\
                "date":"a\ufffd\ufffd\ufffd\ufffd\ufffdb","_openpmd":{"version":2,"types":{"time":"float32","phase":"complex128",\
                "limit":"float64","id":"uint64","none":"int32[0,3]","half":"long_double","third":"long_double",\
                "date":"string"},"bytes":{"third":"q6qqqqqqqqr9PwAAAAAAAA==","date":["Yf/toIDigmI="]}}}}""");
    }

    @Test
    void aValueThatAnotherProgramChangedWinsOverTheTable() throws IOException {
        Path store = write(Map.of(
                "fits", Attribute.of(7),
                "wider", Attribute.of(DataType.UINT8, 9),
                "finer", Attribute.of(0.5f),
                "text", Attribute.ofTextBytes(List.of(new byte[] {'a', -1})).withShape()));
        Path document = store.resolve("zarr.json");
        Stores.replace(document, "\"fits\":7", "\"fits\":[8,9]");
        Stores.replace(document, "\"wider\":9", "\"wider\":-1");
        Stores.replace(document, "\"finer\":0.5", "\"finer\":0.1");
        Stores.replace(document, "a\ufffd", "b");
        assertThat(Stores.open(store).attributes())
                .isEqualTo(Map.of(
                        "fits", Attribute.of(DataType.INT32, new long[] {8, 9}),
                        "wider", Attribute.of(-1L),
                        "finer", Attribute.of(0.1),
                        "text", Attribute.of("b")));
    }

    @Test
    void typesAreInferredWithoutATable() throws IOException {
        Files.writeString(directory.resolve("zarr.json"), """
                {"zarr_format": 3, "node_type": "group", "attributes": {"whole": 1, "real": 1.0, "mixed": [1, 2.5, NaN],
                 "large": [1, 18446744073709551615], "flag": true, "word": "NaN", "matrix": [[1], [2]], "none": [],
                 "null": null, "object": {}, "ragged": [[1], 2], "motley": [1, "a"], "inexact": [0.5, 9007199254740993],
                 "half a pair": "\\ud83d"}}""");
        List<Problem> problems = new ArrayList<>();
        assertThat(Stores.open(directory, problems).attributes())
                .isEqualTo(Map.of(
                        "whole", Attribute.of(1L),
                        "real", Attribute.of(1.0),
                        "mixed", Attribute.of(new double[] {1, 2.5, Double.NaN}),
                        "large", Attribute.of(DataType.UINT64, new long[] {1, -1}),
                        "flag", Attribute.of(true),
                        "word", Attribute.of("NaN"),
                        "matrix", Attribute.of(new long[] {1, 2}).withShape(2, 1),
                        "none", Attribute.of(new double[0])));
        assertThat(problems).hasSize(6).allMatch(problem -> problem.severity() == Problem.Severity.ERROR);
    }

    @Test
    void aNewerLayoutIsRefused() throws IOException {
        Path store = write(Map.of());
        Stores.replace(store.resolve("zarr.json"), "\"version\":2", "\"version\":3");
        for (Runnable use : List.<Runnable>of(() -> Stores.open(store), () -> Stores.append(store))) {
            assertThatThrownBy(use::run)
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("version 3 of the openPMD layout");
        }
    }

    private Path write(Map<String, Attribute> attributes) {
        Path store = directory.resolve("s.zarr");
        try (ContainerWriter writer = Stores.create(store)) {
            Draft root = Draft.ofRoot();
            root.top().attributes().putAll(attributes);
            writer.publish(root, true, List.of());
        }
        return store;
    }

    private static byte[] bytes(Random random, int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
