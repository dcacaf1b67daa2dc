package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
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
    void aConversionSaysThatScalesAreDetached() {
        Child result = Cli.run("convert", directory.resolve("scales.h5"), directory.resolve("detached.h5"));

        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("warning: ", "fields/n: not kept: which dimension scales");
    }
}
