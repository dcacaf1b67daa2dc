package io.openpmd4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.testdata.Child;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a bash script whose {@code openpmd} and {@code java} commands are carried out in this JVM, since starting one for
 * each would take minutes. Bash still does the quoting, the globs and all other commands. Output goes to this
 * JVM's, whatever the script redirects with {@code >}.
 */
final class ManualShell {
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    /** A subshell may run beside others or have its output read, so its commands get a JVM of their own. */
    private static final String PRELUDE = """
            set -e; jvm=("$@"); exec 3>&1 >&2
            call() {
                if ((BASH_SUBSHELL)); then "${jvm[@]}" "$@" || kill $$; return; fi
                printf '%s\\0' $# "$@" >&3; read -r status; return "$status"
            }
            java() { call java "$@"; }
            openpmd() {
                [[ $1 == view ]] || { call openpmd "$@"; return; }
                # The viewer runs until it is stopped.
                coproc { exec "${jvm[@]}" openpmd "$@" --no-browser; }
                read -r address <&"${COPROC[0]}"; kill "$COPROC_PID"; [[ $address == http://127.0.0.1:* ]]
            }
            mpirun() {
                for ((rank = 0; rank < $2; rank++)); do PMI_RANK=$rank PMI_SIZE=$2 "${@:3}" & done
                wait
            }
            set -v
            """;

    private ManualShell() {}

    /** Runs a script to its first failure. {@code java Name.java} runs a class that is compiled into {@code classes}. */
    static Child run(Path directory, String script) {
        return run(directory, script, List.of());
    }

    /** The same, with more flags for every JVM. */
    static Child run(Path directory, String script, List<String> jvmFlags) {
        List<String> flags = new ArrayList<>(QUICK_START);
        flags.addAll(jvmFlags);
        return Child.runIn(directory, Child.java(flags, ManualShell.class, "bash", script));
    }

    public static void main(String[] words) throws Exception {
        System.exit(words[0].equals("bash") ? serve(words[1]) : call(List.of(words)));
    }

    private static int serve(String script) throws Exception {
        List<String> command = new ArrayList<>(List.of("bash", "-c", PRELUDE + script + "\nwait", "manual"));
        List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
        Child.java(flags, ManualShell.class).forEach(word -> command.add(word.toString()));
        Process bash = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (PrintStream statuses = new PrintStream(bash.getOutputStream(), true, UTF_8)) {
            InputStream calls = bash.getInputStream();
            for (String count = word(calls); !count.isEmpty(); count = word(calls)) {
                List<String> words = new ArrayList<>();
                while (words.size() < Integer.parseInt(count)) {
                    words.add(word(calls));
                }
                statuses.println(call(words));
            }
            return bash.waitFor();
        } finally {
            bash.descendants().forEach(ProcessHandle::destroy);
            bash.destroy();
        }
    }

    private static String word(InputStream in) throws IOException {
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        for (int next = in.read(); next > 0; next = in.read()) {
            word.write(next);
        }
        return word.toString(UTF_8);
    }

    private static int call(List<String> words) throws Exception {
        if (words.get(0).equals("openpmd")) {
            return Main.run(
                    new OutputStreamWriter(System.out, UTF_8),
                    new OutputStreamWriter(System.err, UTF_8),
                    afterFirst(words));
        }
        List<String> program =
                words.stream().dropWhile(word -> !word.endsWith(".java")).toList();
        URL[] classes = {Path.of("classes").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(classes)) {
            loader.loadClass(program.get(0).replace(".java", ""))
                    .getMethod("main", String[].class)
                    .invoke(null, (Object) afterFirst(program));
        }
        return 0;
    }

    private static String[] afterFirst(List<String> words) {
        return words.stream().skip(1).toArray(String[]::new);
    }
}
