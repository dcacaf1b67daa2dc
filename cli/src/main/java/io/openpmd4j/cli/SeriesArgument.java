package io.openpmd4j.cli;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The series that a command reads: its first parameter. */
final class SeriesArgument {
    @Parameters(index = "0", paramLabel = "SERIES", description = "A file, a pattern with %%T, or a directory.")
    Path path = Path.of("");

    @Option(names = "--options", paramLabel = "TEXT", description = "Options for reading: JSON, TOML or @file.")
    private String options = "";

    Options options() {
        return Options.parse(options);
    }

    Series open() {
        return Series.open(path, options());
    }
}
