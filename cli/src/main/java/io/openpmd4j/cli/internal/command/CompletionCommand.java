package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        description = "Prints a script that makes bash and zsh complete the commands and options.",
        footer = "%nExample:%n  source <(openpmd completion)")
public final class CompletionCommand implements Subcommand {
    private final Supplier<CommandLine> allCommands;

    public CompletionCommand(Supplier<CommandLine> allCommands) {
        this.allCommands = allCommands;
    }

    @Override
    public int run(Console console) {
        console.print(AutoComplete.bash("openpmd", allCommands.get()));
        return ExitStatus.DONE;
    }
}
