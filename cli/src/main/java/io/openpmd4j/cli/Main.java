package io.openpmd4j.cli;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.command.CheckCommand;
import io.openpmd4j.cli.internal.command.CompletionCommand;
import io.openpmd4j.cli.internal.command.ConcatCommand;
import io.openpmd4j.cli.internal.command.ConvertCommand;
import io.openpmd4j.cli.internal.command.DiffCommand;
import io.openpmd4j.cli.internal.command.DumpCommand;
import io.openpmd4j.cli.internal.command.EditCommand;
import io.openpmd4j.cli.internal.command.ExportCommand;
import io.openpmd4j.cli.internal.command.ListCommand;
import io.openpmd4j.cli.internal.command.MergeCommand;
import io.openpmd4j.cli.internal.command.PlotCommand;
import io.openpmd4j.cli.internal.command.RepairCommand;
import io.openpmd4j.cli.internal.command.ReportCommand;
import io.openpmd4j.cli.internal.command.StatsCommand;
import io.openpmd4j.cli.internal.command.Subcommand;
import io.openpmd4j.cli.internal.command.ViewCommand;
import io.openpmd4j.cli.internal.demo.DemoCommand;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point: parses the command line, runs one command, and turns errors into a line and an exit status. */
@Command(
        name = "openpmd",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        usageHelpWidth = 100,
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Reads, writes and converts openPMD series: HDF5, ADIOS2 BP, Zarr, JSON and TOML.",
        footer = {
            "%nA SERIES is a file, a pattern such as sim_%%T.h5, or a directory that holds one series.",
            "It may lie in a ZIP or tar archive, as in runs.zip/sim_%%T.h5, or start with https:// or s3://.",
            "Exit status: 0 done; 1 done, with problems; 2 wrong usage; 3 failed.",
            "%nExample:%n  openpmd demo"
        })
public final class Main {
    /** By name, so that a run pays for reflecting on one command only. */
    private static final Map<String, Supplier<Subcommand>> COMMANDS = new LinkedHashMap<>();

    static {
        COMMANDS.put("demo", DemoCommand::new);
        COMMANDS.put("ls", ListCommand::new);
        COMMANDS.put("view", ViewCommand::new);
        COMMANDS.put("dump", DumpCommand::new);
        COMMANDS.put("stats", StatsCommand::new);
        COMMANDS.put("plot", PlotCommand::new);
        COMMANDS.put("export", ExportCommand::new);
        COMMANDS.put("convert", ConvertCommand::new);
        COMMANDS.put("concat", ConcatCommand::new);
        COMMANDS.put("merge", MergeCommand::new);
        COMMANDS.put("edit", EditCommand::new);
        COMMANDS.put("check", CheckCommand::new);
        COMMANDS.put("diff", DiffCommand::new);
        COMMANDS.put("repair", RepairCommand::new);
        COMMANDS.put("report", ReportCommand::new);
        COMMANDS.put("completion", () -> new CompletionCommand(Main::allCommands));
    }

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Show the stack trace of an error.")
    private boolean debug;

    private Main() {}

    public static void main(String[] arguments) {
        // The JDK would close all but five of the connections that fetch ranges side by side.
        System.getProperties().putIfAbsent("http.maxConnections", "32");
        System.exit(run(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8),
                new OutputStreamWriter(System.err, StandardCharsets.UTF_8),
                arguments));
    }

    static int run(Writer out, Writer err, String... arguments) {
        if (arguments.length > 0 && arguments[0].equals("help")) {
            return arguments.length > 1 && COMMANDS.containsKey(arguments[1])
                    ? run(out, err, arguments[1], "--help")
                    : run(out, err, "--help");
        }
        Main main = new Main();
        Console console = new Console(out, err);
        boolean named = arguments.length > 0 && COMMANDS.containsKey(arguments[0]);
        CommandLine commandLine = main.withCommands(named ? Set.of(arguments[0]) : COMMANDS.keySet());
        commandLine.registerConverter(Path.class, Main::pathOf);
        // @file belongs to the options of a series.
        commandLine.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        commandLine.setOut(new PrintWriter(out, true)).setErr(new PrintWriter(err, true));
        try {
            int status = dispatch(commandLine, commandLine.parseArgs(arguments), console);
            console.flush();
            return status;
        } catch (ParameterException e) {
            console.error(withoutCredentials(String.valueOf(e.getMessage())) + hint(e) + "; see "
                    + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
            return ExitStatus.USAGE;
        } catch (RuntimeException | OutOfMemoryError e) {
            return main.report(e, console, commandLine.getErr());
        }
    }

    /** Returns what may have been meant by an argument that has no place. */
    private static String hint(ParameterException error) {
        if (!(error instanceof CommandLine.UnmatchedArgumentException unmatched)) {
            return "";
        }
        if (error.getCommandLine().getParent() != null && !unmatched.isUnknownOption()) {
            // A shell's wildcard has given each file as an argument.
            return unmatched.getUnmatched().stream().anyMatch(name -> new File(name).exists())
                    ? "; name the files of one series by their directory, or by a pattern with %T"
                    : "";
        }
        List<String> similar = unmatched.getUnmatched().get(0).startsWith("--options")
                        && error.getCommandLine().getCommandSpec().findOption("--input-options") != null
                ? List.of("--input-options", "--output-options")
                : unmatched.getSuggestions();
        return similar.isEmpty() ? "" : "; similar: " + String.join(", ", similar);
    }

    private static Path pathOf(String argument) {
        try {
            return Series.pathOf(argument);
        } catch (MisuseException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    /** The parser repeats an argument that it cannot place. */
    private static String withoutCredentials(String message) {
        return message.replaceAll("://[^ ]*@", "://").replaceAll("(://[^ ?]*)\\?[^ ']*", "$1");
    }

    /** Returns the description of every command and option. */
    static CommandLine allCommands() {
        return new Main().withCommands(COMMANDS.keySet());
    }

    private CommandLine withCommands(Set<String> names) {
        CommandLine commandLine = new CommandLine(this);
        for (String name : names) {
            commandLine.addSubcommand(name, requireNonNull(COMMANDS.get(name)).get());
        }
        return commandLine;
    }

    private static int dispatch(CommandLine commandLine, CommandLine.ParseResult parsed, Console console) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        if (!parsed.hasSubcommand()) {
            commandLine.usage(commandLine.getErr());
            return ExitStatus.USAGE;
        }
        return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(console);
    }

    private int report(Throwable error, Console console, PrintWriter err) {
        if (error instanceof UncheckedIOException
                && String.valueOf(error.getMessage()).contains("Broken pipe")) {
            // The reader, such as head, has all that it wants.
            return ExitStatus.DONE;
        }
        if (error instanceof OpenPmdException || error instanceof UncheckedIOException) {
            console.error(String.valueOf(error.getMessage()));
        } else if (error instanceof OutOfMemoryError) {
            console.error("out of memory; give Java more, as in JAVA_OPTS=-Xmx4g");
        } else {
            console.error("internal error: " + error + "; --debug shows where");
        }
        if (debug) {
            error.printStackTrace(err);
        }
        return error instanceof MisuseException ? ExitStatus.USAGE : ExitStatus.FAILED;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"openpmd4j " + Series.libraryVersion()};
        }
    }
}
