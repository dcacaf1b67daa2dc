package io.openpmd4j.cli;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.SplitSample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Phaser;

/**
 * One rank of a simulation that restarts from a checkpoint and writes two more iterations, to several series at once.
 * The arguments are a directory, options, the checkpoint, and a rank that is killed amid the second iteration, or -1.
 */
final class RankProgram {
    static final List<String> SERIES = List.of(
            "steps.bp5", "groups.bp5", "files_%T.bp5", "groups.zarr", "files_%T.zarr", "groups.h5", "files_%T.h5");

    private RankProgram() {}

    public static void main(String[] arguments) {
        Options options = Options.parse(arguments[1]);
        long checkpoint = Long.parseLong(arguments[2]);
        int doomed = Integer.parseInt(arguments[3]);
        Phaser allSeries = new Phaser(SERIES.size());
        for (String name : SERIES) {
            Options own = name.startsWith("groups") ? options.withEncoding(Encoding.GROUP) : options;
            Runnable beforeLastCommit = () -> {
                if (options.rank().number() == doomed) {
                    allSeries.arriveAndAwaitAdvance();
                    killThisProcess();
                }
            };
            Path path = Path.of(arguments[0], name);
            Runnable run = () -> {
                if (doomed >= 0) {
                    // After a rehearsal the ranks are warm and in step, so only the dead one can outlast a short
                    // timeout.
                    write(path, own.withRankTimeout(Duration.ofMinutes(3)), checkpoint, () -> {});
                    allSeries.arriveAndAwaitAdvance();
                }
                write(path, own, checkpoint, beforeLastCommit);
            };
            new Thread(run).start();
        }
    }

    private static void write(Path path, Options options, long checkpoint, Runnable beforeLastCommit) {
        Rank rank = options.rank();
        // Not every ADIOS2 has Blosc, and libhdf5 needs a plugin for zstd.
        String name = path.toString();
        Compression compression =
                Compression.parse(name.endsWith(".bp5") ? "bzip2" : name.endsWith(".h5") ? "deflate" : "zstd");
        try (Series series = Series.append(path, options)) {
            series.truncateAfter(checkpoint);
            SplitSample.fill(series.createIteration(checkpoint + 1), rank.number(), rank.count(), compression)
                    .commit();
            try (Iteration last = series.createIteration(checkpoint + 2)) {
                SplitSample.fill(last, rank.number(), rank.count(), compression);
                series.flush();
                beforeLastCommit.run();
                last.commit();
            }
        } catch (OpenPmdException e) {
            System.out.println("error: " + e.getMessage());
        }
    }

    private static void killThisProcess() {
        try {
            new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
