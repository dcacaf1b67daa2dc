package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.option.ContentOptions;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.options.Options;
import io.openpmd4j.validate.Diff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Compares two series of any backends, by default to the bit. If they differ, the status is 1.",
        footer = "%nExample:%n  openpmd diff openpmd-demo/two_stream_%%T.h5 openpmd-demo/two_stream.zarr --rtol 1e-12")
public final class DiffCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "LEFT", description = "A file, a pattern with %%T, or a directory.")
    private Path leftPath = Path.of("");

    @Parameters(index = "1", paramLabel = "RIGHT", description = "The series to compare it with.")
    private Path rightPath = Path.of("");

    @Option(names = "--atol", paramLabel = "X", description = "Absolute tolerance.")
    private double absolute;

    @Option(
            names = "--rtol",
            paramLabel = "X",
            description = "Relative tolerance: a and b agree if |a - b| <= atol + rtol * max(|a|, |b|).")
    private double relative;

    @Option(names = "--strict-types", description = "Also compare the attributes' types and shapes, and empty groups.")
    private boolean strictTypes;

    @Option(names = "--ignore", paramLabel = "NAME", split = ",", description = "Attributes to ignore, such as date.")
    private List<String> ignored = new ArrayList<>();

    @Mixin
    private final ContentOptions content = new ContentOptions();

    @Option(names = "--by-id", description = "Match particles by their id, in whatever order they are stored.")
    private boolean byId;

    @Option(names = "--options", paramLabel = "TEXT", description = "Options for reading: JSON, TOML or @file.")
    private String options = "";

    private long differences;

    @Override
    public int run(Console console) {
        Options reading = Options.parse(options);
        try (Series left = Series.open(leftPath, reading);
                Series right = Series.open(rightPath, reading)) {
            Diff diff = content.applyTo(Diff.of(left, right))
                    .withMatchingById(byId)
                    .withStrictTypes(strictTypes)
                    .withIgnoredAttributes(ignored);
            if (absolute != 0 || relative != 0) {
                diff = diff.withTolerance(absolute, relative);
            }
            diff.run(difference -> {
                differences++;
                console.println(difference.path() + ": " + difference.message());
            });
        }
        console.println(HumanFormat.count(differences, "difference"));
        return differences == 0 ? ExitStatus.DONE : ExitStatus.PROBLEMS;
    }
}
