package io.openpmd4j.cli.fuzz;

import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The program that {@link DamagedFilesTest} runs under a heap cap. It prints a line of counts for each format. */
final class DamageRounds {
    /** A round takes milliseconds; only a hang comes near this. */
    private static final int TIMEOUT_SECONDS = 60;

    private static final int ROUNDS_PER_COMMAND = 12;
    private static final List<String> OUTPUTS = List.of("h5", "zarr", "bp5", "json", "toml");

    private final String format;
    private final Path directory;
    private volatile int round;
    private volatile Bundle input;
    private int noticed;
    private int converted;

    private DamageRounds(String format, Path directory) {
        this.format = format;
        this.directory = directory;
    }

    /** Takes a scratch directory, the seed, the number of rounds and the formats. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        for (String format : List.of(arguments).subList(3, arguments.length)) {
            DamageRounds coordinator = new DamageRounds(format, Path.of(arguments[0]));
            coordinator.watch(new Random(Long.parseLong(arguments[1])), Integer.parseInt(arguments[2]));
            System.out.println(format + " " + coordinator.noticed + " " + coordinator.converted);
        }
    }

    private void watch(Random random, int count) throws IOException, InterruptedException {
        List<Bundle> seeds = Seeds.of(format);
        FutureTask<Void> task = new FutureTask<>(() -> {
            run(seeds, random, count);
            return null;
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        while (true) {
            int before = round;
            try {
                task.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
                return;
            } catch (ExecutionException e) {
                throw failure(e.getCause());
            } catch (TimeoutException e) {
                if (round == before) {
                    e.setStackTrace(thread.getStackTrace());
                    throw failure(e);
                }
            }
        }
    }

    private AssertionError failure(Throwable cause) throws IOException {
        Path saved = Files.write(directory.resolve(format + "-" + round), input.toBytes());
        return new AssertionError("round " + round + " of " + format + " fails; its input is " + saved, cause);
    }

    private void run(List<Bundle> seeds, Random random, int count) throws IOException {
        int[] refusalsWhenIntact = new int[seeds.size()];
        for (int i = 0; i < seeds.size(); i++) {
            input = seeds.get(i);
            refusalsWhenIntact[i] = Walk.through(input).refusals();
        }
        for (int i = 0; i < count; i++) {
            round = i;
            // The last two are whole series, which Zarr's many single arrays would crowd out.
            int seed = random.nextBoolean() ? random.nextInt(seeds.size()) : seeds.size() - 1 - random.nextInt(2);
            input = Damage.to(seeds.get(seed), random);
            Walk walk = Walk.through(input);
            noticed += walk.refusals() > refusalsWhenIntact[seed] ? 1 : 0;
            if (i % ROUNDS_PER_COMMAND == 0 && walk.elements() > 0) {
                runCommands(walk.loadedAll(), OUTPUTS.get(random.nextInt(OUTPUTS.size())));
                continueWriting();
            }
        }
    }

    private void runCommands(boolean small, String outputExtension) {
        Path series = BundleStorage.ROOT.resolve(input.seriesName());
        Path outputs = directory.resolve("converted");
        try (Mounts.Mount mount = Mounts.mount(BundleStorage.ROOT, new BundleStorage(input))) {
            command("ls", series);
            command("ls", "--tree", "--json", series);
            if (small) {
                Path output = outputs.resolve("out." + outputExtension);
                command("convert", series, output);
                command("check", "--data", series);
                if (Files.exists(output)) {
                    converted++;
                    command("diff", series, output);
                }
            }
        }
        Storages.LOCAL.deleteTree(outputs);
    }

    /** The writers parse what they continue, in their own ways. */
    private void continueWriting() throws IOException {
        Path copy = directory.resolve("continued");
        Path path = copy.resolve(input.seriesName());
        input.writeTo(copy);
        command("repair", path);
        try (Series series = Series.append(path.toString())) {
            series.truncateAfter(0);
            Sample.write(series, 5);
        } catch (OpenPmdException e) {
            // A refusal is as good an answer as success.
        }
        Storages.LOCAL.deleteTree(copy);
    }

    private static void command(Object... words) {
        List<Object> arguments = new ArrayList<>(List.of(words));
        arguments.add("--debug");
        Child result = Cli.run(arguments.toArray());
        if (result.err().contains("error: internal error") || result.err().contains("error: out of memory")) {
            throw new AssertionError(arguments + "\n" + result.err());
        }
    }
}
