package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code stats}, {@code export}, {@code plot} and {@code dump --si} on one small series. */
class AnalysisCommandsTest {
    @TempDir
    static Path directory;

    private static Path series;

    @BeforeAll
    static void writeSeries() {
        series = directory.resolve("run.h5");
        try (Series created = Series.create(series, Options.defaults())) {
            for (int index = 1; index <= 2; index++) {
                try (Iteration iteration = created.createIteration(index)) {
                    iteration.setTime(index).setTimeUnitSI(0.5);
                    writeMeshes(iteration, index);
                    writeSpecies(iteration);
                    iteration.commit();
                }
            }
        }
    }

    private static void writeMeshes(Iteration iteration, double scale) {
        Mesh e = iteration.createMesh("E", Grid.cartesian("x", "z").withSpacing(1, 2));
        e.setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        e.createComponent("x", DataType.FLOAT32, 2, 3).setUnitSI(scale).store(new float[] {0, 1, 2, 3, 4, 8});
        e.createComponent("y", DataType.FLOAT64, 2, 3)
                .store(new double[] {Double.NaN, 1, 1, 1, 1, Double.NEGATIVE_INFINITY});
        iteration
                .createMesh("odd", Grid.cartesian("=1+1", "@a,\"b\";-c"))
                .createScalar(DataType.FLOAT64, 1, 1)
                .store(new double[] {Double.NaN});
        iteration
                .createMesh("box", Grid.cartesian("x", "y", "z"))
                .createScalar(DataType.INT32, 2, 2, 2)
                .store(IntStream.range(-4, 4).toArray());
    }

    private static void writeSpecies(Iteration iteration) {
        ParticleSpecies e = iteration.createSpecies("e", 3);
        e.createRecord("position")
                .createComponent("x", DataType.FLOAT64)
                .setUnitSI(0.5)
                .store(new double[] {0, 2, 8});
        e.createRecord("positionOffset")
                .createComponent("x", DataType.INT32)
                .setUnitSI(10)
                .store(new int[] {1, 1, 1});
        e.createRecord("momentum").createComponent("x", DataType.FLOAT64).store(new double[] {1, 2, Double.NaN});
        e.createRecord("weighting").createScalar(DataType.FLOAT64).store(new double[] {1, 3, 4});
        e.createRecord("id").createScalar(DataType.UINT64).store(new long[] {7, (1L << 60) + 1, -1});
        iteration.createSpecies("none", 0).createRecord("position").createComponent("x", DataType.FLOAT64);
    }

    private static Child run(String command, String words, Object... more) {
        List<Object> arguments = new ArrayList<>(List.of(command, series));
        arguments.addAll(words.isEmpty() ? List.of() : List.of(words.split(" ")));
        arguments.addAll(List.of(more));
        return Cli.run(arguments.toArray());
    }

    @Test
    void dumpScalesAndAddsTheOffsetButKeepsIdsExact() {
        assertThat(run("dump", "meshes/E/x --si").succeeded()).isEqualTo("0.0 2.0 4.0\n6.0 8.0 16.0\n");
        assertThat(run("dump", "particles/e/position/x --si").succeeded()).isEqualTo("10.0\n11.0\n14.0\n");
        assertThat(run("dump", "particles/e/positionOffset/x --si").succeeded()).isEqualTo("10.0\n10.0\n10.0\n");
        assertThat(run("dump", "particles/e/id --si").succeeded())
                .isEqualTo("7\n1152921504606846977\n18446744073709551615\n");
    }

    @Test
    void lsSpellsUnits() {
        assertThat(run("ls", "").succeeded()).contains("V/m");
    }

    @Test
    void statsShowsATableAndSaysWhatIsMissing() {
        Child child = run("stats", "--time 0.6");
        assertThat(child.succeeded())
                .startsWith("Iteration 1 at 0.5 s")
                .containsPattern("meshes/E/x +0 +8 +3 +3.95811 +6 +0 +V/m")
                .containsPattern("x +10.75 +0.433013 +10 +11 +m");
        assertThat(child.err()).contains("the species has no mass record");
    }

