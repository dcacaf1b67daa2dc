package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.WebServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples of the manual and of {@code --help}, as a reader would who types them into one directory. */
class ManualTest {
    /** The manual's web server and bucket. Servers on loopback take their place. */
    private static final String HOST = "https://example.org/";

    private static final String BUCKET = "s3://" + ObjectServer.BUCKET + "/";

    @TempDir
    Path directory;

    /** A fenced block. Its label, after the language, is empty, {@code skip}, or the file name of a complete program. */
    private record Block(Path page, String language, String label, String text) {}

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the examples are for bash")
    void everyJavaAndShellBlockRuns() throws IOException {
        List<Path> sources = new ArrayList<>();
        List<String> programs = new ArrayList<>();
        StringBuilder script = new StringBuilder();
        for (Block block : blocks("java", "sh")) {
            String rest = block.language().equals("sh")
                    ? block.text().replace(HOST, "").replace(BUCKET, "")
                    : block.text();
            assertThat(rest).as("a test must reach no host").doesNotContain("://");
            if (block.language().equals("sh")) {
                script.append(block.text());
            } else if (block.label().isEmpty()) {
                String name = block.page().getFileName().toString().replaceAll("\\W", "_") + sources.size();
                sources.add(Files.writeString(directory.resolve(name + ".java"), asProgram(name, block.text())));
                script.append("java ").append(name).append(".java\n");
            } else {
                sources.add(Files.writeString(directory.resolve(block.label()), block.text()));
                programs.add(block.label());
            }
        }
        assertThat(sources).hasSizeGreaterThan(10);
        assertThat(script).as("the commands start every program").contains(programs);
        compile(sources);
        try (WebServer web = new WebServer(directory, true);
                ObjectServer s3 = new ObjectServer()) {
            List<String> flags = new ArrayList<>(ObjectServer.JVM_FLAGS);
            flags.add("-Daws.endpointUrlS3=" + s3.url());
            ManualShell.run(directory, script.toString().replace(HOST, web.url() + "/"), flags)
                    .succeeded();
            assertThat(web.requests()).isNotEmpty();
            assertThat(s3.keys()).isNotEmpty();
        }
    }

    @Test
    void everyTomlBlockIsValidOptions() throws IOException {
        assertThat(blocks("toml"))
                .isNotEmpty()
                .allSatisfy(block ->
                        assertThat(Options.parse(block.text()).ignoredKeys()).isEmpty());
    }

    @Test
    @Tag(Peers.TAG)
    void everyPythonBlockRuns() throws IOException {
        List<Block> python = blocks("python");
        assertThat(python).isNotEmpty();
        Cli.run("demo", directory.resolve("openpmd-demo")).succeeded();
        List<Block> all = blocks("sh", "python");
        for (Block block : python) {
            // The commands before it make its input.
            ManualShell.run(directory, all.get(all.indexOf(block) - 1).text()).succeeded();
            Child.runIn(directory, List.of(Peers.program(Peers.CURRENT, "python"), "-c", block.text()))
                    .succeeded();
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "the examples are for bash")
    void everyCommandsHelpHasAnExampleThatWorks() {
        StringBuilder script = new StringBuilder();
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
        ManualShell.run(directory, script.toString()).succeeded();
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
        try (Stream<Path> docs = Files.list(Peers.inProject("docs"))) {
            assertThat(pages())
                    .containsAll(
                            docs.filter(page -> page.toString().endsWith(".md")).toList());
        }
        for (Path page : pages()) {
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

    private static String asProgram(String name, String block) {
        String imports = String.join("", found("(?m)^(import .*\n)", block));
        return "%spublic class %s { public static void main(String[] unused) {%s}}"
                .formatted(imports, name, block.substring(imports.length()));
    }

    private void compile(List<Path> sources) {
        List<Object> arguments = new ArrayList<>(List.of("-proc:none", "-encoding", "UTF-8"));
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path"), "-d", directory.resolve("classes")));
        arguments.addAll(sources);
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        messages,
                        messages,
                        arguments.stream().map(String::valueOf).toArray(String[]::new));
        assertThat(status).as("%s", messages).isZero();
    }

    /**
     * Returns the blocks in these languages that are not marked {@code skip}, in the order of reading. Spark's need a
     * session, and run in its own tests.
     */
    private static List<Block> blocks(String... languages) throws IOException {
        Pattern fenced = Pattern.compile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```");
        List<Block> blocks = new ArrayList<>();
        for (Path page : pages()) {
            fenced.matcher(Files.readString(page))
                    .results()
                    .map(match -> new Block(page, match.group(1), match.group(2), match.group(3)))
                    .filter(block -> List.of(languages).contains(block.language()))
                    .filter(block -> !block.label().equals("skip") && !page.endsWith("spark.md"))
                    .forEach(blocks::add);
        }
        return blocks;
    }

    /** Returns the README, the pages in the order of its table, and that of the benchmarks. */
    private static List<Path> pages() throws IOException {
        String readme = Files.readString(Peers.inProject("README.md"));
        List<String> names = new ArrayList<>(List.of("README.md"));
        names.addAll(found("\\((docs/[\\w-]+\\.md)\\)", readme.substring(readme.indexOf("## Manual"))));
        names.add("bench/README.md");
        return names.stream().distinct().map(Peers::inProject).toList();
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
