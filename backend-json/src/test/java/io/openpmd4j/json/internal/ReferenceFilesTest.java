package io.openpmd4j.json.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads the files that openPMD-api wrote. */
class ReferenceFilesTest {
    private static final Path FIXTURES = Peers.inProject("testdata/fixtures/json");
    private static final List<String> WITH_VALUES = List.of("long.json", "short.json", "long.toml", "short.toml");

    @TempDir
    Path directory;

    @Test
    void everyTypeComesBackExactly() {
        WITH_VALUES.forEach(name -> assertValues(FIXTURES.resolve(name)));
    }

    @Test
    @Tag(Peers.TAG)
    void soDoesWhatTheInstalledVersionWrites() {
        Peers.python("testdata/fixtures/json/generate.py", directory);
        WITH_VALUES.forEach(name -> assertValues(directory.resolve(name)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"long.json", "long.toml"})
    void longAttributesKeepTheirTypes(String name) {
        try (Series series = open(FIXTURES.resolve(name))) {
            assertThat(series.iteration(7).attributes())
                    .containsEntry("single", Attribute.of(0.1f))
                    .containsEntry("signed", Attribute.of(DataType.INT16, new long[] {-1, 2}))
                    .containsEntry(
                            "phase",
                            Attribute.of(DataType.COMPLEX64, new double[] {1, 2})
                                    .withShape());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"short.json", "short.toml"})
    void shortAttributesTakeTheWidestTypes(String name) {
        try (Series series = open(FIXTURES.resolve(name))) {
            assertThat(series.iteration(7).attributes())
                    .containsEntry("signed", Attribute.of(new long[] {-1, 2}))
                    .containsEntry("phase", Attribute.of(new double[] {1, 2}));
            Attribute single = series.iteration(7).attribute("single");
            assertThat(single.type()).isEqualTo(DataType.FLOAT64);
            assertThat((float) single.asDouble()).isEqualTo(0.1f);
            assertThat(series.root().attribute("openPMDextension")).isEqualTo(Attribute.of(DataType.UINT64, 0L));
        }
    }

    @Test
    void blocksCoverTheCellsThatAreNotNull() {
        try (Series series = open(FIXTURES.resolve("long.json"))) {
            assertThat(series.iteration(7).mesh("partial").component("x").blocks())
                    .extracting(block -> block.box().toString())
                    .containsExactly("[0:2, 1:3]", "[3:4, 0:4]");
            assertThat(series.problems())
                    .anyMatch(problem -> problem.message().startsWith("8 of its numbers are null"));
        }
    }

    @Test
    void aTemplateHasShapesAndNoValues() {
        try (Series series = open(FIXTURES.resolve("template.json"))) {
            Component component = series.iteration(7).mesh("complex128").scalar();
            assertThat(component.type()).isEqualTo(DataType.COMPLEX128);
            assertThat(component.shape()).containsExactly(2, 1);
            assertThat(component.blocks()).isEmpty();
            assertThat(component.load().toDoubles()).containsExactly(0, 0, 0, 0);
            assertThat(series.problems()).anyMatch(problem -> problem.message().startsWith("is a template"));
        }
    }

    @Test
    void byteOrderMarksAndCrlfAndWrongExtensionsDoNoHarm() throws IOException {
        for (String name : List.of("long.json", "short.toml")) {
            String text = "\uFEFF" + Files.readString(FIXTURES.resolve(name)).replace("\n", "\r\n");
            for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
                assertValues(Files.writeString(directory.resolve("series.txt"), text, charset));
            }
        }
    }

