package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the manual and of {@code --help}, in a directory where the demo has run. */
class ManualTest {
    private static final List<String> IMPORTED = List.of(
            "io.openpmd4j",
            "io.openpmd4j.analysis",
            "io.openpmd4j.analysis.plot",
            "io.openpmd4j.analysis.vtk",
            "io.openpmd4j.convert",
            "io.openpmd4j.data",
            "io.openpmd4j.error",
            "io.openpmd4j.options",
            "io.openpmd4j.parallel",
            "io.openpmd4j.validate",
            "io.openpmd4j.viewer",
            "java.nio",
            "java.nio.file",
            "java.time",
            "java.util");
    private static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    @TempDir
    Path directory;

    @Test
    void everyJavaBlockCompilesAndRuns() throws IOException {
        StringBuilder source = new StringBuilder();
        IMPORTED.forEach(name -> source.append("import ").append(name).append(".*;\n"));
        source.append("public class Examples { public static void main(String[] unused) throws Exception {\n");
        int blocks = 0;
        for (Path page : pages()) {
            for (String block : found("(?s)```java\n(.*?)```", Files.readString(page))) {
                source.append("{ // ")
                        .append(page.getFileName())
                        .append('\n')
                        .append(block)
                        .append("}\n");
                blocks++;
            }
        }
        assertThat(blocks).isGreaterThan(10);
        Path file = Files.writeString(directory.resolve("Examples.java"), source + "}}");
        Cli.run("demo", directory.resolve("openpmd-demo")).succeeded();
        // The launcher compiles a source file that stands in the place of a class.
        List<Object> command = Child.java(QUICK_START, Main.class);
        command.set(command.size() - 1, file);
        Child.runIn(directory, command).succeeded();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the examples are for bash")
    void everyCommandsHelpHasAnExampleThatWorks() {
        StringBuilder script = new StringBuilder("""
                set -e; java=("$@")
                openpmd() {
                    [[ $1 == view ]] || { "${java[@]}" "$@"; return; }
                    # The viewer runs until it is stopped.
                    coproc { exec "${java[@]}" "$@" --no-browser; }
                    read -r address <&"${COPROC[0]}"; kill "$COPROC_PID"; [[ $address == http://127.0.0.1:* ]]
                }
                """);
        for (String name : Main.allCommands().getSubcommands().keySet()) {
            List<String> examples =
                    found("(?s)\nExamples?:\n(.*)", Cli.run(name, "--help").succeeded());
            assertThat(examples)
                    .as("the example of %s", name)
                    .singleElement()
                    .asString()
                    .contains("openpmd " + name);
            script.append(examples.get(0));
        }
        List<Object> command = new ArrayList<>(List.of("bash", "-vc", script, "examples"));
        command.addAll(Child.java(QUICK_START, Main.class));
        Child.runIn(directory, command).succeeded();
    }

    @Test
    void theManualNamesEveryCommandAndFlag() throws IOException {
        String page = Files.readString(Peers.inProject("docs/command-line.md"))
                + Files.readString(Peers.inProject("docs/pictures.md"))
                + Files.readString(Peers.inProject("docs/analysis.md"));
        Main.allCommands().getSubcommands().forEach((name, command) -> {
            assertThat(page).contains("`" + name);
            command.getCommandSpec()
                    .options()
                    .forEach(option -> assertThat(page).contains(option.longestName()));
        });
    }

    @Test
    void everyLinkLeadsSomewhereAndTheReadmeListsEveryPage() throws IOException {
        String readme = Files.readString(Peers.inProject("README.md"));
        for (Path page : pages()) {
            assertThat(page.endsWith("README.md") || readme.contains("(docs/" + page.getFileName()))
                    .as("%s is listed", page)
                    .isTrue();
            for (String link : found("]\\((?!https?:)([^)\\s]+)\\)", Files.readString(page))) {
                String[] parts = link.split("#", -1);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                assertThat(target).as("%s in %s", link, page).exists();
                if (parts.length > 1) {
                    assertThat(found("(?m)^#+ (.*)", Files.readString(target)))
                            .map(title -> title.toLowerCase(Locale.ROOT)
                                    .replaceAll("[^\\w -]", "")
                                    .replace(' ', '-'))
                            .contains(parts[1]);
                }
            }
        }
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Peers.inProject("docs"))) {
            return Stream.concat(Stream.of(Peers.inProject("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
