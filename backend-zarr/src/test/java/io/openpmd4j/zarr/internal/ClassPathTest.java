package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.zarr.zarrjava.v3.codec.CodecRegistry;
import io.openpmd4j.Series;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a program needs on its class path, tried in a JVM of its own. There, cdm is as it was released. */
class ClassPathTest {
    @TempDir
    Path directory;

    /** Writes and reads a series, then reads all that zarr-python and tensorstore wrote. */
    static final class Ordinary {
        public static void main(String[] arguments) throws IOException {
            Path directory = Stores.unpack(Path.of(arguments[0]));
            try (Series series = Series.create(directory.resolve("run.zarr"), Options.defaults())) {
                Sample.write(series, 1, 2);
            }
            System.out.println(Sample.wholeIterations(directory.resolve("run.zarr")) + " "
                    + Stores.assertAsExpected(Stores.open(directory.resolve("v3.zarr"))) + " "
                    + Stores.assertAsExpected(Stores.open(directory.resolve("v2.zarr"))));
        }
    }

    /** Reads one array. */
    static final class Reading {
        public static void main(String[] arguments) {
            try {
                System.out.println(Arrays.toString(new OneArray(Path.of(arguments[0])).read()));
            } catch (UnsupportedFeatureException e) {
                System.out.println(e.reason());
            }
        }
    }

    /** Registers a codec, and reads one array. */
    static final class Registering {
        public static void main(String[] arguments) {
            CodecRegistry.addType("test.xor", XorCodec.class);
            Reading.main(arguments);
        }
    }

    @Test
    void ordinaryStoresLoadNoClassOfZarrJavaAndNeedNoUcar() throws IOException {
        Path log = directory.resolve("classes.log");
        List<String> options =
                List.of("-Xlog:class+load:file=\"" + log + "\"", "-Dproject.root=" + Peers.inProject(""));
        assertThat(run(options, Ordinary.class, "cdm-")).isEqualToIgnoringNewLines("[1, 2] 33 22");
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.contains("zarr.internal.array.ChunkKeys"))
                .noneMatch(line -> line.contains(" dev.zarr.") || line.contains(" ucar."));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRegisteredCodecWorksWithAndWithoutUcar(boolean ucar) throws IOException {
        writeXor();
        String out = ucar
                ? run(List.of(), Registering.class, "blosc-java-")
                : run(List.of(), Registering.class, "blosc-java-", "cdm-");
        assertThat(out).isEqualToIgnoringNewLines("[90, 91, 92, 93]");
    }

    @Test
    void withoutZarrJavaAnUnknownCodecIsRefusedByName() throws IOException {
        writeXor();
        assertThat(run(List.of(), Reading.class, "cdm-", "zarr-java-"))
                .contains("'test.xor' is not supported, and Zarr-Java is missing");
    }

    private void writeXor() throws IOException {
        OneArray.write(directory, OneArray.V3, OneArray.BYTES, OneArray.BYTES + ", " + RegisteredCodecsTest.XOR)
                .withChunk("c.0", new byte[4]);
    }

    /** Runs a class without the jars whose names start with these prefixes, and returns its output. */
    private String run(List<String> options, Class<?> main, String... without) {
        List<Object> command = Child.java(options, main, directory);
        int at = command.indexOf("-cp") + 1;
        List<String> jars = new ArrayList<>(List.of(command.get(at).toString().split(File.pathSeparator)));
        for (String prefix : without) {
            assertThat(jars.removeIf(jar -> new File(jar).getName().startsWith(prefix)))
                    .as("%s is on the class path", prefix)
                    .isTrue();
        }
        command.set(at, String.join(File.pathSeparator, jars));
        return Child.run(command).succeeded();
    }
}
