package io.openpmd4j.cli.internal.option;

import com.google.common.io.MoreFiles;
import io.openpmd4j.Capabilities;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.error.MisuseException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options with which {@code export} saves a selection as a series, and the saving. */
public final class SeriesExport {
    @Option(
            names = "--thin",
            paramLabel = "FRACTION",
            description =
                    "For a series: keep this share of the particles at random, such as 0.01, with their total weight.")
    private @Nullable Double fraction;

    @Option(names = "--seed", paramLabel = "N", description = "The seed of --thin. Default: 0.")
    private @Nullable Long seed;

    @Option(
            names = "--average",
            paramLabel = "AXIS=N",
            split = ",",
            description = "For a series: take the mean of each block of N cells.")
    private Map<String, Long> averages = new LinkedHashMap<>();

    @Option(names = "--float32", description = "For a series: round float64 arrays to float32.")
    private boolean float32;

    @Mixin
    private final OutputOptions output = new OutputOptions();

    /** Returns whether a name is that of a series, and otherwise refuses the options that are for one. */
    public boolean takes(@Nullable Path target) {
        String extension =
                target == null ? "" : MoreFiles.getFileExtension(target).toLowerCase(Locale.ROOT);
        if (!Set.of("", "csv", "npy").contains(extension)
                && Capabilities.all().stream()
                        .anyMatch(backend -> backend.extensions().contains(extension))) {
            return true;
        }
        if (fraction != null || seed != null || !averages.isEmpty() || float32 || output.choosesStorage()) {
            throw new MisuseException(
                    "--thin, --average and the options of storage are for an output that is a series, as in -o part.h5");
        }
        return false;
    }

    /** Saves the selection, and returns the exit status. */
    public int write(DataSelection selection, Reduction reduction, Path target, Console console) {
        try (Series series = selection.open()) {
            check(selection, reduction);
            Set<Long> wanted = reduction.frames.inSeries(series, selection, target).stream()
                    .map(Iteration::index)
                    .collect(Collectors.toSet());
            // In many iterations the mesh or the species may be missing from some, but not from all.
            Iteration sample = wanted.size() > 1
                    ? selection.firstWithData(series)
                    : series.iteration(wanted.iterator().next());
            if (!selection.isIn(sample)) {
                copyOf(selection, sample);
            }
            Conversion conversion = Conversion.of(series, target)
                    .withOutputOptions(output.parse())
                    .withKeepCompression(!output.namesCompression())
                    .withFloat32(float32)
                    .withIterations(wanted::contains)
                    .withSelection(
                            iteration -> selection.isIn(iteration) ? List.of(copyOf(selection, iteration)) : List.of())
                    .withProgress(index -> console.progress("saved iteration " + Long.toUnsignedString(index)));
            Conversion.Result result =
                    output.withErrorBounds(conversion, Conversion::withMaxError).run();
            console.println(target + ": " + HumanFormat.count(result.iterations(), "iteration") + ", "
                    + HumanFormat.bytes(result.bytes()) + " of arrays");
            result.problems().forEach(selection.caveats::add);
            return selection.report(series, console);
        }
    }

    private void check(DataSelection selection, Reduction reduction) {
        reduction.check(selection);
        if (reduction.isHistogram() || reduction.isHistory() || reduction.isSlices() || reduction.isTracks()) {
            throw new MisuseException(
                    "a series takes a field or particles; write histograms, slices, tracks and histories as .csv or .npy");
        } else if (!selection.particleOptions.quantities.isEmpty()) {
            throw new MisuseException(
                    "a series keeps every record, so drop -q; convert --include chooses among the records");
        } else if (seed != null && fraction == null) {
            throw new MisuseException("--seed goes with --thin");
        }
    }

    private Copy copyOf(DataSelection selection, Iteration iteration) {
        Copy copy = selection.isAboutField()
                ? selection.field(iteration).toCopy()
                : selection.particles(iteration).toCopy();
        for (Map.Entry<String, Long> average : averages.entrySet()) {
            copy = copy.withAverage(average.getKey(), average.getValue());
        }
        return fraction == null ? copy : copy.withThinning(fraction, seed == null ? 0 : seed);
    }
}
