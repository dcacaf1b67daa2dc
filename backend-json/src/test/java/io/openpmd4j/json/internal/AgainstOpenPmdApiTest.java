package io.openpmd4j.json.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** openPMD-api reads and continues what we write; the script holds the values that it must find. */
@Tag(Peers.TAG)
class AgainstOpenPmdApiTest {
    @TempDir
    Path directory;

    @Test
    void openPmdApiReadsEveryLayoutAndContinuesOurFiles() {
        List<Path> paths = new ArrayList<>();
        for (String backend : List.of("json", "toml")) {
            Options options = Options.defaults();
            paths.add(write("long." + backend, options));
            paths.add(write("files_%T." + backend, options));
            paths.add(write("short." + backend, options.withSetting(backend + ".attribute.mode", "short")));
            paths.add(write("template." + backend, options.withSetting(backend + ".dataset.mode", "template")));
        }
        assertThat(Peers.python("testdata/peers/json/check.py", paths.toArray()))
                .endsWith("8\n");
        for (String name : List.of("long.json", "long.toml")) {
            try (Series series = Series.open(directory.resolve(name).toString())) {
                assertThat(series.iteration(9).mesh("rho").scalar().load().toDoubles())
                        .containsExactly(8, 9);
                assertThat(series.iteration(7).mesh("special").scalar().load().toDoubles())
                        .isEqualTo(new double[] {1.5, Double.NaN, Double.NEGATIVE_INFINITY});
                assertThat(series.iteration(7).attribute("nan")).isEqualTo(Attribute.of(Double.NaN));
            }
        }
    }

    @Test
    void openPmdApiFindsItsOwnDataAfterWeRewroteTheFile() throws IOException {
        Path original = Peers.inProject("testdata/fixtures/json/short.toml");
        Path copy = Files.copy(original, directory.resolve("copy.toml"));
        try (Series series = Series.append(copy.toString())) {
            Sample.write(series, 8);
            series.truncateAfter(7);
        }
        assertThat(Files.mismatch(original, copy)).isNotNegative();
        Peers.assertSame(original, copy);
    }

    private Path write(String name, Options options) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path, options)) {
            Iteration iteration = Sample.fill(series.createIteration(7)).setTime(0.5);
            iteration.setAttribute("odd.name \"x\"", "λ \"quoted\"\n\\\t\u007f");
            iteration.setAttribute("largest", Attribute.of(DataType.UINT64, -1L));
            iteration.setAttribute(
                    "phase",
                    Attribute.of(DataType.COMPLEX128, new double[] {1, 2}).withShape());
            iteration.setAttribute("none", Attribute.of(new double[0]));
            iteration.setAttribute("flags", Attribute.of(DataType.BOOL, new long[] {1, 0}));
            iteration.setAttribute("nan", Double.NaN);
            iteration.setAttribute("single", Attribute.of(0.1f));
            for (DataType type : DataType.values()) {
                if (type.isInteger()) {
                    int unused = Long.SIZE - 8 * type.size();
                    long[] range = type.isUnsigned()
                            ? new long[] {0, -1L >>> unused}
                            : new long[] {Long.MIN_VALUE >> unused, Long.MAX_VALUE >> unused};
                    store(iteration, type.toString(), Attribute.of(type, range));
                }
            }
            double infinity = Double.POSITIVE_INFINITY;
            double[] sevenths = new double[24];
            Arrays.setAll(sevenths, i -> i / 7.0);
            store(iteration, "float32", Attribute.of(DataType.FLOAT32, new double[] {0.1, -0.0, infinity, -infinity}));
            store(iteration, "float64", Attribute.of(sevenths).withShape(2, 3, 4));
            store(iteration, "long_double", longDoubles());
            store(iteration, "complex64", Attribute.of(DataType.COMPLEX64, new double[] {1, 2, 3, 4}));
            store(
                    iteration,
                    "complex128",
                    Attribute.of(DataType.COMPLEX128, new double[] {1, 2, 3, 4}).withShape(2, 1));
            store(iteration, "data", Attribute.of(new double[] {1.5}));
            store(iteration, "special", Attribute.of(new double[] {1.5, Double.NaN, -infinity}));
            mesh(iteration, "partial", DataType.FLOAT64, 3).store(Box.of(1, 1), new double[] {5});
            mesh(iteration, "empty", DataType.FLOAT64, 0, 3);
            // Beyond the range of a double at either end; openPMD-api must still open the file.
            ByteBuffer minMax = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
            minMax.putLong(-1).putLong(0x7ffe).putLong(1).putLong(0).flip();
            store(iteration, "extremes", Attribute.ofBytes(DataType.LONG_DOUBLE, minMax));
            iteration.commit();
        }
        return path;
    }

    /** A third to all 64 bits, which openPMD-api rounds to a double, and a tenth that is a double already. */
    private static Attribute longDoubles() {
        ByteBuffer bytes = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putLong(0xaaaa_aaaa_aaaa_aaabL)
                .putLong(0x3ffd)
                .put(Attribute.of(DataType.LONG_DOUBLE, 0.1).bytes());
        return Attribute.ofBytes(DataType.LONG_DOUBLE, bytes.flip());
    }

    private static void store(Iteration iteration, String name, Attribute array) {
        mesh(iteration, name, array.type(), array.shape()).store(array.bytes());
    }

    private static Component mesh(Iteration iteration, String name, DataType type, long... shape) {
        String[] axes = Arrays.copyOf(new String[] {"x", "y", "z"}, shape.length);
        return iteration.createMesh(name, Grid.cartesian(axes)).createScalar(type, shape);
    }
}
