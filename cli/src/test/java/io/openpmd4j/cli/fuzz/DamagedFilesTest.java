package io.openpmd4j.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.testdata.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Uses damaged files of every backend. The properties damage.seed and damage.rounds go further. */
class DamagedFilesTest {
    private static final List<String> FORMATS =
            List.of("hdf5", "hdf5-links", "strings", "zarr", "bp5", "bp4", "json", "toml");
    private static final int ROUNDS = Integer.getInteger("damage.rounds", 400);

    @Test
    void damageGivesOnlyOurErrorsInASmallHeap(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
        List<Object> arguments = new ArrayList<>(List.of(directory, Long.getLong("damage.seed", 1), ROUNDS));
        arguments.addAll(FORMATS);
        List<String> jvm = List.of(
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dproject.root=" + System.getProperty("project.root", ".."));

        String counts = Child.run(Child.java(jvm, DamageRounds.class, arguments.toArray()))
                .succeeded();

        assertThat(counts.lines().map(line -> line.split(" ", -1)))
                .hasSameSizeAs(FORMATS)
                .allSatisfy(words -> {
                    assertThat(Integer.parseInt(words[1]))
                            .as("rounds of %s whose damage was noticed", words[0])
                            .isBetween(ROUNDS / 20, ROUNDS - 1);
                    assertThat(Integer.parseInt(words[2]))
                            .as("damaged files of %s that were converted", words[0])
                            .isPositive();
                });
    }
}
