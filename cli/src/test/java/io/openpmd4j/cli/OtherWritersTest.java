package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other programs write, continue and write over the series that we read and write. */
class OtherWritersTest {
    private static final String CONTINUE = "testdata/peers/bp/continue.py";

    @TempDir
    Path directory;

    private static void write(Series series, long index, double timeOffset) {
        Iteration iteration = Sample.fill(series.createIteration(index));
        iteration.mesh("E").setTimeOffset(timeOffset);
        iteration.commit();
    }

    @Test
    @Tag(Peers.TAG)
    void openPmdApiContinuesOurStepsWithItsDefaults() {
        Path path = directory.resolve("s.bp5");
        try (Series series = Series.create(path)) {
            write(series, 0, 0);
            write(series, 1, 0.1);
        }
        assertThat(Peers.python(CONTINUE, path, 2)).isEqualTo("0:0 1:0.1 2:0\n");
        try (Series series = Series.append(path)) {
            write(series, 3, 0.1);
            write(series, 4, 0.3);
            series.truncateAfter(3);
            write(series, 4, 0.3);
        }
        assertThat(Peers.python(CONTINUE, path, 5)).isEqualTo("0:0 1:0.1 2:0 3:0.1 4:0.3 5:0\n");
        try (Series series = Series.open(path)) {
            assertThat(series.iterations())
                    .extracting(iteration -> iteration.mesh("E").timeOffset())
                    .containsExactly(0.0, 0.1, 0.0, 0.1, 0.3, 0.0);
            assertThat(series.iteration(0).mesh("E").attribute("timeOffset")).isEqualTo(Attribute.of(0.0));
        }
    }

    @ParameterizedTest
    @Tag(Peers.TAG)
    @ValueSource(strings = {"s.h5", "s_%T.h5", "s.bp5", "s_%T.bp5", "s.bp4", "s_%T.bp4"})
    void aReaderGivesNothingOfWhatOpenPmdApiWritesOverItsFiles(String name) {
        Path path = directory.resolve(name);
        Peers.python(CONTINUE, path, 7, 1);
        try (Series series = Series.open(path)) {
            Component x = series.iteration(7).mesh("E").component("x");
            x.shape();
            Peers.python(CONTINUE, path, 7, -1);
            try {
                assertThat(x.load().toDoubles()).containsOnly(7);
            } catch (StorageException e) {
                assertThat(e.reason()).contains("written again");
            }
        }
    }

    @ParameterizedTest
    @Tag(Peers.TAG)
    @ValueSource(strings = {"BP4", "BP5"})
    void randomDecompositionsReadAsInAdios2(String engine) throws IOException {
        Child.run(List.of(Peers.inProject("testdata/peers/bp/on-ranks"), "uneven.py", directory, engine))
                .succeeded();
        try (Series series = Series.open(directory.resolve("run_%T.bp"))) {
            assertThat(series.iterations()).hasSize(12);
            for (Iteration iteration : series.iterations()) {
                ByteBuffer expected = ByteBuffer.wrap(
                                Files.readAllBytes(directory.resolve("run_" + iteration.index() + ".raw")))
                        .order(ByteOrder.LITTLE_ENDIAN);
                assertThat(iteration.mesh("rho").scalar().load().toDoubles())
                        .doesNotContain(0)
                        .isEqualTo(Values.of(DataType.FLOAT64, expected).toDoubles());
            }
        }
    }

    @Test
    void theTextInTheHeaderOfABpIndexMeansNothing() throws IOException {
        Path path = directory.resolve("s.bp5");
        try (Series series = Series.create(path)) {
            Sample.write(series, 1);
        }
        byte[] index = Files.readAllBytes(path.resolve("md.idx"));
        Arrays.fill(index, 0, 32, (byte) 'x');
        Files.write(path.resolve("md.idx"), index);
        try (Series series = Series.append(path)) {
            Sample.write(series, 2);
        }
        assertThat(Sample.wholeIterations(path)).containsExactly(1L, 2L);
    }
}
