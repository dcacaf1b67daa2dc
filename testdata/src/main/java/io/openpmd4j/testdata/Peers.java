package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs other implementations, which {@code testdata/peers/install} installs. A test that does is tagged {@link #TAG}, and
 * fails if the peer is missing.
 */
public final class Peers {
    public static final String TAG = "peer";

    /** The environment with the current openPMD-api, ADIOS2, h5py, zarr-python, xarray, tensorstore and validator. */
    public static final String CURRENT = "current";

    private Peers() {}

    /** Returns a file of the repository. */
    public static Path inProject(String path) {
        return Path.of(System.getProperty("project.root", "..")).resolve(path).toAbsolutePath();
    }

    /** Returns the path of a program of an environment. */
    public static Path program(String environment, String name) {
        String home = System.getenv("OPENPMD_PEERS");
        Path root =
                home != null ? Path.of(home) : Path.of(System.getProperty("user.home"), ".cache", "openpmd4j-peers");
        Path program = root.resolve(environment).resolve("bin").resolve(name);
        assertThat(program).as("a peer that testdata/peers/install installs").exists();
        return program;
    }

    public static Child run(String environment, String program, Object... arguments) {
        List<Object> command = new ArrayList<>(List.of(program(environment, program)));
        command.addAll(List.of(arguments));
        return Child.run(command);
    }

    /** Runs a Python script of the repository with the current peers; it must succeed. Returns what it printed. */
    public static String python(String script, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(inProject(script)));
        words.addAll(List.of(arguments));
        return run(CURRENT, "python", words.toArray()).succeeded();
    }

    /** Fails unless other implementations find in the copy all that they find in the original. */
    public static void assertSame(Object original, Object copy) {
        assertThat(python("testdata/peers/same.py", original, copy)).endsWith(" 0 differences\n");
    }
}