    @Test
    void appendingKeepsWhatWasThere() throws IOException {
        for (String name : WITH_VALUES) {
            Path copy = Files.copy(FIXTURES.resolve(name), directory.resolve(name));
            try (Series series = Series.append(copy.toString())) {
                Sample.write(series, 8);
            }
            assertValues(copy);
            try (Series series = open(copy)) {
                Sample.assertWhole(series.iteration(8));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"long.json", "short.json", "template.json", "long.toml", "short.toml"})
    void mutatedFilesReadOrAreRefusedInOneLine(String name) throws IOException {
        byte[] original = Files.readAllBytes(FIXTURES.resolve(name));
        byte[] alphabet = "[]{},.:=\"'\\#\n -+e_x09n\0".getBytes(UTF_8);
        Random random = new Random(4);
        int refused = 0;
        for (int round = 0; round < 400; round++) {
            byte[] mutant = original.clone();
            int at = random.nextInt(mutant.length);
            // Most of a file is names, so half of the changes move on to a number or a bracket.
            while (round % 2 == 0 && at < mutant.length - 1 && "[]0123456789".indexOf(mutant[at]) < 0) {
                at++;
            }
            mutant[at] = round % 9 == 0 ? (byte) random.nextInt() : alphabet[random.nextInt(alphabet.length)];
            Path file = Files.write(directory.resolve(name), round % 20 == 0 ? Arrays.copyOf(mutant, at) : mutant);
            FormatContext context = new FormatContext(Storages.LOCAL, Options.defaults(), problem -> {});
            try (ContainerReader reader =
                    (name.endsWith(".json") ? new JsonFormat() : new TomlFormat()).open(context, file)) {
                readAll(reader.root());
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                assertThat(e.getMessage()).hasLineCount(1).doesNotContain("jackson", "Feature", "Source");
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 399);
    }

    private static void readAll(StoredNode node) {
        node.attributes();
        if (node instanceof StoredGroup group) {
            group.childNames().forEach(name -> readAll(requireNonNull(group.child(name))));
        } else if (node instanceof StoredDataset dataset && !dataset.blocks().isEmpty()) {
            dataset.read(Slab.of(
                    dataset.shape(),
                    Values.allocate(dataset.type(), dataset.shape().count())));
        }
    }

    private static void assertValues(Path file) {
        try (Series series = open(file)) {
            Iteration iteration = series.iteration(7);
            assertThat(iteration.time()).isEqualTo(0.5);
            assertThat(iteration.attributes())
                    .containsEntry("text", Attribute.of("λ \"quoted\"\n\\"))
                    .containsEntry("texts", Attribute.of(List.of("a", "")))
                    .containsEntry("flag", Attribute.of(true));
            assertThat(load(iteration, "int16").toLongs()).containsExactly(Short.MIN_VALUE, Short.MAX_VALUE);
            assertThat(load(iteration, "int64").toLongs()).containsExactly(Long.MIN_VALUE, Long.MAX_VALUE);
            assertThat(load(iteration, "uint8").toLongs()).containsExactly(0, 255);
            assertThat(load(iteration, "uint32").toLongs()).containsExactly(0, 0xffff_ffffL);
            assertThat(load(iteration, "uint64").toLongs()).containsExactly((1L << 53) + 1, -1);
            assertThat(load(iteration, "float32").toFloats()).isEqualTo(new float[] {0.1f, -0.0f});
            assertThat(load(iteration, "float64").toDoubles())
                    .isEqualTo(new double[] {0.1, -0.0, Double.MIN_VALUE, 1e300, 2e-3, 1.0 / 3});
            assertThat(ByteBuffer.wrap(load(iteration, "long_double").toBytes()))
                    .isEqualTo(Attribute.of(DataType.LONG_DOUBLE, new double[] {1.0 / 3, 2.0 / 3})
                            .bytes());
            assertThat(load(iteration, "complex64").toFloats()).isEqualTo(new float[] {1, 2, -0.0f, -0.5f});
            assertThat(load(iteration, "complex128").toDoubles()).containsExactly(1, 2, 3, 4);
            assertThat(iteration.mesh("complex128").scalar().shape()).containsExactly(2, 1);
            assertThat(iteration.mesh("empty").scalar().shape()).containsExactly(0, 0);
            assertThat(iteration.mesh("partial").component("x").load().toDoubles())
                    .containsExactly(0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 2, 2, 2, 2);
            assertThat(series.problems()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }
    }

    /** Each mesh is named after its type. */
    private static Values load(Iteration iteration, String mesh) {
        Values values = iteration.mesh(mesh).scalar().load();
        assertThat(values.type()).hasToString(mesh);
        return values;
    }

    private static Series open(Path file) {
        return Series.open(file, Options.defaults());
    }
}