    @Test
    void statsAsJsonHasNullForWhatIsNotDefined() throws IOException {
        JsonNode json = new ObjectMapper().readTree(run("stats", "--json").succeeded());
        assertThat(json.get("iteration").asLong()).isEqualTo(2);
        JsonNode figures = json.get("figures");
        assertThat(figures.get("meshes/E/x").get("max").asDouble()).isEqualTo(16);
        assertThat(figures.get("meshes/E/y").get("notFinite").asLong()).isEqualTo(2);
        assertThat(figures.get("particles/e").get("notFinite").asLong()).isEqualTo(1);
        assertThat(figures.get("particles/none").get("x.mean").isNull()).isTrue();
        assertThat(json.get("units").get("particles/e").get("x.mean").asText()).isEqualTo("m");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            meshes/E/x --at x=0.9 --stride z=2           | z (m),E/x (V/m);0.0,6.0;4.0,16.0
            meshes/E/y --index z=2                       | x (m),E/y (V/m);0.0,1.0;1.0,-1E999
            particles/e --where x=11: -q id,x            | id,x (m);1152921504606846977,11.0;18446744073709551615,14.0
            particles/e --ids 7                          | id,x (m),px (kg m/s),w;7,10.0,1.0,1.0
            particles/e -q x --bins 2 --where x=8:16     | x (m),particles;10.0,4.0;14.0,4.0
            particles/none                               | x (m),w
            meshes/E/x --probe x=0.5,z=0                 | iteration,time (s),E/x (V/m);1,0.5,1.5;2,1.0,3.0
            particles/e -q x --ids 7 --history x.mean    | iteration,time (s),x.mean (m);1,0.5,10.0;2,1.0,10.0
            """)
    void exportWritesCsv(String words, String rows) {
        assertThat(run("export", words).succeeded()).isEqualTo(rows.replace(';', '\n') + "\n");
    }

    @Test
    void textFromAFileIsNoFormula() {
        assertThat(run("export", "meshes/odd").succeeded())
                .isEqualTo("'=1+1 (m),\"'@a,\"\"b\"\";'-c (m)\",odd\n0.0,0.0,NaN\n");
    }

    @Test
    @Tag(Peers.TAG)
    void numpyReadsTheExports() {
        Path field = directory.resolve("field.npy");
        Path particles = directory.resolve("particles.npy");
        Path text = directory.resolve("field.csv");
        run("export", "meshes/E/x -o", field).succeeded();
        run("export", "particles/e -q x,id -o", particles).succeeded();
        run("export", "meshes/E/y -o", text).succeeded();
        assertThat(Peers.python("testdata/peers/analysis/load.py", field, particles, text))
                .isEqualTo("""
                        None [[0.0, 2.0, 4.0], [6.0, 8.0, 16.0]]
                        ('x', 'id') [(10.0, 7), (11.0, 1152921504606846977), (14.0, 18446744073709551615)]
                        None [nan, 1.0, 1.0, 1.0, 1.0, -inf]
                        """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stats  | particles/e -q gamma              | the species has no mass record
            stats  | particles/e --where x=1           | expected NAME=MIN:MAX
            stats  | particles/e --mode 1              | are for fields
            stats  | particles                         | there are [e, none]
            stats  | --where x=0:                      | expected a PATH
            export | meshes/E/x -q x                   | are for particles
            export | meshes/E/x -o run.txt              | must end in .csv or .npy
            export | meshes/E/x --history size         | there are: min, max
            plot   | particles/e                       | one or two quantities
            plot   | meshes/E/x --index x=0,z=0        | no line or plane
            plot   | meshes/E/x --history rms,count    | differ in unit
            """)
    void wrongUsageGetsOneLine(String command, String words, String message) {
        Child child = run(command, words);
        assertThat(child.status()).isEqualTo(2);
        assertThat(child.err()).contains(message).hasLineCount(1);
    }

