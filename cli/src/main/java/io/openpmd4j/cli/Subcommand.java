package io.openpmd4j.cli;

/** One command, whose fields the command line has filled in. */
interface Subcommand {
    /** Does the work, and returns an {@link ExitStatus}. Errors are thrown. */
    int run(Console console);
}
