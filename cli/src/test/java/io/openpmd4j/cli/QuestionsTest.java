package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.plot.ColorMap;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short paths, units, derived fields, slices, tracks and frames, as they are typed. */
class QuestionsTest {
    @TempDir
    static Path directory;

    private static Path series;

    /** The iteration 0 is empty. */
    @BeforeAll
    static void writeSeries() {
        series = directory.resolve("run.h5");
        try (Series created = Series.create(series)) {
            for (int index = 1; index <= 3; index++) {
                try (Iteration iteration = created.createIteration(index == 3 ? 0 : index)) {
                    iteration.setTime(index % 3).setTimeUnitSI(1e-12);
                    if (index < 3) {
                        writeMeshes(iteration, index);
                        writeSpecies(iteration.createSpecies("electrons", 4), index);
                    }
                    iteration.commit();
                }
            }
        }
    }

    private static void writeMeshes(Iteration iteration, double scale) {
        Mesh e = iteration.createMesh("E", Grid.cartesian("x", "z")).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        e.createComponent("x", DataType.FLOAT64, 2, 2).setUnitSI(scale).store(new double[] {0, 3, 6, 9});
        e.createComponent("y", DataType.FLOAT64, 2, 2).setUnitSI(scale).store(new double[] {0, 4, 8, 12});
        e.createConstant("z", Attribute.of(0.0), 2, 2);
        iteration
                .createMesh("rho", Grid.cartesian("z").withSpacing(2))
                .createScalar(DataType.FLOAT64, 2)
                .setPosition(0.5)
                .store(new double[] {1, 2});
        iteration
                .createMesh("rho_lvl1", Grid.cartesian("z").withOffset(2))
                .createScalar(DataType.FLOAT64, 1)
                .setPosition(0.5)
                .store(new double[] {7});
        iteration
                .createMesh("laser", Grid.cartesian("z").withSpacing(1e-7))
                .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                .createScalar(DataType.FLOAT64, 64)
                .store(IntStream.range(0, 64)
                        .mapToDouble(i -> scale * 4.0134e12 * Math.sin(i * Math.PI / 4))
                        .toArray());
        iteration
                .createMesh("modes", Grid.thetaMode(1))
                .createConstant("", Attribute.of(1.0), 1, 3, 2)
                .setPosition(0.5, 0);
    }

    private static void writeSpecies(ParticleSpecies electrons, int index) {
        electrons.setAttribute("speciesType", "electron");
        ParticleRecord position = electrons.createRecord("position");
        position.createComponent("x", DataType.FLOAT64).store(new double[] {-1, 1, -2, 2});
        position.createComponent("z", DataType.FLOAT64)
                .store(IntStream.range(0, 4).mapToDouble(i -> index * i).toArray());
        electrons
                .createRecord("momentum")
                .createComponent("z", DataType.FLOAT64)
                .setUnitSI(5.344286e-22)
                .store(new double[] {2, 4, 6, 8});
        electrons
                .createRecord("id")
                .createScalar(DataType.UINT64)
                .store(index == 1 ? new long[] {1, 2, 3, 4} : new long[] {2, 1, 4, 5});
    }

