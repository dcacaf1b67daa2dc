package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Meshes with gaps, and meshes with more samples than a picture has pixels. */
class FieldCommandsTest {
    private static final int GREY = ColorMap.VIRIDIS.at(Double.NaN);

    @TempDir
    Path directory;

    private Path write(String name, long rows, long columns, Consumer<Component> fill) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path, Options.defaults());
                Iteration iteration = series.createIteration(0)) {
            fill.accept(
                    iteration.createMesh("f", Grid.cartesian("x", "z")).createScalar(DataType.FLOAT64, rows, columns));
            iteration.commit();
        }
        return path;
    }

    private Path patch(String name, long side) {
        return write(name, side, side, f -> f.store(Box.whole(1, 2), new double[] {5, 0}));
    }

    private static String stats(Path path) {
        return Cli.run("stats", path, "meshes/f", "--json").succeeded();
    }

    private BufferedImage plot(Path path, Object... more) throws IOException {
        Path file = directory.resolve("plot.png");
        Cli.run(Stream.concat(Stream.of("plot", path, "meshes/f", "-o", file), Stream.of(more))
                        .toArray())
                .succeeded();
        return ImageIO.read(file.toFile());
    }

    private static int color(BufferedImage image, int x, int y) {
        return image.getRGB(x, y) & 0xffffff;
    }

    @ParameterizedTest
    @ValueSource(strings = {"--at", "--index", "--stride", "--probe"})
    void ofTwoValuesForOneAxisTheLastHoldsWithAWarning(String flag) {
        Path path = patch("in.h5", 2);
        String last = Cli.run("export", path, "f", flag, "x=1,z=1").succeeded();
        for (Child export : List.of(
                Cli.run("export", path, "f", flag, "x=2,z=1,x=1"),
                Cli.run("export", path, "f", flag, "x=2,z=1", flag, "x=1"))) {
            assertThat(export.succeeded()).isEqualTo(last);
            assertThat(export.err()).contains(flag, "one value for each axis, so x=1 replaces x=2");
        }
    }

    @Test
    void gapsAreMissingInEveryAnswer() throws IOException {
        Path path = patch("in.bp5", 2);
        assertThat(stats(path)).contains("\"mean\":2.5", "\"count\":2", "never written");
        Child export = Cli.run("export", path, "meshes/f", "--index", "z=1");
        assertThat(export.succeeded()).isEqualTo("x (m),f\n0.0,0.0\n1.0,NaN\n");
        assertThat(export.err()).contains("never written");
        BufferedImage image = plot(path);
        assertThat(color(image, 200, 100)).isEqualTo(GREY);
        assertThat(color(image, 600, 400)).isEqualTo(ColorMap.VIRIDIS.at(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bp5", "json", "h5", "zarr"})
    void aConversionKeepsGapsOrSaysSo(String suffix) {
        Path out = directory.resolve("out." + suffix);
        Child child = Cli.run("convert", patch("in.bp5", 4), out);
        child.succeeded();
        boolean kept = suffix.equals("bp5");
        assertThat(child.err().contains("14 of its 16 cells were never written"))
                .isEqualTo(!kept);
        assertThat(stats(out)).contains(kept ? "\"count\":2," : "\"count\":16,");
    }

    @Test
    void aConversionKeepsAFillValueAsDataOrSaysSo() {
        Path small = directory.resolve("small.bp5");
        Cli.run("convert", patch("small.h5", 1000), small).succeeded();
        assertThat(stats(small)).contains("\"count\":1000000,");
        Child huge = Cli.run("convert", patch("huge.zarr", 1_000_000), directory.resolve("huge.bp5"));
        huge.succeeded();
        assertThat(huge.err()).contains("they count as never written");
    }

    /** Periods from far below a pixel to nearly two. */
    @ParameterizedTest
    @ValueSource(doubles = {20.1, 39.9, 57.3, 81.7})
    void aFastWaveShowsBothExtremesEverywhere(double period) throws IOException {
        Path path = write(
                "wave.h5",
                2,
                30_000,
                f -> f.store(IntStream.range(0, 60_000)
                        .mapToDouble(i -> Math.sin(2 * Math.PI * i / period))
                        .toArray()));
        BufferedImage map = plot(path);
        BufferedImage line = plot(path, "--index", "x=0");
        for (int x = 120; x < 720; x++) {
            int[] redness = {map.getRGB(x, 150), map.getRGB(x, 151)};
            Arrays.setAll(redness, i -> (redness[i] >> 16 & 0xff) - (redness[i] & 0xff));
            Arrays.sort(redness);
            assertThat(redness[0]).as("blue at %d", x).isLessThan(-125);
            assertThat(redness[1]).as("red at %d", x).isGreaterThan(135);
            assertThat(color(line, x, 260)).as("line at %d", x).isNotEqualTo(0xffffff);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1001, 200_003})
    void oneHotCellShowsAndSetsTheRange(int length) throws IOException {
        double[] values = new double[3 * length];
        Arrays.fill(values, 1);
        values[length + length / 2] = 1000;
        Path path = write("sheet.h5", 3, length, f -> f.store(values));
        for (BufferedImage map : List.of(plot(path), plot(path, "--log"))) {
            assertThat(IntStream.range(380, 460).map(x -> color(map, x, 260)).distinct())
                    .containsExactlyInAnyOrder(ColorMap.VIRIDIS.at(0), ColorMap.VIRIDIS.at(1));
        }
        BufferedImage line = plot(path, "--index", "x=1");
        assertThat(IntStream.range(400, 560).map(x -> color(line, x, 100) & 0xff0000))
                .anyMatch(red -> red < 0x600000);
    }
}
