package io.openpmd4j.internal.conversion;

import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What a conversion or a merge has been told to do. A conversion has one input; a merge leaves the last five fields alone. */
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
    public boolean append;
    public boolean standardize;
    public @Nullable Duration followTimeout;

    public JobSettings(List<Path> inputs, Path output) {
        this.inputs = List.copyOf(inputs);
        this.output = output;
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
        return new ErrorBounds(errorBounds, outputOptions, backend, report);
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
                + (standardize ? ", standardizing" : "")
                + (append ? ", appending" : "")
                + (followTimeout == null ? "" : ", following with a timeout of " + followTimeout);
    }
}
