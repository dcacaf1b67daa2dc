package io.openpmd4j.bench;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import java.nio.file.Path;
import java.util.List;

/** A workload without this library. A rival stores the arrays alone, with none of openPMD's attributes. */
interface Rival {
    void write(Path path) throws Exception;

    /** Loads what the workload reads, and returns the checksum. */
    double read(Path path) throws Exception;

    /** Only reads are repeated for {@code WARMUP}. */
    static void run(List<String> arguments) {
        Rival rival = choose(arguments);
        String workload = arguments.get(1);
        Path path = Path.of(arguments.get(2));
        try {
            if (workload.startsWith("write")) {
                Stopwatch stopwatch = new Stopwatch();
                rival.write(path);
                stopwatch.print(workload, 0);
                return;
            }
            for (int pass = 0; pass < Variables.number("WARMUP", 0); pass++) {
                rival.read(path);
            }
            new Stopwatch().print(workload, rival.read(path));
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new StorageException(workload + " failed on " + path + ": " + e, e);
        }
    }

    private static Rival choose(List<String> arguments) {
        if (arguments.size() < 3 || arguments.size() != (arguments.get(0).equals("zarr-java") ? 4 : 3)) {
            throw new MisuseException(
                    "usage: rival jdk|jhdf WORKLOAD FILE, or rival zarr-java WORKLOAD STORE MODEL_STORE");
        }
        return switch (arguments.get(0) + " " + arguments.get(1)) {
            case "jhdf write-bulk", "jhdf read-bulk" -> new Jhdf();
            case "zarr-java write-bulk", "zarr-java read-bulk" -> new ZarrJava(Path.of(arguments.get(3)));
            case "jdk write-bulk", "jdk read-bulk" -> new BareBulk();
            case "jdk read-slice" -> new BareBulk.Planes();
            case "jdk write-tiles", "jdk read-tiles" -> new BareTiles();
            case "jdk write-species", "jdk read-species" -> BareSmallArrays.species();
            case "jdk write-many", "jdk read-many" -> BareSmallArrays.many();
            default -> throw new MisuseException("no rival " + arguments.get(0) + " runs " + arguments.get(1));
        };
    }
}
