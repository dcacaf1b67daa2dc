package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.option.ContentOptions;
import io.openpmd4j.cli.internal.option.InputOptions;
import io.openpmd4j.cli.internal.option.OutputOptions;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Joins a run with its restarts. A later run replaces all that earlier ones have from its first iteration on.",
        footer = "%nExample:%n  openpmd concat openpmd-demo/two_stream_%%T.h5 openpmd-demo/two_stream.zarr -o whole.h5")
public final class ConcatCommand implements Subcommand {
    @Parameters(paramLabel = "RUN", arity = "1..*", description = "The series to join, oldest first.")
    private List<Path> runs = new ArrayList<>();

    // Not the last parameter: after a shell's wildcard, a forgotten one would be the last run.
    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "The series to write. Required.")
    private @Nullable Path target;

    @Option(names = "--renumber", description = "Number the output's iterations 0, 1, 2 and so on.")
    private boolean renumber;

    @Option(names = "--first", paramLabel = "N", description = "Renumber from this index.")
    private @Nullable Long first;

    @Option(names = "--step", paramLabel = "N", description = "Renumber in steps of this size.")
    private @Nullable Long step;

    @Option(
            names = "--overlap",
            paramLabel = "BY",
            description = "How to find what a run replaces: index (default); or, with --renumber, time or none,"
                    + " for restarts that count from 0 again.")
    private Conversion.Overlap overlap = Conversion.Overlap.INDEX;

    @Mixin
    private final ContentOptions content = new ContentOptions();

    @Option(names = "--float32", description = "Round the float64 arrays of meshes and particles to float32.")
    private boolean float32;

    @Mixin
    private final InputOptions inputOptions = new InputOptions();

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Override
    public int run(Console console) {
        if (target == null) {
            throw new MisuseException("concat needs --output OUT; see openpmd concat --help");
        }
        Options writing = output.parse();
        Conversion concatenation = content.applyTo(Conversion.ofRuns(runs, target))
                .withInputOptions(inputOptions.parse())
                .withOutputOptions(writing)
                .withOverlap(overlap)
                .withFloat32(float32)
                .withProgress(index -> console.progress("joined iteration " + Long.toUnsignedString(index)));
        concatenation = output.withErrorBounds(concatenation, Conversion::withMaxError);
        if (renumber || first != null || step != null) {
            concatenation = concatenation.withRenumbering(first == null ? 0 : first, step == null ? 1 : step);
        }
        Conversion.Result result = concatenation.run();
        console.println(target + ": " + HumanFormat.count(result.iterations(), "iteration") + " from "
                + HumanFormat.count(runs.size(), "run") + ", " + output.sizeOf(result, target, writing));
        return console.report(result.problems());
    }
}
