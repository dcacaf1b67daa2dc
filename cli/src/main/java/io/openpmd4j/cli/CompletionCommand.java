package io.openpmd4j.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        description = "Prints a script that makes bash and zsh complete the commands and options.",
        footer = "%nExample:%n  source <(openpmd completion)")
final class CompletionCommand implements Subcommand {
    @Override
    public int run(Console console) {
        console.print(AutoComplete.bash("openpmd", Main.allCommands()));
        return ExitStatus.DONE;
    }
}
