package io.openpmd4j.cli.internal.option;

import com.google.common.io.MoreFiles;
import io.openpmd4j.Capabilities;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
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

    /**
     * Returns whether a name is that of a series, and otherwise refuses the options that are for one.
     *
     * @param others the suffixes of the other formats
     */
    public boolean takes(@Nullable Path target, String... others) {
        String extension =
                target == null ? "" : MoreFiles.getFileExtension(target).toLowerCase(Locale.ROOT);
        if (target != null && !List.of(others).contains("." + extension)) {
            if (Capabilities.all().stream()
                    .noneMatch(backend -> backend.extensions().contains(extension))) {
                throw new MisuseException("the output " + target + " must end in " + String.join(" or ", others)
                        + ", or name a series such as part.h5");
            }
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
            // Of many iterations, some may lack the mesh or the species, but not all.
            if (series.iterations().stream()
                    .filter(iteration -> wanted.contains(iteration.index()))
                    .noneMatch(iteration -> mayHave(iteration, selection))) {
                throw new MisuseException(
                                "no chosen iteration has " + selection.path() + "; openpmd ls lists what there is")
                        .at(series.toString());
            }
            Options writing = output.parse();
            Conversion conversion = Conversion.of(series, target)
                    .withOutputOptions(writing)
                    .withKeepCompression(!output.namesCompression())
                    .withFloat32(float32)
                    .withIterations(wanted::contains)
                    .withSelection(iteration -> copiesOf(selection, iteration))
                    .withProgress(index -> console.progress("saved iteration " + Long.toUnsignedString(index)));
            Conversion.Result result =
                    output.withErrorBounds(conversion, Conversion::withMaxError).run();
            console.println(target + ": " + HumanFormat.count(result.iterations(), "iteration") + ", "
                    + output.sizeOf(result, target, writing));
            if (!reduction.frames.areChosen(selection, target)
                    && series.iterations().size() > 1) {
                console.println("saved only iteration "
                        + Long.toUnsignedString(wanted.iterator().next()) + " of the "
                        + series.iterations().size() + " that there are; --iterations 0: saves all");
            }
            result.problems().forEach(selection.caveats::add);
            return selection.report(series, console);
        }
    }

    private void check(DataSelection selection, Reduction reduction) {
        if (!isAboutAllMeshes(selection)) {
            reduction.check(selection);
        } else if (selection.particleOptions.isGiven()) {
            throw new MisuseException(ParticleOptions.NAMES + " are for particles");
        }
        if (reduction.bins.isHistogram()
                || reduction.history.isGiven()
                || reduction.bins.isSlices()
                || reduction.isTracks()) {
            throw new MisuseException(
                    "a series takes a field or particles; write histograms, slices, tracks and histories as .csv or .npy");
        } else if (!selection.particleOptions.quantities.isEmpty()) {
            throw new MisuseException(
                    "a series keeps every record, so drop -q; convert --include chooses among the records");
        } else if (seed != null && fraction == null) {
            throw new MisuseException("--seed goes with --thin");
        }
    }

    private static boolean isAboutAllMeshes(DataSelection selection) {
        return selection.path().equals("meshes");
    }

    /** A broken iteration counts, so that its copy reports the damage. */
    private static boolean mayHave(Iteration iteration, DataSelection selection) {
        try {
            return isAboutAllMeshes(selection) ? !iteration.meshes().isEmpty() : selection.isIn(iteration);
        } catch (DamagedDataException e) {
            return true;
        }
    }

    private List<Copy> copiesOf(DataSelection selection, Iteration iteration) {
        if (isAboutAllMeshes(selection)) {
            return copiesOfMeshes(selection, iteration);
        } else if (!selection.isIn(iteration)) {
            return List.of();
        }
        return List.of(reduced(
                selection.isAboutField()
                        ? selection.copyOf(iteration.mesh(selection.path().split("/", -1)[1]))
                        : selection.particles(iteration).toCopy()));
    }

    /** Codes keep their books in meshes too, which have other axes. The options are wrong only if they suit no mesh. */
    private List<Copy> copiesOfMeshes(DataSelection selection, Iteration iteration) {
        List<Copy> copies = new ArrayList<>();
        MisuseException refusal = null;
        for (Mesh mesh : iteration.meshes()) {
            try {
                copies.add(reduced(selection.copyOf(mesh)));
            } catch (MisuseException e) {
                refusal = refusal == null ? e : refusal;
                selection.caveats.add(Problem.error(mesh.path(), "left out: " + e.reason()));
            }
        }
        if (refusal != null && copies.isEmpty()) {
            throw refusal;
        }
        return copies;
    }

    private Copy reduced(Copy selected) {
        Copy copy = selected;
        for (Map.Entry<String, Long> average : averages.entrySet()) {
            copy = copy.withAverage(average.getKey(), average.getValue());
        }
        return fraction == null ? copy : copy.withThinning(fraction, seed == null ? 0 : seed);
    }
}