    @Test
    void aFailedExportKeepsTheOlderFile(@TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("old.csv"), "old");
        Path damaged = own.resolve("floats.h5");
        try (Series created = Series.create(damaged, Options.defaults());
                Iteration iteration = created.createIteration(0)) {
            ParticleSpecies e = iteration.createSpecies("e", 1);
            e.createRecord("position").createComponent("x", DataType.FLOAT64).store(new double[1]);
            e.createRecord("id").createScalar(DataType.FLOAT64).store(new double[] {0.5});
            iteration.commit();
        }
        assertThat(Cli.run("export", damaged, "particles/e", "-o", file).err()).contains("no exact integer");
        assertThat(file).hasContent("old");
        assertThat(own.toFile().list()).containsExactlyInAnyOrder("old.csv", "floats.h5");
    }

    @Test
    void aMapHasZAcrossAndItsFirstRowAtTheBottom() throws IOException {
        BufferedImage image = plot("meshes/E/x");
        assertThat(color(image, 150, 400)).isEqualTo(ColorMap.VIRIDIS.at(0));
        assertThat(color(image, 700, 400)).isEqualTo(ColorMap.VIRIDIS.at(2.0 / 8));
        assertThat(color(image, 150, 100)).isEqualTo(ColorMap.VIRIDIS.at(3.0 / 8));
        assertThat(color(image, 700, 100)).isEqualTo(ColorMap.VIRIDIS.at(1));
        long shadesOfTheBar = IntStream.range(0, image.getHeight())
                .map(y -> color(image, 795, y))
                .distinct()
                .count();
        assertThat(shadesOfTheBar).isGreaterThan(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "meshes/E/y",
                "meshes/E/y --log",
                "meshes/E/y --index x=0",
                "meshes/odd",
                "meshes/box",
                "meshes/E/x --history min,max --log",
                "particles/e -q x,px",
                "particles/none -q x",
                "particles/none --history x.mean"
            })
    void awkwardDataAreDrawn(String words) throws IOException {
        BufferedImage image = plot(words);
        assertThat(IntStream.range(0, image.getWidth())
                        .map(x -> color(image, x, image.getHeight() / 2))
                        .distinct())
                .hasSizeGreaterThan(2);
    }

    @Test
    void particlesBeyondTheHeapAreStreamed(@TempDir Path own) {
        Path large = own.resolve("large.h5");
        try (Series created = Series.create(large, Options.defaults());
                Iteration iteration = created.createIteration(0)) {
            iteration
                    .createSpecies("e", 8_000_000)
                    .createRecord("position")
                    .createComponent("x", DataType.INT32)
                    .store(IntStream.range(0, 8_000_000).toArray());
            iteration.commit();
        }
        List<String> heap = List.of("-Xmx24m", "-XX:+UseSerialGC");
        assertThat(Child.run(Child.java(heap, Main.class, "export", large, "particles", "-q", "x", "--bins", 2))
                        .succeeded())
                .endsWith(",4000000.0\n5999999.25,4000000.0\n");
    }

    @Test
    void otherCommandsLoadNoGraphics() {
        String loaded = Child.run(Child.java(List.of("-verbose:class"), Main.class, "stats", series))
                .succeeded();
        assertThat(loaded).contains("StatsCommand").doesNotContain("analysis.plot", "java.awt");
    }

    private static BufferedImage plot(String words) throws IOException {
        Path file = directory.resolve("plot.png");
        Files.deleteIfExists(file);
        run("plot", words + " -o", file).succeeded();
        return ImageIO.read(file.toFile());
    }

    private static int color(BufferedImage image, int x, int y) {
        return image.getRGB(x, y) & 0xffffff;
    }
}
