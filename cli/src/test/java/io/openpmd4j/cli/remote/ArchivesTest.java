package io.openpmd4j.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
    @TempDir
    Path directory;

    private Path write(String name) {
        Path source = directory.resolve("source");
        try (Series series = Series.create(source.resolve(name))) {
            Sample.write(series, 1, 2);
        }
        return source;
    }

    private static Options spooling(long bytes) {
        return Options.defaults().withStorage(StorageOptions.defaults().withSpoolBytes(bytes));
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar.gz", "download"})
    void anArchiveAloneStandsForItsOnlySeries(String name) throws IOException {
        Map<String, byte[]> files = Archives.filesOf(write("run_%T.bp5"), "./paper/diags/");
        files.put("paper/inputs.json", "{\"steps\": 2}".getBytes(StandardCharsets.UTF_8));
        files.put("__MACOSX/paper/diags/._run_1.bp5", new byte[10]);
        Path archive = Archives.pack(files, directory.resolve(name));
        assertThat(Sample.wholeIterations(archive)).containsExactly(1L, 2L);
        assertThat(Sample.wholeIterations(archive.resolve("paper/diags/run_2.bp5")))
                .containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar", "runs.tar.gz"})
    void namesFromOtherSystemsStayApartAndAreFoundAsTheyAreTyped(String name) throws IOException {
        byte[] bytes = Files.readAllBytes(write("run.h5").resolve("run.h5"));
        Charset old = Charset.forName(name.endsWith(".zip") ? "IBM437" : "ISO-8859-1");
        Path legacy = Archives.pack(
                Map.of("M\u00fcller/run.h5", bytes, "M\u00f6ller/run.h5", new byte[1]), directory.resolve(name), old);
        assertThat(Sample.wholeIterations(legacy.resolve("M\u00fcller/run.h5"))).containsExactly(1L, 2L);
        Path mac = Archives.pack(Map.of("Mu\u0308ller/run.h5", bytes), directory.resolve("mac_" + name));
        assertThat(Sample.wholeIterations(mac.resolve("M\u00fcller/run.h5"))).containsExactly(1L, 2L);
    }

    @Test
    void anErrorSaysWhatTheFileIsOrWhereTheSeriesLies() throws IOException {
        Path archive = Archives.pack(Archives.filesOf(write("run_%T.h5"), "top/"), directory.resolve("runs.zip"));
        for (String name : List.of("run_1.h5", "run_%T.h5")) {
            assertThatThrownBy(() -> Series.open(archive.resolve(name)))
                    .hasMessageContaining("the archive has top/run_%T.h5");
        }
        Path page = Files.writeString(directory.resolve("page.zip"), "<html>Please log in");
        assertThatThrownBy(() -> Series.open(page.resolve("run.h5"))).hasMessageContaining("failed download");
        Path xz = Files.write(directory.resolve("runs.tar.xz"), new byte[] {(byte) 0xfd, '7', 'z', 'X', 'Z', 0});
        assertThatThrownBy(() -> Series.open(xz.resolve("run.h5"))).hasMessageContaining("packed with xz");
    }

    @Test
    void severalSeriesAreNamedAndArchivesNest() throws IOException {
        write("a/run.h5");
        Path inner = Archives.pack(write("b/run.zarr"), directory.resolve("inner.zip"));
        assertThatThrownBy(() -> Series.open(inner)).hasMessageContainingAll("a/run.h5", "b/run.zarr");
        Path outer = Archives.pack(Map.of("inner.zip", Files.readAllBytes(inner)), directory.resolve("outer.tar"));
        assertThat(Sample.wholeIterations(outer.resolve("inner.zip/b/run.zarr")))
                .containsExactly(1L, 2L);
    }

    @Test
    void aZippedStoreAndNamesFromWindowsOpen() throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        Archives.filesOf(write("run.zarr").resolve("run.zarr"), "")
                .forEach((name, bytes) -> files.put(name.replace('/', '\\'), bytes));
        assertThat(Sample.wholeIterations(Archives.pack(files, directory.resolve("RUN.ZARR.ZIP"))))
                .containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar", "runs.tar.gz"})
    void noNameLeadsOutside(String name) throws IOException {
        Path source = write("run.h5");
        byte[] bytes = Files.readAllBytes(source.resolve("run.h5"));
        Path archive = Archives.pack(Map.of("../out.h5", bytes, "/absolute.h5", bytes), directory.resolve(name));
        try (Series series = Series.open(archive)) {
            assertThat(series.path()).isEqualTo(archive.resolve("absolute.h5"));
        }
        for (String outside : List.of("../out.h5", "out.h5", "../source/run.h5")) {
            assertThatThrownBy(() -> Series.open(archive.resolve(outside))).isInstanceOf(StorageException.class);
        }
        assertThat(directory.resolve("out.h5")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar.gz"})
    void whatUnpacksBeyondTheLimitIsRefused(String name) throws IOException {
        Path archive = Archives.pack(Map.of("run.h5", new byte[8 << 20]), directory.resolve(name));
        assertThatThrownBy(() -> Series.open(archive.resolve("run.h5"), spooling(1 << 20)))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("8388608 bytes", "storage.spool_bytes");
    }

    @Test
    void anEntryThatUnderstatesItsSizeOrSharesItsBytesIsRefused() throws IOException {
        Path archive = Archives.pack(
                Map.of("a.h5", new byte[1 << 20], "b.h5", new byte[1 << 20]), directory.resolve("runs.zip"));
        byte[] sound = Files.readAllBytes(archive);
        String text = new String(sound, StandardCharsets.ISO_8859_1);
        ByteBuffer small = ByteBuffer.wrap(sound.clone()).order(ByteOrder.LITTLE_ENDIAN);
        small.putInt(text.indexOf("PK\1\2") + 24, 100).putInt(text.lastIndexOf("PK\1\2") + 24, 100);
        Files.write(archive, small.array());
        assertThatThrownBy(() -> Series.open(archive.resolve("a.h5")))
                .hasMessageContaining("100 bytes that it declares");
        ByteBuffer shared = ByteBuffer.wrap(sound).putInt(text.lastIndexOf("PK\1\2") + 42, 0);
        Files.write(archive, shared.array());
        assertThatThrownBy(() -> Series.open(archive.resolve("a.h5"))).hasMessageContaining("overlap");
    }

    @Test
    void largeEntriesTakeTurnsInTheSpoolAndStoredOnesNeedNone() throws IOException {
        Path source = directory.resolve("source");
        try (Series series = Series.create(source.resolve("run_%T.h5"))) {
            for (long index = 0; index < 3; index++) {
                Iteration iteration = series.createIteration(index);
                iteration.group().createDataset("d", DataType.FLOAT64, 600_000).store(Sample.values(index, 600_000));
                iteration.commit();
            }
        }
        Map<String, Long> limits = Map.of("runs.zip", 6_000_000L, "stored.zip", 0L, "runs.tar", 0L);
        for (String name : limits.keySet()) {
            try (Series series =
                    Series.open(Archives.pack(source, directory.resolve(name)), spooling(limits.get(name)))) {
                for (long index : new long[] {0, 1, 2, 0}) {
                    assertThat(series.iteration(index)
                                    .group()
                                    .dataset("d")
                                    .load()
                                    .toDoubles())
                            .isEqualTo(Sample.values(index, 600_000));
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar", "runs.tar.gz"})
    void aTruncatedArchiveIsNeverTakenForASmallerOne(String name) throws IOException {
        Path archive = Archives.pack(write("run.zarr"), directory.resolve(name));
        byte[] whole = Files.readAllBytes(archive);
        for (int length = 512; length < whole.length - 1024; length += 512) {
            Files.write(archive, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Series.open(archive.resolve("run.zarr")))
                    .as("cut at %d", length)
                    .isInstanceOf(DamagedDataException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"runs.zip", "runs.tar.gz"})
    void aFlippedBitGivesAnErrorOrTheRightValues(String name) throws IOException {
        Path archive = Archives.pack(write("run.h5"), directory.resolve(name));
        byte[] whole = Files.readAllBytes(archive);
        Random random = new Random(1);
        for (int round = 0; round < Integer.getInteger("archive.flips", 200); round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(archive, damaged);
            try {
                assertThat(Sample.wholeIterations(archive.resolve("run.h5"))).containsExactly(1L, 2L);
            } catch (OpenPmdException noticed) {
                assertThat(noticed.getMessage()).contains(name);
            }
        }
    }

    @Test
    void commandsReadAnArchiveAndNothingWritesOne() throws IOException {
        Path source = write("run.h5");
        Path inside = Archives.pack(source, directory.resolve("runs.tar.gz")).resolve("run.h5");
        Cli.run("convert", inside, directory.resolve("out.zarr")).succeeded();
        Cli.run("diff", inside, source.resolve("run.h5")).succeeded();
        assertThat(Cli.run("ls", inside).succeeded()).contains("hdf5");
        assertThat(Cli.run("convert", source, inside.resolveSibling("new.h5")).err())
                .contains("an archive is only read");
        assertThat(Cli.run("repair", inside).err()).contains("an archive is only read");
    }

    @Test
    @Tag(Peers.TAG)
    void archivesOfPythonAndOfGnuTarOpen() throws IOException {
        Path source = write("a_name_so_long_that_no_plain_header_holds_it_".repeat(3) + "/run.zarr");
        Peers.run("remote", "python", Peers.inProject("testdata/peers/remote/pack.py"), source, directory)
                .succeeded();
        for (String name : List.of("bzip2.zip", "zip64.zip", "gnu.tar", "pax.tar.gz")) {
            assertThat(Sample.wholeIterations(directory.resolve(name))).as(name).containsExactly(1L, 2L);
        }
        Path files = directory.resolve("files");
        try (Series series = Series.create(files.resolve("run_%T.h5"))) {
            Sample.write(series, 1, 2);
        }
        for (String flag : List.of("--format=v7", "--label=tape", "--incremental")) {
            for (String name : List.of("old.tar", "old.tar.gz")) {
                Child.runIn(directory, List.of("tar", flag, "-caf", name, "files"))
                        .succeeded();
                assertThat(Sample.wholeIterations(directory.resolve(name)))
                        .as(flag)
                        .containsExactly(1L, 2L);
            }
        }
        Path holes = directory.resolve("holes");
        try (Series series = Series.create(holes.resolve("run.h5"))) {
            Iteration iteration = Sample.fill(series.createIteration(1));
            iteration.group().createDataset("d", DataType.INT8, 1 << 20).store(new byte[1 << 20]);
            iteration.commit();
        }
        Child.runIn(holes, List.of("cp", "--sparse=always", "run.h5", "sparse.h5"))
                .succeeded();
        Files.createLink(holes.resolve("hard.h5"), holes.resolve("sparse.h5"));
        Files.createSymbolicLink(holes.resolve("soft.h5"), holes.resolve("run.h5"));
        for (String name : List.of("gnu.sparse.tar", "pax.sparse.tar", "gnu.sparse.tar.gz", "pax.sparse.tar.gz")) {
            String format = "--format=" + name.substring(0, 3);
            Child.runIn(holes, List.of("tar", format, "-Scaf", "../" + name, "sparse.h5", "hard.h5", "soft.h5"))
                    .succeeded();
            assertThat(Sample.wholeIterations(directory.resolve(name + "/hard.h5")))
                    .containsExactly(1L);
            assertThatThrownBy(() -> Series.open(directory.resolve(name + "/soft.h5")))
                    .hasMessageContaining("symbolic link");
        }
    }
}
