package io.openpmd4j.bench;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The bulk workloads without this library. A rival stores the arrays alone, with none of openPMD's attributes. */
abstract class Rival {
    final Size size = Size.bulk();
    final double[] values = size.signal();

    /** The nine arrays of an iteration. */
    final List<Dataset> datasets = new ArrayList<>();

    Rival() {
        for (String axis : Size.AXES) {
            datasets.add(new Dataset("meshes/E/" + axis, new int[] {size.edge(), size.edge(), size.edge()}));
        }
        for (String record : Size.RECORDS) {
            for (String axis : Size.AXES) {
                datasets.add(new Dataset("particles/electrons/" + record + "/" + axis, new int[] {size.particles()}));
            }
        }
    }

    abstract void write(Path path) throws Exception;

    /** Loads every array, and returns the checksum. */
    abstract double read(Path path) throws Exception;

    /** Only reads are repeated for {@code WARMUP}. */
    final void run(String workload, Path path) {
        try {
            switch (workload) {
                case "write-bulk" -> {
                    Stopwatch stopwatch = new Stopwatch();
                    write(path);
                    stopwatch.print(workload, 0);
                }
                case "read-bulk" -> {
                    for (int pass = 0; pass < Variables.number("WARMUP", 0); pass++) {
                        read(path);
                    }
                    new Stopwatch().print(workload, read(path));
                }
                default -> throw new MisuseException("a rival runs write-bulk or read-bulk, not " + workload);
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new StorageException(workload + " failed on " + path + ": " + e, e);
        }
    }

    static void run(List<String> arguments) {
        String name = arguments.isEmpty() ? "" : arguments.get(0);
        Rival rival;
        if (name.equals("jdk") && arguments.size() == 3) {
            rival = new BareJdk();
        } else if (name.equals("jhdf") && arguments.size() == 3) {
            rival = new Jhdf();
        } else if (name.equals("zarr-java") && arguments.size() == 4) {
            rival = new ZarrJava(Path.of(arguments.get(3)));
        } else {
            throw new MisuseException(
                    "usage: rival jdk|jhdf WORKLOAD FILE, or rival zarr-java WORKLOAD STORE MODEL_STORE");
        }
        rival.run(arguments.get(1), Path.of(arguments.get(2)));
    }

    record Dataset(String path, int[] shape) {
        int length() {
            int length = 1;
            for (int extent : shape) {
                length *= extent;
            }
            return length;
        }
    }
}
