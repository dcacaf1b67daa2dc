package io.openpmd4j.bench;

import com.google.common.io.MoreFiles;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Times one workload from open to close. The first six are those of {@code reference_bench.cpp}.
 *
 * <p>Variables: {@code ITERATIONS} for the "many" workloads; {@code WARMUP}, the untimed passes before the timed one;
 * {@code COMPUTE}, the seconds of computing in all for {@code write-computing}; {@code ACKNOWLEDGE}, to print each index
 * on standard error once its commit has returned; {@code LIVE_HEAP}, to print there the live bytes before closing.
 */
final class Workload {
    /** In slabs of the bulk field: 8 GiB. */
    private static final int HUGE_SLABS = 512;

    private final Path path;
    private final Options options;
    private final Size size;
    private final double[] values;
    private final boolean acknowledge = System.getenv("ACKNOWLEDGE") != null;
    private long untimedNanos;

    private Workload(Path path, Options options, Size size) {
        this.path = path;
        this.options = options;
        this.size = size;
        values = size.signal();
    }

    static void run(List<String> arguments) {
        if (arguments.size() < 2 || arguments.size() > 3) {
            throw new MisuseException("usage: workload WORKLOAD SERIES [OPTIONS]");
        }
        String name = arguments.get(0);
        Size size = switch (name) {
            case "write-many", "read-many", "open-one" -> Size.many((long) variable("ITERATIONS", 4000));
            case "write-computing" -> Size.MEDIUM;
            default -> Size.BULK;
        };
        Options options = Options.parse(arguments.size() > 2 ? arguments.get(2) : "");
        Workload workload = new Workload(Path.of(arguments.get(1)), options, size);
        for (int pass = 0; pass < variable("WARMUP", 0); pass++) {
            workload.warmUp(name);
        }
        workload.untimedNanos = 0;
        long start = System.nanoTime();
        double checksum = workload.perform(name);
        double seconds = (double) (System.nanoTime() - start - workload.untimedNanos) / 1e9;
        String nineDigits = new BigDecimal(checksum)
                .round(new MathContext(9))
                .stripTrailingZeros()
                .toPlainString();
        System.out.printf(Locale.ROOT, "%s\t%.4f\t%s%n", name, seconds, nineDigits);
    }

    /** Touches the classes that the workloads need, for the launcher's class-data archive. */
    static void loadClasses(Path directory) {
        DatasetOptions deflated = DatasetOptions.defaults().withCompression(Compression.deflate(1));
        Options options = Options.parse("{\"batch\": 1}").withDatasets("meshes/E/y", deflated);
        for (String name : List.of("a.h5", "b_%T.h5", "c.bp5", "d_%T.bp5", "e.zarr", "f_%T.zarr")) {
            Workload workload = new Workload(directory.resolve(name), options, new Size(2, 64, 32));
            List.of("write-bulk", "read-bulk", "read-slice", "open-one").forEach(workload::perform);
        }
    }

    private void warmUp(String name) {
        if (!name.startsWith("write")) {
            perform(name);
            return;
        }
        try {
            Path parent = Files.createDirectories(path.resolveSibling("."));
            Path scratch = Files.createTempDirectory(parent, "warmup");
            new Workload(scratch.resolve(String.valueOf(path.getFileName())), options, size).perform(name);
            MoreFiles.deleteRecursively(scratch);
        } catch (IOException e) {
            throw new StorageException("cannot warm up beside " + path + ": " + e, e);
        }
    }

    private double perform(String name) {
        return switch (name) {
            case "write-bulk", "write-many" -> write(0);
            case "write-computing" -> write((long) (variable("COMPUTE", 0) * 1e9) / size.iterations());
            case "write-huge" -> writeHuge();
            case "read-bulk" -> read(this::everything);
            case "read-slice" -> read(this::threePlanes);
            case "read-many" -> read(this::oneComponent);
            case "read-huge" -> read(this::allSlabs);
            case "open-one" -> openOne();
            default ->
                throw new MisuseException("there is no workload " + name + "; there are write-bulk, read-bulk,"
                        + " read-slice, write-many, read-many, open-one, write-computing, write-huge and read-huge");
        };
    }

    private double write(long computeNanos) {
        try (Series series = Series.create(path, options)) {
            for (long index = 0; index < size.iterations(); index++) {
                if (computeNanos > 0) {
                    compute(computeNanos);
                }
                try (Iteration iteration = series.createIteration(index)) {
                    size.fill(iteration, values);
                    iteration.commit();
                }
                if (acknowledge) {
                    System.err.println(index);
                }
            }
            reportLiveHeap();
        }
        return 0;
    }

    private double writeHuge() {
        int edge = size.edge();
        try (Series series = Series.create(path, options);
                Iteration iteration = series.createIteration(0)) {
            Component x = iteration
                    .createMesh("E", Grid.cartesian("z", "y", "x"))
                    .createComponent("x", DataType.FLOAT64, (long) HUGE_SLABS * edge, edge, edge);
            for (Box slab : x.box().split(values.length)) {
                x.store(slab, values);
            }
            iteration.commit();
        }
        return 0;
    }

    private double read(ToDoubleFunction<Iteration> visit) {
        double checksum = 0;
        try (Series series = Series.open(path, options)) {
            for (Iteration iteration : series.iterations()) {
                checksum += visit.applyAsDouble(iteration);
            }
            reportLiveHeap();
        }
        return checksum;
    }

    private double openOne() {
        try (Series series = Series.open(path, options)) {
            return oneComponent(series.iteration(size.iterations() - 1));
        }
    }

    private double everything(Iteration iteration) {
        double checksum = 0;
        for (String axis : Size.AXES) {
            checksum += loadWhole(iteration.mesh("E").component(axis));
            for (String name : Size.RECORDS) {
                checksum +=
                        loadWhole(iteration.species("electrons").record(name).component(axis));
            }
        }
        return checksum;
    }

    private double threePlanes(Iteration iteration) {
        Component x = iteration.mesh("E").component("x");
        double checksum = 0;
        for (int axis = 0; axis < 3; axis++) {
            checksum += load(x, x.box().withRange(axis, size.edge() / 2, 1));
        }
        return checksum;
    }

    private double oneComponent(Iteration iteration) {
        return loadWhole(iteration.mesh("E").component("x"));
    }

    private double allSlabs(Iteration iteration) {
        Component x = iteration.mesh("E").component("x");
        double checksum = 0;
        for (Box slab : x.box().split(values.length)) {
            checksum += load(x, slab);
        }
        return checksum;
    }

    private double loadWhole(Component component) {
        return load(component, component.box());
    }

    private double load(Component component, Box box) {
        component.loadInto(box, values);
        return values[1];
    }

    /** Counts this thread's processor time, so that whatever the library's threads take from it shows. */
    private static void compute(long nanos) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long end = threads.getCurrentThreadCpuTime() + nanos;
        while (threads.getCurrentThreadCpuTime() < end) {
            Thread.onSpinWait();
        }
    }

    private void reportLiveHeap() {
        if (System.getenv("LIVE_HEAP") != null) {
            long start = System.nanoTime();
            MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
            memory.gc();
            System.err.println(memory.getHeapMemoryUsage().getUsed());
            untimedNanos += System.nanoTime() - start;
        }
    }

    private static double variable(String name, double fallback) {
        String text = System.getenv(name);
        try {
            return text == null ? fallback : Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw new MisuseException(name + " must be a number, not " + text, e);
        }
    }
}
