package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Compression;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damages one file at a time, from a seed. Reading may succeed, or fail with one of our errors on one line. */
class DamagedStoresTest {
    private static final List<String> VALUES = List.of(
            "0",
            "-1",
            "1",
            "3",
            "2147483647",
            "4611686018427387904",
            "99999999999999999999",
            "1e400",
            "0.5",
            "null",
            "true",
            "\"\"",
            "\"F\"",
            "\"bytes\"",
            "\"crc32c\"",
            "\"complex128\"",
            "\"a\\nb\"",
            "[]",
            "[[]]",
            "{}");
    private static final Pattern VALUE = Pattern.compile("-?\\d+|\"[^\"]*\"|\\[[^\\[\\]]*]|\\{[^{}]*}");

    @TempDir
    Path directory;

    @Test
    void onlyOurErrorsEscape() throws IOException {
        Stores.unpack(directory);
        try (ContainerWriter writer = Stores.create(directory.resolve("own.zarr"))) {
            Draft root = Draft.ofRoot();
            DraftNode array = Stores.declare(root, "a", DataType.CHAR, Box.whole(3), Compression.NONE);
            array.attributes().put("none", Attribute.of(new long[0]).withShape(0, 2));
            array.attributes().put("text", Attribute.ofTextBytes(List.of(new byte[] {-1})));
            array.attributes().put("nan", Attribute.of(DataType.COMPLEX128, new double[] {Double.longBitsToDouble(-1), 1
            }));
            writer.publish(root, true, List.of());
        }
        List<Path> files;
        try (Stream<Path> all = Files.walk(directory)) {
            files = all.filter(Files::isRegularFile).sorted().toList();
        }
        Random random = new Random(5);
        int refused = 0;
        int trials = 0;
        for (Path file : files) {
            Path relative = directory.relativize(file);
            byte[] original = Files.readAllBytes(file);
            for (int i = relative.startsWith("own.zarr") ? 400 : original[0] == '{' ? 40 : 10; i > 0; i--) {
                Files.write(
                        file,
                        original[0] == '{' && i % 4 > 0
                                ? withOtherValue(original, random)
                                : withOtherBytes(original, random));
                trials++;
                try {
                    StoredGroup root = Stores.open(directory.resolve(relative.getName(0)), new ArrayList<>());
                    root.attributes();
                    visit(root.child(relative.getName(1).toString()));
                } catch (OpenPmdException e) {
                    assertThat(e.getMessage()).hasLineCount(1);
                    refused++;
                }
            }
            Files.write(file, original);
        }
        assertThat(refused).isBetween(trials / 4, trials - 1);
    }

    @Test
    void aChecksumCatchesEveryChangedByteOfAChunkOrAShardIndex() throws IOException {
        Path store = Stores.unpack(directory).resolve("v3.zarr");
        for (String name : List.of("zstd_crc-int32", "shard_raw-float64")) {
            Path file = store.resolve(name).resolve("c/0/0/0");
            byte[] bytes = Files.readAllBytes(file);
            for (int at = name.startsWith("shard") ? bytes.length - 100 : 0; at < bytes.length; at++) {
                bytes[at] ^= 4;
                Files.write(file, bytes);
                bytes[at] ^= 4;
                assertThatThrownBy(() -> Stores.doubles(Stores.open(store), name))
                        .isInstanceOf(DamagedDataException.class)
                        .hasMessageContainingAll("chunk c/0/0/0", "crc32c");
            }
        }
    }

    private static void visit(StoredNode node) {
        if (node instanceof StoredGroup group) {
            group.attributes();
            group.childNames().forEach(name -> visit(group.child(name)));
        } else if (node instanceof StoredDataset array) {
            array.attributes();
            long[] corner = Arrays.stream(array.shape().extent())
                    .map(extent -> Math.min(extent, 8))
                    .toArray();
            if (array.type() == DataType.STRING) {
                array.readStrings(Box.whole(corner));
            } else {
                Stores.read(array, Box.whole(corner));
            }
            array.blocks();
        }
    }

    private static byte[] withOtherValue(byte[] document, Random random) {
        String text = new String(document, StandardCharsets.UTF_8);
        Matcher value = VALUE.matcher(text);
        if (!value.find(random.nextInt(text.length()))) {
            return document;
        }
        String other = VALUES.get(random.nextInt(VALUES.size()));
        return (text.substring(0, value.start()) + other + text.substring(value.end()))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] withOtherBytes(byte[] original, Random random) {
        if (random.nextInt(5) == 0) {
            return Arrays.copyOf(original, random.nextInt(original.length + 9));
        }
        byte[] bytes = original.clone();
        int start = random.nextInt(bytes.length);
        Arrays.fill(bytes, start, Math.min(bytes.length, start + 1 + 7 * random.nextInt(2)), (byte) random.nextInt());
        return bytes;
    }
}
