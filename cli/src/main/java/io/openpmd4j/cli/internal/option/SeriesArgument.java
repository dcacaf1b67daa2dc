package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The series that a command reads: its first parameter. */
public final class SeriesArgument {
    @Parameters(index = "0", paramLabel = "SERIES", description = "A file, a pattern with %%T, or a directory.")
    public Path path = Path.of("");

    @Option(names = "--options", paramLabel = "TEXT", description = "Options for reading: JSON, TOML or @file.")
    public String options = "";

    public Options options() {
        return Options.parse(options);
    }

    public Series open() {
        return Series.open(path, options());
    }
}
