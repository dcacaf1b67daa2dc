package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Follower;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job does to the series around it: its input, an older output, a live writer's. */
class NeighboursTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sim_%06T.h5", "sim_7.h5", "sim_9%T.h5"})
    void anOutputMayNotJoinTheInputsPattern(String output) {
        Path input = write("sim_%T.h5", 10, 20);
        Child result = Cli.run("convert", input, folder.resolve(output));
        assertThat(result.err()).contains("overlaps the input");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("sim_10.h5", "sim_20.h5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"repair", "append"})
    void aSwapThatWasKilledWhileMovingTheOldOutputAsideIsUndone(String next) throws IOException {
        Path output = write("out_%T.h5", 1, 2);
        write(".out_T.h5.staged/new/out_%T.h5", 7, 8);
        Path aside = Files.createDirectory(folder.resolve(".out_T.h5.staged/old"));
        Files.move(folder.resolve("out_1.h5"), aside.resolve("out_1.h5"));
        if (next.equals("repair")) {
            Cli.run("repair", output);
        } else {
            Series.append(output, Options.defaults()).close();
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out_1.h5", "out_2.h5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.zarr", "out_%T.h5"})
    void aSwapThatWasKilledWhileMovingTheNewOutputInIsFinished(String name) {
        String stage = "." + name.replace("%", "") + ".staged/";
        write(stage + "old/" + name, 1, 2, 3);
        write(stage + "ready/" + name, 7, 8);
        Cli.run("repair", folder.resolve(name));
        assertThat(Cli.run("ls", "--json", folder.resolve(name)).succeeded()).contains("\"iterations\":[7,8]");
        assertThat(folder.resolve(stage)).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {".h5", ".zarr", ".bp5"})
    void aWriterIsSeenThroughALink(String extension) throws IOException {
        Path real = folder.resolve("run" + extension);
        try (Series writer = Series.create(real, Options.defaults())) {
            Sample.write(writer, 1);
            Path link = Files.createSymbolicLink(folder.resolve("latest" + extension), real);
            assertThatThrownBy(() -> Series.append(link, Options.defaults())).hasMessageContaining("another writer");
            try (Follower follower = Follower.open(link, Options.defaults(), Duration.ZERO)) {
                follower.forEach(iteration -> assertThat(iteration.index()).isEqualTo(1));
                assertThat(follower.timedOut()).isTrue();
            }
        }
        Series.append(folder.resolve("latest" + extension), Options.defaults()).close();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("run" + extension, "latest" + extension);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sim_%06T.h5", "run2_%T.bp5"})
    void aDirectoryIsFollowedFromItsFirstFileOn(String name) {
        Series writer = Series.create(folder.resolve(name), Options.defaults());
        Sample.write(writer, 0);
        try (Follower follower = Follower.open(folder, Options.defaults(), Duration.ZERO)) {
            try (writer) {
                Sample.write(writer, 10);
            }
            List<Long> seen = new ArrayList<>();
            follower.forEach(iteration -> seen.add(iteration.index()));
            assertThat(seen).containsExactly(0L, 10L);
        }
    }

    @Test
    void ranksWithNothingToCopyLeaveTheOldOutput() {
        Path output = write("out.bp5", 5);
        Path input = write("in.h5", 1);
        Options options = Options.defaults().withOverwrite(true);
        List<CompletableFuture<Conversion.Result>> ranks = new ArrayList<>();
        for (int number = 0; number < 2; number++) {
            Conversion conversion = Conversion.of(input, output)
                    .withOutputOptions(options.withRank(Rank.of(number, 2)))
                    .withIterations(index -> index == 99);
            ranks.add(CompletableFuture.supplyAsync(conversion::run, work -> new Thread(work).start()));
        }
        ranks.forEach(rank -> assertThatThrownBy(rank::join).hasMessageContaining("no iteration is selected"));
        assertThat(Sample.wholeIterations(output)).hasSize(1);
    }

    private Path write(String name, long... indices) {
        try (Series series = Series.create(folder.resolve(name), Options.defaults())) {
            Sample.write(series, indices);
        }
        return folder.resolve(name);
    }
}
