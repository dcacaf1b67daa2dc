package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.FieldEnergy;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.cli.internal.demo.TwoStream;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @Test
    void theDemoEndsWithVorticesThatEveryBackendShowsAlike(@TempDir Path directory) throws IOException {
        assertThat(Cli.run("demo", directory).succeeded()).endsWith("phase_space.png\n");
        assertThat(ImageIO.read(directory.resolve("phase_space.png").toFile()).getWidth())
                .isEqualTo(900);
        String original = Cli.run("stats", directory.resolve("two_stream_%04T.h5"), "--json")
                .succeeded();
        for (String copy : new String[] {"two_stream.zarr", "two_stream.bp5"}) {
            assertThat(Cli.run("stats", directory.resolve(copy), "--json").succeeded())
                    .isEqualTo(original);
        }
        assertThat(Cli.run("export", directory.resolve("two_stream.zarr"), "electrons", "--slices", "ux.spread")
                        .succeeded())
                .startsWith("x (m),ux.spread\n");
        try (Series series = Series.open(directory.resolve("two_stream.bp5"), Options.defaults())) {
            Particles stopped =
                    Particles.of(series.iteration(300).species("electrons")).between("vx", -1e6, 1e6);
            assertThat(stopped.count()).isGreaterThan(TwoStream.PARTICLES / 10);
            double eye = TwoStream.LENGTH / 4;
            assertThat(stopped.between("x", 0.8 * eye, 1.2 * eye).count()).isZero();
            assertThat(Field.of(series.iteration(300).mesh("E"), "x")
                            .statistics()
                            .rms())
                    .isGreaterThan(100
                            * Field.of(series.iteration(0).mesh("E"), "x")
                                    .statistics()
                                    .rms());
        }
        assertOpticsOfTheFocus(directory.resolve("focus.h5"));
    }

    /** The last iteration is 80 µm past the focus, and the Rayleigh length is 20π µm. */
    private static void assertOpticsOfTheFocus(Path path) {
        assertThat(Cli.run("check", path).succeeded()).doesNotContain("warning:");
        try (Series series = Series.open(path)) {
            double widening = Math.hypot(1, 4 / Math.PI);
            Laser laser = Laser.of(Field.of(series.iteration(4).mesh("E"), "x"));
            assertThat(laser.caveats()).isEmpty();
            assertThat(laser.a0()).isCloseTo(2 / widening, withinPercentage(0.01));
            assertThat(laser.waist("y")).isCloseTo(4e-6 * widening, withinPercentage(0.01));
            assertThat(FieldEnergy.of(series.iteration(4)).get(2).value())
                    .isCloseTo(FieldEnergy.of(series.iteration(2)).get(2).value(), withinPercentage(0.01));
            History bunch = Timeline.of(series)
                    .ofSpecies("electrons", all -> all.statistics().figures());
            assertThat(bunch.values("emittance.y")).containsOnly(new double[] {0.5e-6}, within(0.02e-6));
            assertThat(bunch.values("y.spread")[4]).isCloseTo(Math.hypot(0.5e-6, 80e-6 / 200), withinPercentage(3));
        }
    }
}
