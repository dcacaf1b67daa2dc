package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds the library to what earlier releases stored. With the property {@code release}, it first writes the archive of this
 * version. What {@link #write} and {@link #writeAdditions} store must never change, since the archives are checked against it.
 */
class ReleasedSeriesTest {
    private static final long[] INDICES = {0, 10, Long.MAX_VALUE};
    private static final Map<String, String> OPTIONS = Map.ofEntries(
            Map.entry("file_%T.h5", ""),
            Map.entry("group.h5", ""),
            Map.entry("file_%T.bp5", ""),
            Map.entry("group.bp5", "encoding = 'group'"),
            Map.entry("variable.bp5", ""),
            Map.entry("file_%T.zarr", ""),
            Map.entry("group.zarr", ""),
            Map.entry("file_%T.json", ""),
            Map.entry("group.json", ""),
            Map.entry("file_%T.toml", ""),
            Map.entry("group.toml", ""));
    private static final Map<String, Attribute> ATTRIBUTES = Map.of(
            "narrow", Attribute.of(0.1f),
            "largest", Attribute.of(DataType.UINT64, -1L),
            "nan", Attribute.of(Double.NaN),
            "flag", Attribute.of(true),
            "one", Attribute.of(DataType.INT16, new long[] {-7}),
            "texts", Attribute.of(List.of("Ångström", "b")));
    private static final List<String> COMPRESSIONS = List.of("deflate", "zstd", "lz4");

    /** The folder of what 0.1.0 could not write. */
    private static final String ADDITIONS = "since-0.2.0";

    private static final String[] STRINGS = {"Ångström", "", "two\nlines", "d"};

    @TempDir
    Path directory;

    @Test
    void whatEachReleaseStoredOpensWholeAndCanBeContinued() throws IOException {
        Path archives = Peers.inProject("testdata/released");
        if (System.getProperty("release") != null) {
            archive(archives.resolve(Series.libraryVersion() + ".zip"));
        }
        try (Stream<Path> listed = Files.list(archives)) {
            List<Path> releases = listed.toList();
            assertThat(releases).isNotEmpty();
            for (Path release : releases) {
                Path unpacked = directory.resolve(release.getFileName().toString());
                try (FileSystem zip = FileSystems.newFileSystem(release)) {
                    copyTree(zip.getPath("/"), unpacked);
                }
                OPTIONS.keySet().forEach(name -> verify(unpacked.resolve(name)));
                if (!release.endsWith("0.1.0.zip")) {
                    OPTIONS.keySet()
                            .forEach(name ->
                                    verifyAdditions(unpacked.resolve(ADDITIONS).resolve(name)));
                }
            }
        }
    }

    private void archive(Path archive) throws IOException {
        assertThat(archive).as("a release's archive is written once").doesNotExist();
        Path written = directory.resolve("new");
        OPTIONS.forEach((name, options) -> write(written.resolve(name), Options.parse(options)));
        OPTIONS.forEach(
                (name, options) -> writeAdditions(written.resolve(ADDITIONS).resolve(name), Options.parse(options)));
        Files.createDirectories(archive.getParent());
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            copyTree(written, zip.getPath("/"));
        }
    }

    private static void write(Path path, Options options) {
        try (Series series = Series.create(path, options)) {
            series.setAuthor("release");
            for (long index : INDICES) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                if (index == 10) {
                    Group extras = iteration.group().createGroup("extras");
                    ATTRIBUTES.forEach(extras::setAttribute);
                    extras.createDataset("flags", DataType.BOOL, 2).store(new boolean[] {true, false});
                    for (String name : COMPRESSIONS) {
                        DatasetOptions stored = DatasetOptions.defaults()
                                .withCompression(Compression.parse(name))
                                .withChunks(40);
                        extras.createDataset(name, DataType.FLOAT64, new long[] {100}, stored)
                                .store(Sample.values(1, 100));
                    }
                }
                iteration.commit();
            }
        }
    }

    private static void verify(Path path) {
        try (Series series = Series.open(path, Options.defaults())) {
            assertThat(Sample.wholeIterations(series)).as("%s", path).containsExactly(0L, 10L, Long.MAX_VALUE);
            assertThat(series.root().attribute("author").asString()).isEqualTo("release");
            Group extras = series.iteration(10).group().group("extras");
            assertThat(extras.attributes()).isEqualTo(ATTRIBUTES);
            assertThat(extras.dataset("flags").load().toBooleans()).containsExactly(true, false);
            for (String name : COMPRESSIONS) {
                assertThat(extras.dataset(name).load().toDoubles()).isEqualTo(Sample.values(1, 100));
            }
            assertThat(series.iteration(Long.MAX_VALUE).group().find("extras")).isEmpty();
            assertThat(series.problems()).isEmpty();
        }
        editAndContinue(path);
    }

    private static void writeAdditions(Path path, Options options) {
        DatasetOptions checked = DatasetOptions.defaults().withChecksums(true).withChunks(10);
        long[] shape = {100};
        try (Series series = Series.create(path, options.withSetting("zarr.coordinates", "true"))) {
            Sample.write(series, 0);
            Iteration iteration = Sample.fill(series.createIteration(10));
            iteration.mesh("E").setTimeOffset(0.1);
            Group extras = iteration.group().createGroup("extras");
            extras.setAttribute("removed", 1);
            extras.createDataset("strings", DataType.STRING, 2, 2).store(STRINGS);
            extras.createDataset("checked", DataType.FLOAT64, shape, checked.withShards(50))
                    .store(Sample.values(1, 100));
            extras.createDataset("edited", DataType.FLOAT64, shape, checked).store(Sample.values(2, 100));
            extras.createDataset("rounded", DataType.FLOAT64, shape, checked.withMaxError(ErrorBound.absolute(2)))
                    .store(Sample.values(1, 100));
            iteration.commit();
        }
        try (Series series = Series.edit(path);
                Iteration iteration = series.editIteration(10)) {
            Group extras = iteration.group().group("extras");
            extras.removeAttribute("removed");
            extras.dataset("edited").store(Box.whole(15), Sample.values(3, 15));
            iteration.commit();
        }
    }

    private static void verifyAdditions(Path path) {
        try (Series series = Series.open(path)) {
            assertThat(Sample.wholeIterations(series)).as("%s", path).containsExactly(0L, 10L);
            Group iteration = series.iteration(10).group();
            assertThat(series.iteration(10).mesh("E").timeOffset()).isEqualTo(0.1);
            assertThat(iteration.group("meshes").group("E").childNames()).containsExactly("x");
            Group extras = iteration.group("extras");
            assertThat(extras.attributes()).isEmpty();
            assertThat(extras.dataset("strings").shape()).containsExactly(2, 2);
            assertThat(extras.dataset("strings").load().toStrings()).isEqualTo(STRINGS);
            assertThat(extras.dataset("checked").load().toDoubles()).isEqualTo(Sample.values(1, 100));
            double[] edited = Sample.values(2, 100);
            System.arraycopy(Sample.values(3, 15), 0, edited, 0, 15);
            assertThat(extras.dataset("edited").load().toDoubles()).isEqualTo(edited);
            assertThat(extras.dataset("rounded").maxAbsoluteError()).isEqualTo(2);
            assertThat(extras.dataset("rounded").load().toDoubles())
                    .containsExactly(Sample.values(1, 100), within(2.0));
            for (String name : List.of("checked", "edited", "rounded")) {
                assertThat(extras.dataset(name).hasChecksums(Box.whole(100))).isTrue();
            }
            assertThat(series.problems()).isEmpty();
        }
        editAndContinue(path);
    }

    private static void editAndContinue(Path path) {
        try (Series series = Series.append(path, Options.defaults())) {
            series.truncateAfter(10);
            try (Iteration first = series.editIteration(0)) {
                first.setDt(0.25).commit();
            }
            Sample.write(series, 20);
        }
        try (Series series = Series.open(path)) {
            assertThat(Sample.wholeIterations(series)).containsExactly(0L, 10L, 20L);
            assertThat(series.iteration(0).dt()).isEqualTo(0.25);
        }
    }

    private static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> entries = Files.walk(from)) {
            for (Path entry : entries.filter(Files::isRegularFile).sorted().toList()) {
                Path target = to.resolve(from.relativize(entry).toString());
                Files.createDirectories(target.getParent());
                Files.copy(entry, target);
            }
        }
    }
}
