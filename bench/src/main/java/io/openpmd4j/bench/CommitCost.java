package io.openpmd4j.bench;

import io.openpmd4j.AssemblyTask;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Part;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;

/**
 * Times the commit of an iteration to which each writer gives a box of three mesh components and appends to three
 * particle components, 4 KiB each. The data is small and stored beforehand, so what is left is the cost of agreeing.
 */
final class CommitCost {
    private static final List<String> AXES = List.of("x", "y", "z");
    private static final int VALUES = 512;
    private static final int WARM_UP = 2;
    private static final int TIMED = 5;
    private static final double[] DATA = new double[VALUES];

    private final Path directory;
    private final String extension;
    private final int writers;

    private CommitCost(Path directory, String extension, int writers) {
        this.directory = directory;
        this.extension = extension;
        this.writers = writers;
    }

    static void run(List<String> arguments) {
        List<String> counts =
                arguments.size() > 1 ? arguments.subList(1, arguments.size()) : List.of("4", "16", "64", "256", "1024");
        if (arguments.isEmpty() || !counts.stream().allMatch(count -> count.matches("[1-9][0-9]{0,3}"))) {
            throw new MisuseException("usage: commit-cost DIRECTORY [WRITERS...], with 1 to 9999 writers");
        }
        Path parent = Path.of(arguments.get(0));
        System.out.println(
                "| Backend | Writers | Ranks: whole commit | Tasks: the driver's share | Tasks: all assembly |");
        System.out.println("|---|--:|--:|--:|--:|");
        for (String extension : List.of("bp5", "zarr", "h5")) {
            // Unprinted, so that the first row does not time the compiler.
            measure(parent, extension, 64);
            for (String count : counts) {
                System.out.println(measure(parent, extension, Integer.parseInt(count)));
            }
        }
    }

    private static String measure(Path parent, String extension, int writers) {
        try {
            Path directory = Files.createTempDirectory(Files.createDirectories(parent), "commit-cost");
            try {
                return new CommitCost(directory, extension, writers).row();
            } finally {
                try (Stream<Path> files = Files.walk(directory)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            }
        } catch (IOException e) {
            throw new StorageException("cannot work in " + parent + ": " + e, e);
        }
    }

    private String row() {
        long[] driver = new long[WARM_UP + TIMED];
        long[] assembly = new long[driver.length];
        timeTasks(driver, assembly);
        return String.format(
                Locale.ROOT,
                "| %s | %,d | %s | %s | %s |",
                switch (extension) {
                    case "bp5" -> "BP5";
                    case "zarr" -> "Zarr";
                    default -> "HDF5";
                },
                writers,
                median(timeRanks()),
                median(driver),
                assembly[0] == 0 ? "none" : median(assembly));
    }

    /** From the moment at which all threads are about to commit until the last has returned. */
    private long[] timeRanks() {
        long[] moments = new long[2 * (WARM_UP + TIMED)];
        Phaser together = new Phaser(writers) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                moments[phase] = System.nanoTime();
                return false;
            }
        };
        List<CompletableFuture<Void>> ranks = new ArrayList<>();
        for (int number = 0; number < writers; number++) {
            Rank rank = Rank.of(number, writers);
            ranks.add(CompletableFuture.runAsync(() -> runRank(rank, together), work -> new Thread(work).start()));
        }
        try {
            CompletableFuture.allOf(ranks.toArray(CompletableFuture<?>[]::new)).join();
        } catch (CompletionException e) {
            throw new StorageException("a rank failed: " + e.getMessage(), e);
        }
        long[] nanos = new long[moments.length / 2];
        Arrays.setAll(nanos, index -> moments[2 * index + 1] - moments[2 * index]);
        return nanos;
    }

    private void runRank(Rank rank, Phaser together) {
        try (Series series = Series.create(
                directory.resolve("ranks." + extension), Options.defaults().withRank(rank))) {
            for (int index = 0; index < WARM_UP + TIMED; index++) {
                Iteration iteration = fill(series.createIteration(index), rank.number());
                series.flush();
                together.arriveAndAwaitAdvance();
                iteration.commit();
                together.arriveAndAwaitAdvance();
            }
        } catch (RuntimeException e) {
            together.forceTermination();
            throw e;
        }
    }

    private void timeTasks(long[] driver, long[] assembly) {
        try (Series series = Series.create(directory.resolve("tasks." + extension), Options.defaults())) {
            for (int next = 0; next < driver.length; next++) {
                int index = next;
                try (SharedIteration shared = series.shareIteration(index)) {
                    for (int number = 0; number < writers; number++) {
                        try (Part part = shared.token().createPart(number, Options.defaults())) {
                            fill(part.iteration(), number).commit();
                        }
                    }
                    long start = System.nanoTime();
                    shared.commit(writers, tasks -> {
                        long handedOut = System.nanoTime();
                        tasks.forEach(AssemblyTask::run);
                        assembly[index] = System.nanoTime() - handedOut;
                    });
                    driver[index] = System.nanoTime() - start - assembly[index];
                }
            }
        }
    }

    private Iteration fill(Iteration iteration, int writer) {
        Mesh field = iteration.createMesh("E", Grid.cartesian("y", "x"));
        ParticleRecord position = iteration.createSpecies("electrons").createRecord("position");
        Box row = Box.of(new long[] {writer, 0}, new long[] {1, VALUES});
        for (String axis : AXES) {
            field.createComponent(axis, DataType.FLOAT64, writers, VALUES).store(row, DATA);
            position.createComponent(axis, DataType.FLOAT64).append(DATA);
        }
        return iteration;
    }

    private static String median(long[] nanos) {
        long[] timed = Arrays.copyOfRange(nanos, WARM_UP, nanos.length);
        Arrays.sort(timed);
        return String.format(Locale.ROOT, "%,.1f ms", (double) timed[TIMED / 2] / 1e6);
    }
}
