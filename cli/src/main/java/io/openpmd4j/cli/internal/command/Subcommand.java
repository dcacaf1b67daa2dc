package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;

/** One command, whose fields the command line has filled in. */
public interface Subcommand {
    /** Does the work, and returns an {@link ExitStatus}. Errors are thrown. */
    int run(Console console);
}