    private static Child run(String command, String words, Object... more) {
        List<Object> arguments = new ArrayList<>(List.of(command, series));
        arguments.addAll(List.of(words.split(" ")));
        arguments.addAll(List.of(more));
        return Cli.run(arguments.toArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            E --at x=100cm --time 900fs                       ! z (m),|E| (V/m);0.0,10.0;1.0,15.0
            E/x --project z                                   ! x (m),∫ E/x dz (V);0.0,6.0;1.0,30.0
            rho --levels                                      ! z (m),rho;0.5,1.0;1.5,1.0;2.5,7.0;3.5,2.0
            rho --levels --history integral --iterations 2:   ! iteration,time (s),integral (m);2,2.0E-12,11.0
            modes --cartesian --at x=2.5,y=50cm --index z=0   ! modes;1.0
            E/x --probe x=1000mm,z=0 --iterations 1           ! iteration,time (s),E/x (V/m);1,1.0E-12,6.0
            electrons --where kineticEnergy=5MeV: -q id       ! id;4;5
            electrons --slices x.spread,count --bins 2        ! z (m),x.spread (m),count;1.5,1.0,2.0;4.5,2.0,2.0
            electrons --history count --against z.mean --iterations 1: ! iteration,time (s),z.mean (m),count;1,1.0E-12,1.5,4.0;2,2.0E-12,3.0,4.0
            electrons --history count --against w.max --iterations 2 ! iteration,time (s),w.max,count;2,2.0E-12,1.0,4.0
            electrons --track -q x --where x=:-1.5 -i 1       ! id,iteration,time (s),x (m);3,0,0.0,NaN;3,1,1.0E-12,-2.0;3,2,2.0E-12,NaN
            electrons --track -q x --ids 1 --iterations 1:    ! id,iteration,time (s),x (m);1,1,1.0E-12,-1.0;1,2,2.0E-12,1.0
            """)
    void exportAnswers(String words, String rows) {
        assertThat(run("export", words).succeeded()).isEqualTo(rows.replace(';', '\n') + "\n");
    }

    @Test
    void statsGivesEnergiesAndLasers() throws IOException {
        JsonNode energy =
                new ObjectMapper().readTree(run("stats", "--energy --json").succeeded());
        assertThat(energy.at("/figures/meshes/energy").asDouble())
                .isCloseTo(1400 * 8.8541878e-12 / 2, withinPercentage(1e-5));
        assertThat(run("export", "--history energy").succeeded()).contains("energy (J/m)\n0,0.0,NaN\n1,");
        JsonNode laser =
                new ObjectMapper().readTree(run("stats", "laser --laser --json").succeeded());
        assertThat(laser.findValue("a0").asDouble()).isCloseTo(2, withinPercentage(0.01));
        assertThat(run("export", "laser --history a0 --iterations 1").succeeded())
                .contains("\n1,1.0E-12,1.000");
        assertThat(run("export", "laser --spectrum --where omega=2.3e15:2.4e15").succeeded())
                .hasLineCount(2);
        assertThat(run("dump", "electrons/position/x").succeeded()).isEqualTo("-1.0\n1.0\n-2.0\n2.0\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stats  | electrons --where kineticEnergy=1GeV:                 | kineticEnergy runs from 1.553 MeV to 7.505 MeV
            export | electrons --where z=1km:                              | z runs from 0 m to 6 m
            export | electrons --where z=1km: -q x --bins 3                | z runs from 0 m to 6 m
            export | electrons --where z=1km: --history x.mean             | z runs from 0 m to 6 m
            export | electrons --where z=1km: --slices charge              | z runs from 0 m to 6 m
            stats  | electrons --where z=-5:10um                           | the bare number -5 is in SI units
            stats  | rho --time 2                                          | no iteration is near 2 s; the nearest is at 2 ps
            stats  | rho --time 5ps                                        | no iteration is near 5 ps; the nearest is at 2 ps
            export | E/x --probe x=0,z=10                                  | no iteration has a value at the point; x runs from 0 m to 1 m
            export | --history energy                                      | there is no mesh B
            stats  | E/x --integral --along z                              | --project integrates along an axis
            stats  | laser --laser                                         | so the duration and the centre are NaN
            export | laser --history duration                              | in some iterations, no Gaussian fits
            stats  | rho                                                   | --levels overlays the finer ones
            export | electrons --track --ids 1,99                          | no iteration has the id 99
            """)
    void aDoubtfulAnswerSaysWhy(String command, String words, String warning) {
        Child child = run(command, words);
        child.succeeded();
        assertThat(child.err()).contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stats  | protons                                  | there is no mesh or species 'protons'; there are: E,
            stats  | electrons --where z=5MeV:                | z: '5MeV' does not fit a quantity in m
            stats  | electrons --where kineticEnergy=5:10MeV  | is empty; the bare number 5 is in SI units
            stats  | E/x --at z=5km                           | outside the grid, with z from 0 m to 1 m
            stats  | rho --energy                             | V/m or T
            stats  | electrons --laser                        | are for fields
            stats  | laser --laser --envelope                 | not the envelope
            export | E --history energi                       | no figure 'energi'; there are: min,
            export | E --iterations 0:                        | needs %T
            export | E --history max --iterations 7:          | no iteration is among 7:
            export | electrons --track --where z=1km:         | z runs from 0 m to 6 m
            export | electrons --against z.mean               | goes with --history
            plot   | E --limits=5                             | expected MIN:MAX
            plot   | E --limits=0:5um                         | does not fit a quantity in V/m
            plot   | E --size 30x20                           | has no room
            plot   | E --axis-limits y=0:1                    | has no axis 'y'
            plot   | E --history max -o f%T.png               | drop %T
            """)
    void wrongUsageGetsOneLine(String command, String words, String message) {
        Child child = run(command, words);
        assertThat(child.status()).isEqualTo(2);
        assertThat(child.err()).contains(message).hasLineCount(1);
    }

    @Test
    void framesShareOneColourRange(@TempDir Path own) throws IOException {
        Child child = run("plot", "E --iterations 0: --colormap inferno -o", own.resolve("frame_%03T.png"));
        child.succeeded();
        assertThat(child.err()).contains("missing in 1 iteration");
        assertThat(own.toFile().list()).containsExactlyInAnyOrder("frame_001.png", "frame_002.png");
        for (int index = 1; index <= 2; index++) {
            int corner = ImageIO.read(own.resolve("frame_00" + index + ".png").toFile())
                    .getRGB(700, 100);
            assertThat(corner & 0xffffff).isEqualTo(ColorMap.INFERNO.at(index / 2.0));
        }
    }

    @Test
    void eachFrameHasItsOwnParticles(@TempDir Path own) {
        run("export", "electrons -q z --ids 1 -o", own.resolve("e%T.csv")).succeeded();
        assertThat(own.resolve("e1.csv")).hasContent("z (m)\n0.0");
        assertThat(own.resolve("e2.csv")).hasContent("z (m)\n2.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            E/x --scale symlog --limits=-1kV/m:1kV/m --aspect equal  | >−10³<
            E/x --history max --against rms --log-across             | >rms (V/m)<
            electrons --slices x.spread,z.spread --size 600x400      | viewBox='0 0 600 400'
            electrons --track -q z,x --title Paths --font-size 20    | >Paths<
            electrons -q z,x --no-marginals --axis-limits z=0:9km    | >z (km)<
            laser --envelope                                         | >envelope of laser (TV/m)<
            """)
    void anSvgShowsWhatWasAsked(String words, String part, @TempDir Path own) throws IOException {
        run("plot", words + " -o", own.resolve("plot.svg")).succeeded();
        assertThat(Files.readString(own.resolve("plot.svg"))).contains(part);
    }

    @Test
    void aThetaModeFieldGoesToVtkAsAVolumeUnlessItsPlaneIsAskedFor(@TempDir Path own) {
        Path file = own.resolve("modes.vtkhdf");
        for (boolean plane : new boolean[] {false, true}) {
            run("export", (plane ? "modes --angle 90deg" : "modes") + " -o", file)
                    .succeeded();
            try (Series written =
                    Series.open(file, Options.defaults().withBackend("hdf5").withPlainTree(true))) {
                assertThat(written.root().dataset("VTKHDF/PointData/modes").shape())
                        .containsExactly(plane ? new long[] {2, 6} : new long[] {2, 6, 6});
            }
        }
        assertThat(own.toFile().list()).containsExactly("modes.vtkhdf");
    }

    @Test
    void otherDeviationsTakeOneLineUnlessTheyAreAskedFor(@TempDir Path own) {
        Path file = own.resolve("deviant.json");
        try (Series created = Series.create(file, Options.defaults().withPlainTree(true))) {
            created.root().setAttribute("openPMD", "1.1.0");
            created.root().setAttribute("meshesPath", "meshes");
            try (Iteration iteration = created.createIteration(0)) {
                iteration
                        .group()
                        .createGroup("meshes")
                        .createDataset("rho", DataType.FLOAT64, 1)
                        .store(new double[] {1});
                iteration.commit();
            }
        }
        assertThat(Cli.run("dump", file, "rho").err())
                .isEqualTo("note: tolerated 1 deviation from the standard; --warnings lists it\n");
        assertThat(Cli.run("stats", file, "rho").err())
                .contains("unitSI is missing", "note: tolerated")
                .doesNotContain("meshesPath");
        assertThat(Cli.run("stats", file, "rho", "--warnings").err())
                .contains("meshesPath")
                .doesNotContain("note:");
    }
}
