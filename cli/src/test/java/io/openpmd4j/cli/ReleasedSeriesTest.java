package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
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
 * version. What {@link #write} stores must never change, since the archives are checked against it.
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
            }
        }
    }

    private void archive(Path archive) throws IOException {
        assertThat(archive).as("a release's archive is written once").doesNotExist();
        Path written = directory.resolve("new");
        OPTIONS.forEach((name, options) -> write(written.resolve(name), Options.parse(options)));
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
        try (Series series = Series.append(path, Options.defaults())) {
            series.truncateAfter(10);
            Sample.write(series, 20);
        }
        assertThat(Sample.wholeIterations(path)).containsExactly(0L, 10L, 20L);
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
