package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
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
    }
}
