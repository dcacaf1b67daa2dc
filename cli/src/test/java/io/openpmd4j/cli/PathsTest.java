package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Paths as people type them. */
class PathsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sim_%06T.h5",
                "sim.h5",
                "sim_%T.hdf5",
                "SIM_%T.H5",
                "sim.zarr",
                "sim_%T.zarr",
                "sim.bp5",
                "run2.chkpt.it%08T.bp5",
                "sim_%T.json",
                "my run (2) %T.h5",
                "%T.h5"
            })
    void aDirectoryStandsForItsOnlySeries(String name) {
        write(name, 0, 50, 1000);
        assertLists(folder, "0,50,1000");
        assertLists(folder + "/", "0,50,1000");
        assertLists(folder.resolve(name), "0,50,1000");
        assertLists(folder + "/" + name.substring(0, name.lastIndexOf('.')) + ".%E", "0,50,1000");
    }

    @Test
    void oneFileOfASeriesIsThatIteration() {
        write("sim_%06T.h5", 0, 50);
        write("steps_%T.bp5", 3, 4);
        assertLists(folder.resolve("sim_000050.h5"), "50");
        assertLists(folder + "/steps_4.bp5/", "4");
    }

    @Test
    void paddingMayBeMixed() {
        write("sim_%06T.h5", 5);
        write("other_%T.h5", 20, 1234567);
        rename("other_20.h5", "sim_020.h5");
        rename("other_1234567.h5", "sim_1234567.h5");
        assertLists(folder.resolve("sim_%T.h5"), "5,20,1234567");
        assertLists(folder, "5,20,1234567");
        assertLists(folder.resolve("sim_%06T.h5"), "5,1234567");
    }

    @Test
    void backupsAndInputDecksAreNoPartOfASeries() throws IOException {
        write("sim_%T.h5", 1, 2);
        for (String backup : List.of("sim_1.h5.bak", "sim_1.h5~", "._sim_1.h5", "sim_3.h5.part")) {
            Files.copy(folder.resolve("sim_1.h5"), folder.resolve(backup));
        }
        Files.writeString(folder.resolve("settings.json"), "{\"steps\": 2}");
        Files.writeString(folder.resolve("notes.txt"), "run 1");
        assertLists(folder, "1,2");

        Files.copy(folder.resolve("sim_1.h5"), folder.resolve("sim_1 copy.h5"));
        Files.copy(folder.resolve("sim_1.h5"), folder.resolve("sim_2_old.h5"));
        assertLists(folder.resolve("sim_%T.h5"), "1,2");
        assertAmbiguous(folder, "sim_%T.h5", "sim_1 copy.h5", "sim_2_old.h5");
    }

    @Test
    void whatIsAmbiguousListsTheCandidates() throws IOException {
        write("fields_%T.h5", 1, 2);
        write("fields_%T.zarr", 1, 2);
        write("beam.h5", 9);
        assertAmbiguous(folder, "beam.h5", "fields_%T.h5", "fields_%T.zarr");
        assertAmbiguous(folder.resolve("fields_%T.%E"), "fields_%T.h5", "fields_%T.zarr");
        assertLists(folder.resolve("fields_%T.h5"), "1,2");

        Files.copy(folder.resolve("fields_1.h5"), folder.resolve("fields_001.h5"));
        assertAmbiguous(folder.resolve("fields_%T.h5"), "fields_1.h5", "fields_001.h5");
    }

    @Test
    void numberedWholeSeriesAreNotTakenForOne() {
        write("Fields0.h5", 1, 2);
        write("Fields1.h5", 1, 2);
        assertAmbiguous(folder, "Fields0.h5", "Fields1.h5");
    }

    @Test
    void aPatternThatMatchesNothingSaysWhatIsThere() {
        write("sim_%T.h5", 1, 2);
        Child result = Cli.run("ls", folder.resolve("sin_%T.h5"));
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).hasLineCount(1).contains("no file matches", "sim_%T.h5");
    }

    /** In a JVM of its own, since the locale decides which file names Java can encode. */
    @Test
    void namesMayHaveSpacesAndAnyLetters() throws IOException {
        write("sim_%T.h5", 1, 2);
        Path script = folder.resolve("run.sh");
        Files.writeString(script, """
                export LC_ALL=C.UTF-8
                cd "$(dirname "$0")" && "$@" convert sim_%T.h5 'Läufe 実験/größe é_%T.h5' && "$@" ls 'Läufe 実験'
                """);
        List<Object> command = new ArrayList<>(List.of("sh", script));
        command.addAll(Child.java(List.of(), Main.class));
        assertThat(Child.run(command).succeeded())
                .contains("Läufe 実験/größe é_%T.h5: hdf5, file encoding, 2 iterations");
    }

    private void write(String name, long... indices) {
        try (Series series = Series.create(folder.resolve(name), Options.defaults())) {
            Sample.write(series, indices);
        }
    }

    private void rename(String from, String to) {
        assertThat(folder.resolve(from).toFile().renameTo(folder.resolve(to).toFile()))
                .isTrue();
    }

    private static void assertLists(Object path, String indices) {
        assertThat(Cli.run("ls", "--json", path).succeeded()).contains("\"iterations\":[" + indices + "]");
        assertThat(Sample.wholeIterations(Path.of(path.toString()))).hasSameSizeAs(indices.split(",", -1));
    }

    private static void assertAmbiguous(Path path, String... candidates) {
        Child result = Cli.run("check", path);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(candidates);
    }
}
