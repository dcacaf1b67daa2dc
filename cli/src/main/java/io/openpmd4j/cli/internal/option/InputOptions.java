package io.openpmd4j.cli.internal.option;

import io.openpmd4j.options.Options;
import picocli.CommandLine.Option;

/** How a command that writes a new series reads its inputs. */
public final class InputOptions {
    @Option(
            names = {"--input-options", "--inconfig"},
            paramLabel = "TEXT",
            description = "Options for reading: JSON, TOML or @file.")
    private String text = "";

    public Options parse() {
        return Options.parse(text);
    }
}
