package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random arrays in the codecs that we only read must decode to the bits that their writers read back. */
@Tag(Peers.TAG)
class ForeignCodecsTest {
    private static final int SCALE = Integer.getInteger("codecs.scale", 1);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "hdf5-filters, hdf5, s.h5, 60",
        "current, bp, s.bp5, 80",
        "current, bp, s.bp4, 30",
        "previous, bp, s.bp5, 50",
        "current, zarr, v2.zarr, 12",
        "current, zarr, v3.zarr, 12"
    })
    void decodesToTheSameBits(String environment, String format, String name, int cases) {
        Path file = directory.resolve(name);
        Path script = Peers.inProject("testdata/peers/codecs/foreign.py");
        Peers.run(environment, "python", script, format, file, SCALE * cases).succeeded();
        Path twin = file.resolveSibling("plain-" + name);
        Options options = Options.defaults().withPlainTree(true);
        try (Series coded = Series.open(file, options);
                Series plain = Series.open(Files.exists(twin) ? twin : file, options)) {
            List<String> names = coded.root().childNames().stream()
                    .filter(each -> each.matches(".*-\\d+"))
                    .toList();
            assertThat(names).hasSizeGreaterThanOrEqualTo(cases);
            SoftAssertions.assertSoftly(softly -> {
                for (String each : names) {
                    Group group = coded.root().group(each);
                    Dataset expected = plain.root().dataset(each + "/plain");
                    softly.assertThatCode(
                                    () -> assertThat(group.dataset("coded").load())
                                            .withFailMessage("other values")
                                            .isEqualTo(expected.load()))
                            .as("%s, %s %s %s", each, expected.type(), expected.box(), group.attributes())
                            .doesNotThrowAnyException();
                }
            });
        }
    }
}
