package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.option.AttributeOptions;
import io.openpmd4j.cli.internal.option.ContentOptions;
import io.openpmd4j.cli.internal.option.FollowOptions;
import io.openpmd4j.cli.internal.option.InputOptions;
import io.openpmd4j.cli.internal.option.OutputOptions;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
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
                "Copies a series to another backend or encoding. What the output cannot hold is named, and the status is 1.",
        footer =
                "%nExample:%n  openpmd convert openpmd-demo/two_stream.zarr small_%%T.h5 --iterations 0:100 --compression deflate")
public final class ConvertCommand implements Subcommand {
    @Parameters(
            paramLabel = "IN OUT",
            arity = "0..2",
            hideParamSyntax = true,
            description = "The series to read, and the one to write.")
    private List<Path> paths = new ArrayList<>();

    @Mixin
    private final ContentOptions content = new ContentOptions();

    @Mixin
    private final AttributeOptions attributes = new AttributeOptions();

    @Option(names = "--float32", description = "Round the float64 arrays of meshes and particles to float32.")
    private boolean float32;

    @Option(names = "--standardize", description = "Rewrite the series as valid openPMD 1.1.0, for other tools.")
    private boolean standardize;

    @Option(names = "--append", description = "Add the iterations to an existing OUT.")
    private boolean append;

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final FollowOptions follow = new FollowOptions();

    @Option(
            names = "--rank",
            paramLabel = "R",
            description =
                    "Convert as one of several processes, counted from 0, such as 2/4; 'launcher' asks mpirun or srun.")
    private @Nullable String rank;

    @Option(names = "--ranks", paramLabel = "N", description = "The number of processes, if --rank is one number.")
    private @Nullable Integer ranks;

    @Mixin
    private final InputOptions inputOptions = new InputOptions();

    @Option(names = "--infile", paramLabel = "IN", description = "IN, as openpmd-pipe takes it.")
    private @Nullable Path inputFile;

    @Option(names = "--outfile", paramLabel = "OUT", description = "OUT, as openpmd-pipe takes it.")
    private @Nullable Path outputFile;

    @Override
    public int run(Console console) {
        List<Path> both = new ArrayList<>(paths);
        if (inputFile != null) {
            both.add(0, inputFile);
        }
        if (outputFile != null) {
            both.add(outputFile);
        }
        if (both.size() != 2) {
            throw new MisuseException("convert takes one input and one output"
                    + (both.size() > 2 ? "; name the files of one series by a pattern with %T" : "")
                    + "; see openpmd convert --help");
        }
        if (append && output.overwrites()) {
            throw new MisuseException("--append and --overwrite exclude each other");
        }
        Options options = withRank(output.parse());
        Options reading = inputOptions.parse();
        Conversion conversion = content.applyTo(Conversion.of(both.get(0), both.get(1)))
                .withInputOptions(reading)
                .withOutputOptions(options)
                .withAppend(append)
                .withKeepCompression(append || output.keepsCompression())
                .withFloat32(float32)
                .withSet(attributes.sets())
                .withUnset(attributes.unsets())
                .withStandardize(standardize)
                .withMonitor(console::progress);
        conversion = output.withErrorBounds(conversion, Conversion::withMaxError);
        Conversion.Result result = follow.timeout(both.get(0), reading)
                .map(conversion::withFollow)
                .orElse(conversion)
                .run();
        console.println(both.get(1) + ": " + HumanFormat.count(result.iterations(), "iteration") + ", "
                + output.sizeOf(result, append || options.rank().count() > 1 ? null : both.get(1), options)
                + (options.rank().count() > 1 ? " on rank " + options.rank().number() : ""));
        return console.report(result.problems());
    }

    private Options withRank(Options options) {
        if (rank == null && ranks == null) {
            return options;
        } else if ("launcher".equals(rank) && ranks == null) {
            return options.withRank(Rank.fromLauncher());
        }
        String[] numbers = (rank + (ranks == null ? "" : "/" + ranks)).split("/", -1);
        if (numbers.length != 2 || !numbers[0].matches("\\d{1,9}") || !numbers[1].matches("-?\\d{1,9}")) {
            throw new MisuseException(
                    "expected --rank R --ranks N with two numbers, or --rank R/N or --rank launcher alone");
        }
        return options.withRank(Rank.of(Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1])));
    }
}
