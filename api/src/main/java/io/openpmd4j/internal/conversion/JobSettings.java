package io.openpmd4j.internal.conversion;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.internal.change.ChangeRule;
import io.openpmd4j.internal.change.ChangeSet;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.Meter;
import io.openpmd4j.internal.copy.Packing;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.extract.Extract;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a conversion or a merge has been told to do. The inputs of a conversion are runs that follow each other; a merge uses the fields up to {@link #progress}. */
public final class JobSettings implements Cloneable {
    public final List<Path> inputs;
    public final Path output;
    public Options inputOptions = Options.defaults();
    public Options outputOptions = Options.defaults();
    public @Nullable LongPredicate iterations;
    public LongConsumer progress = index -> {};
    public List<ErrorBounds.Rule> errorBounds = List.of();
    public List<String> includes = List.of();
    public List<String> excludes = List.of();
    public List<ChangeRule> changes = List.of();
    public boolean append;
    public boolean standardize;
    public @Nullable Duration followTimeout;

    public Meter.@Nullable Listener monitor;
    public boolean float32;

    /** Null for the default, which is to keep it when appending. */
    public @Nullable Boolean keepCompression;

    public Overlap overlap = Overlap.INDEX;

    /** Gives the index in the output for the number of iterations before it; null if they keep their indices. */
    public @Nullable LongUnaryOperator renumbering;

    /** What is taken from each iteration; null for all that the patterns let pass. */
    public @Nullable Function<Iteration, List<Extract>> selection;

    /** Whether what would be left out stops the job instead. */
    public boolean allOrNothing;

    /** The one input, if the caller has it open. */
    @Nullable
    Series openInput;

    /** How to tell what a later run replaces. */
    public enum Overlap {
        INDEX,
        TIME,
        NONE
    }

    /** Returns the settings for reading a series that is open, and stays so. */
    public static JobSettings of(Series input, Path output) {
        JobSettings settings = new JobSettings(List.of(input.path()), output);
        settings.inputOptions = input.options();
        settings.openInput = input;
        return settings;
    }

    public JobSettings(List<Path> inputs, Path output) {
        List<Path> restored = new ArrayList<>();
        for (Path input : inputs) {
            restored.add(Storages.restoreUrl(input));
        }
        this.inputs = List.copyOf(restored);
        this.output = Storages.restoreUrl(output);
    }

    /** Returns a changed copy. */
    public JobSettings with(Consumer<JobSettings> change) {
        try {
            JobSettings copy = (JobSettings) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public JobSettings withMaxError(String pattern, ErrorBound bound) {
        List<ErrorBounds.Rule> rules = new ArrayList<>(errorBounds);
        rules.add(new ErrorBounds.Rule(pattern, bound));
        return with(copy -> copy.errorBounds = rules);
    }

    public ErrorBounds newErrorBounds(String backend, ConversionReport report) {
        return new ErrorBounds(errorBounds, outputOptions, backend, keepsCompression(), report);
    }

    Packing newPacking(Series target, boolean measures, ConversionReport report) {
        // On a server, the size of each chunk may take a request.
        boolean local = !Storages.isUrl(output) && !readsUrl();
        return new Packing(target, keepsCompression(), measures && local, newErrorBounds(target.backend(), report));
    }

    public boolean readsUrl() {
        for (Path input : inputs) {
            if (Storages.isUrl(input)) {
                return true;
            }
        }
        return false;
    }

    private boolean keepsCompression() {
        return keepCompression != null ? keepCompression : append;
    }

    /** Returns whether the output has other iterations, or other contents in them, than one input has. */
    boolean rearranges() {
        return inputs.size() > 1 || renumbering != null || selection != null;
    }

    /** Null if no attribute changes. */
    @Nullable
    ChangeSet newChanges() {
        return changes.isEmpty() ? null : new ChangeSet(changes);
    }

    public Selection newSelection() {
        return new Selection(iterations != null ? iterations : index -> true, includes, excludes);
    }

    @Override
    public String toString() {
        return Messages.list(inputs.stream().map(Path::toString).toList()) + " to " + output
                + (iterations == null ? "" : ", selected iterations")
                + (includes.isEmpty() ? "" : ", including " + includes)
                + (excludes.isEmpty() ? "" : ", excluding " + excludes)
                + (errorBounds.isEmpty() ? "" : ", rounding " + errorBounds)
                + (changes.isEmpty() ? "" : ", changing " + changes)
                + (standardize ? ", standardizing" : "")
                + (float32 ? ", narrowing to float32" : "")
                + (renumbering == null ? "" : ", renumbering")
                + (append ? ", appending" : "")
                + (followTimeout == null ? "" : ", following with a timeout of " + followTimeout);
    }
}
