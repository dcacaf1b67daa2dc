package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever the usual tools put into an HDF5 file loads as in h5py, and converts without an error. */
@Tag(Peers.TAG)
class Hdf5FeaturesTest {
    private static final List<String> TREE_FEATURES = List.of("virtual.h5", "linked.h5", "strings.h5", "scales.h5");

    @TempDir
    static Path directory;

    private static List<String> names;

    @BeforeAll
    static void writeFiles() {
        names = Peers.run("hdf5-filters", "python", Peers.inProject("testdata/peers/hdf5/features.py"), directory)
                .succeeded()
                .lines()
                .toList();
        assertThat(names).hasSize(43).containsAll(TREE_FEATURES);
    }

    static List<String> names() {
        return names;
    }

    @ParameterizedTest
    @MethodSource("names")
    void loadsAndConverts(String name) {
        Path file = directory.resolve(name);
        Path twin = directory.resolve("plain").resolve(name);
        Cli.run("diff", file, twin).succeeded();

        for (String extension :
                TREE_FEATURES.contains(name) ? List.of("h5", "zarr", "bp5", "json", "toml") : List.of("h5")) {
            Path copy = directory.resolve(name + "." + extension);
            Cli.run("convert", file, copy).succeeded();
            Cli.run("diff", copy, twin).succeeded();
        }
    }

    @Test
    void aMasterFileIsEditedAndContinuedWithoutChangingItsSources() throws IOException {
        Path virtual = Files.copy(directory.resolve("virtual.h5"), directory.resolve("edited-virtual.h5"));
        Path linked = Files.copy(directory.resolve("linked.h5"), directory.resolve("edited-linked.h5"));
        byte[] source = Files.readAllBytes(directory.resolve("contiguous.h5"));

        Cli.run("edit", virtual, "--set", "meshes/n@comment=joined").succeeded();
        Cli.run("diff", virtual, directory.resolve("plain/virtual.h5"), "--ignore", "comment")
                .succeeded();
        assertThat(Cli.run("edit", linked, "--set", "@time=2").err()).contains("link");
        double[] expected;
        try (Series series = Series.edit(virtual.toString());
                Iteration iteration = series.editIteration(5)) {
            Dataset density = iteration.group().dataset("fields/n");
            expected = density.load().toDoubles();
            expected[0] = 42;
            density.store(Box.whole(1, 1), new double[] {42});
            iteration.commit();
        }
        try (Series series = Series.append(linked.toString())) {
            Sample.write(series, 7);
        }

        try (Series edited = Series.open(virtual);
                Series continued = Series.open(linked)) {
            assertThat(edited.iteration(5).group().dataset("fields/n").load().toDoubles())
                    .isEqualTo(expected);
            assertThat(continued.iteration(6).group().dataset("fields/n").load().toDoubles()[1])
                    .isEqualTo(expected[1]);
        }
        assertThat(directory.resolve("contiguous.h5")).hasBinaryContent(source);
    }

    @Test
    void anIterationWhoseFileIsMissingIsNamedOnce(@TempDir Path elsewhere) throws IOException {
        Path master = Files.copy(directory.resolve("linked.h5"), elsewhere.resolve("master.h5"));

        Child result = Cli.run("convert", master, elsewhere.resolve("copy.h5"));

        assertThat(result.status()).isOne();
        assertThat(result.out()).contains("1 iteration");
        assertThat(result.err()).containsOnlyOnce("virtual.h5, which does not exist");
    }

    @Test
    void aConversionSaysThatScalesAreDetached() {
        Child result = Cli.run("convert", directory.resolve("scales.h5"), directory.resolve("detached.h5"));

        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("warning: ", "fields/n: not shown or converted: which dimension scales");
    }

    @Test
    void anEditKeepsScalesAttachedAndDoesNotWarnOfThem() throws IOException {
        Path edited = Files.copy(directory.resolve("scales.h5"), directory.resolve("edited.h5"));
        String program = "import sys, h5py; n = h5py.File(sys.argv[1])['data/5/fields/n'];"
                + "print(n.attrs['note'], n.dims[0][0].name)";

        Child result = Cli.run("edit", edited, "--set", "meshes/n@note=7");

        assertThat(result.status()).isZero();
        assertThat(result.err()).doesNotContain("dimension scales");
        assertThat(Peers.run("hdf5-filters", "python", "-c", program, edited).succeeded())
                .isEqualToIgnoringNewLines("7 /data/5/z");
    }

    @Test
    void h5pyFindsScalesAndLabelsAfterARoundTrip() {
        Path zarr = directory.resolve("labels.zarr");
        Path back = directory.resolve("labels.h5");
        Cli.run("convert", directory.resolve("scales.h5"), zarr).succeeded();
        Cli.run("convert", zarr, back).succeeded();
        String program = "import sys, h5py; i = h5py.File(sys.argv[1])['data/5'];"
                + "print(i['z'].is_scale, *[axis.label for axis in i['fields/n'].dims])";

        assertThat(Peers.run("hdf5-filters", "python", "-c", program, back).succeeded())
                .isEqualToIgnoringNewLines("True z x");
    }
}
