package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A finished child process.
 *
 * @param status its exit status
 * @param out its standard output
 * @param err its standard error
 */
public record Child(int status, String out, String err) {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    /** Runs a command, each word being an argument's text, and kills it if it hangs. */
    public static Child run(List<?> command) {
        return runIn(Path.of(""), command);
    }

    /** Runs a command in a working directory. */
    public static Child runIn(Path directory, List<?> command) {
        try {
            Path out = Files.createTempFile("child", ".out");
            Path err = Files.createTempFile("child", ".err");
            try {
                Process process = new ProcessBuilder(
                                command.stream().map(String::valueOf).toList())
                        .directory(directory.toAbsolutePath().toFile())
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                process.getOutputStream().close();
                if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.destroyForcibly();
                    throw new AssertionError(command + " did not end within " + TIMEOUT + "\n" + text(err));
                }
                return new Child(process.exitValue(), text(out), text(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    /** Returns the command that runs a class of the test's class path in a JVM of its own. */
    public static List<Object> java(List<String> jvmOptions, Class<?> main, Object... arguments) {
        List<Object> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java"));
        command.add("--enable-native-access=ALL-UNNAMED");
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Returns the standard output, and fails the test unless the status is 0. */
    public String succeeded() {
        assertThat(status).as("exit status; the output was:%n%s%s", out, err).isZero();
        return out;
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }
}
