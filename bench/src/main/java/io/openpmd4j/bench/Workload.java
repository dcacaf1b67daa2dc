package io.openpmd4j.bench;

import com.google.common.io.MoreFiles;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Times one workload from open to close. Its twin on openPMD-api is {@code reference_bench.cpp}. */
final class Workload {
    private final String name;
    private final Options options;
    private final Content content;
    private final boolean acknowledge = Variables.isSet("ACKNOWLEDGE");

    private Workload(String name, Options options) {
        this.name = name;
        this.options = options;
        if (options.rank().count() > 1 && !name.equals("write-bulk")) {
            throw new MisuseException("only write-bulk runs on several ranks");
        }
        content = switch (name) {
            case "write-bulk" ->
                options.rank().count() > 1
                        ? new WholeArrays.Slabs(Size.bulk(), options.rank())
                        : new WholeArrays(Size.bulk());
            case "read-bulk" -> new WholeArrays(Size.bulk());
            case "read-slice" -> new WholeArrays.Planes(Size.bulk());
            case "write-many", "read-many", "open-one" -> new WholeArrays.OneComponent(Size.many());
            case "write-tiles", "read-tiles" -> new Patterns.TiledField();
            case "write-species", "read-species" -> new Patterns.ManySpecies();
            case "write-computing" -> new WholeArrays(Size.medium());
            case "write-huge", "read-huge" -> new WholeArrays.Huge();
            default ->
                throw new MisuseException("there is no workload " + name + "; there are write-bulk, read-bulk,"
                        + " read-slice, write-many, read-many, open-one, write-tiles, read-tiles, write-species,"
                        + " read-species, write-computing, write-huge and read-huge");
        };
    }

    static void run(List<String> arguments) {
        if (arguments.size() < 2 || arguments.size() > 3) {
            throw new MisuseException("usage: workload WORKLOAD SERIES [OPTIONS]");
        }
        Workload workload = new Workload(arguments.get(0), Options.parse(arguments.size() > 2 ? arguments.get(2) : ""));
        Path path = Path.of(arguments.get(1));
        for (int pass = 0; pass < Variables.number("WARMUP", 0); pass++) {
            workload.warmUp(path);
        }
        Stopwatch stopwatch = new Stopwatch();
        stopwatch.print(workload.name, workload.perform(path, stopwatch));
    }

    private void warmUp(Path path) {
        if (!name.startsWith("write")) {
            perform(path, new Stopwatch());
            return;
        }
        try {
            Path parent = Files.createDirectories(path.resolveSibling("."));
            Path scratch = Files.createTempDirectory(parent, "warmup");
            perform(scratch.resolve(String.valueOf(path.getFileName())), new Stopwatch());
            MoreFiles.deleteRecursively(scratch);
        } catch (IOException e) {
            throw new StorageException("cannot warm up beside " + path + ": " + e, e);
        }
    }

    private double perform(Path path, Stopwatch stopwatch) {
        if (name.startsWith("write")) {
            write(path, stopwatch);
            return 0;
        }
        return name.equals("open-one") ? openOne(path) : read(path, stopwatch);
    }

    private void write(Path path, Stopwatch stopwatch) {
        long iterations = content.iterations();
        long computeNanos =
                name.equals("write-computing") ? (long) (Variables.number("COMPUTE", 0) * 1e9) / iterations : 0;
        try (Series series = Series.create(path, options)) {
            for (long index = 0; index < iterations; index++) {
                if (computeNanos > 0) {
                    compute(computeNanos);
                }
                try (Iteration iteration = series.createIteration(index)) {
                    content.store(iteration);
                    iteration.commit();
                }
                if (acknowledge) {
                    System.err.println(index);
                }
            }
            reportLiveHeap(stopwatch);
        }
    }

    private double read(Path path, Stopwatch stopwatch) {
        double checksum = 0;
        try (Series series = Series.open(path, options)) {
            for (Iteration iteration : series.iterations()) {
                checksum += content.load(iteration);
            }
            reportLiveHeap(stopwatch);
        }
        return checksum;
    }

    private double openOne(Path path) {
        try (Series series = Series.open(path, options)) {
            return content.load(series.iteration(content.iterations() - 1));
        }
    }

    /** Counts this thread's processor time, so that whatever the library's threads take from it shows. */
    private static void compute(long nanos) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + nanos;
        while (threads.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }

    private static void reportLiveHeap(Stopwatch stopwatch) {
        if (Variables.isSet("LIVE_HEAP")) {
            long start = System.nanoTime();
            MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
            memory.gc();
            System.err.println(memory.getHeapMemoryUsage().getUsed());
            stopwatch.leaveOut(System.nanoTime() - start);
        }
    }
}
