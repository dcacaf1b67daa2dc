package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The place of a process among those that write one series together.
 *
 * @param number this process, from 0
 * @param count how many processes there are
 * @param job the same text in all of them, which keeps out the ranks of another job; may be empty
 */
public record Rank(int number, int count, String job) implements Serializable {
    /** The variables of a launcher; of several for the count, the first that is set holds. */
    private record Launcher(String number, List<String> count, List<String> job) {}

    /** Checks that the number is below the count. */
    public Rank {
        if (count < 1 || number < 0 || number >= count) {
            throw new MisuseException("there is no rank " + number + " among " + count + "; ranks count from 0");
        }
    }

    /** Returns the rank {@code number} of {@code count}, in a job without a name. */
    public static Rank of(int number, int count) {
        return new Rank(number, count, "");
    }

    /**
     * Returns the rank that Open MPI, MPICH or Slurm has put into this process' environment.
     *
     * @throws MisuseException if none of them started the process
     */
    public static Rank fromLauncher() {
        return from(System.getenv());
    }

    /** Returns the name of this machine, as {@code hostname} prints it. */
    public static String hostName() {
        // Java's own way also looks the name up, which fails or stalls on many compute nodes.
        Path linux = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.isReadable(linux)
                    ? Files.readAllLines(linux).get(0)
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new StorageException("cannot find the name of this machine: " + e.getMessage(), e);
        }
    }

    static Rank from(Map<String, String> environment) {
        // Slurm comes last: its variables are also set, and mean something else, where mpirun runs inside its job.
        for (Launcher launcher : List.of(
                new Launcher("OMPI_COMM_WORLD_RANK", List.of("OMPI_COMM_WORLD_SIZE"), List.of("PMIX_NAMESPACE")),
                new Launcher("PMI_RANK", List.of("PMI_SIZE"), List.of("SLURM_JOB_ID")),
                new Launcher(
                        "SLURM_PROCID",
                        List.of("SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"),
                        List.of("SLURM_JOB_ID", "SLURM_STEP_ID")))) {
            if (environment.containsKey(launcher.number())) {
                String count = launcher.count().stream()
                        .filter(environment::containsKey)
                        .findFirst()
                        .orElse(launcher.count().get(0));
                List<String> job = launcher.job().stream()
                        .filter(environment::containsKey)
                        .map(name -> environment.getOrDefault(name, ""))
                        .toList();
                return new Rank(
                        whole(launcher.number(), environment.get(launcher.number())),
                        whole(count, environment.get(count)),
                        String.join(".", job));
            }
        }
        throw new MisuseException("no launcher has set OMPI_COMM_WORLD_RANK, PMI_RANK or SLURM_PROCID;"
                + " start the program with mpirun or srun, or give the rank and the count");
    }

    /** Parses {@code launcher}, or a number and a count such as {@code 2/4}. */
    static Rank parse(String text) {
        if (text.equals("launcher")) {
            return fromLauncher();
        }
        int slash = text.indexOf('/');
        if (slash < 0) {
            throw new MisuseException("expected launcher, or a rank and a count such as 2/4, not '" + text + "'");
        }
        return of(whole("the rank", text.substring(0, slash)), whole("the count", text.substring(slash + 1)));
    }

    private static int whole(String name, @Nullable String text) {
        try {
            return Integer.parseInt(String.valueOf(text).strip());
        } catch (NumberFormatException e) {
            throw new MisuseException(
                    name + " is " + (text == null ? "not set" : "'" + text + "'") + "; expected a whole number");
        }
    }
}
