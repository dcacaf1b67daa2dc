package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.option.IndexRanges;
import io.openpmd4j.cli.internal.option.InputOptions;
import io.openpmd4j.cli.internal.option.OutputOptions;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Merge;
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
                "Joins series that ranks wrote separately: meshes are placed, particles concatenated, and conflicts refused.",
        footer =
                "%nExample:%n  openpmd merge openpmd-demo/two_stream_%%T.h5 openpmd-demo/two_stream.zarr --output doubled.h5")
public final class MergeCommand implements Subcommand {
    @Parameters(paramLabel = "IN", arity = "1..*", description = "The series to join, in the order of their particles.")
    private List<Path> inputs = new ArrayList<>();

    // Not the last parameter: after a shell's wildcard, a forgotten one would be the last rank's series.
    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "The series to write. Required.")
    private @Nullable Path target;

    @Option(names = "--iterations", paramLabel = "LIST", description = "Indices and ranges, such as 0,100:500:50,900:")
    private @Nullable String iterations;

    @Mixin
    private final InputOptions inputOptions = new InputOptions();

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Override
    public int run(Console console) {
        if (target == null) {
            throw new MisuseException("merge needs --output OUT; see openpmd merge --help");
        }
        if (output.keepsCompression()) {
            throw new MisuseException(
                    "merge has no --compression keep, since its inputs may differ; name a compression");
        }
        Options writing = output.parse();
        Merge merge = Merge.of(inputs, target)
                .withInputOptions(inputOptions.parse())
                .withOutputOptions(writing)
                .withProgress(index -> console.progress("merged iteration " + Long.toUnsignedString(index)));
        merge = output.withErrorBounds(merge, Merge::withMaxError);
        if (iterations != null) {
            merge = merge.withIterations(IndexRanges.parse(iterations));
        }
        Conversion.Result result = merge.run();
        console.println(target + ": " + HumanFormat.count(result.iterations(), "iteration") + " from "
                + HumanFormat.count(inputs.size(), "input") + ", " + output.sizeOf(result, target, writing));
        return console.report(result.problems());
    }
}
