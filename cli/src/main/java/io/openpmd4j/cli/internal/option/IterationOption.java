package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The one iteration that a command works on. */
public final class IterationOption {
    @Option(
            names = {"-i", "--iteration"},
            paramLabel = "N",
            description = "The iteration's index or name. Default: the last that is whole.")
    private @Nullable String wanted;

    boolean isGiven() {
        return wanted != null;
    }

    public Iteration in(Series series) {
        if (wanted == null) {
            // If none is whole, reading the last says why.
            return (series.iterations().size() > 1 ? series.lastWholeIteration() : Optional.<Iteration>empty())
                    .or(series::lastIteration)
                    .orElseThrow(() -> new MisuseException("it has no iteration").at(series.toString()));
        }
        if (wanted.matches("[0-9]+")) {
            return series.iteration(IndexRanges.parseIndex(wanted));
        }
        for (Iteration iteration : series.iterations()) {
            if (iteration.name().equals(wanted)) {
                return iteration;
            }
        }
        throw new MisuseException("there is no iteration named '" + wanted + "'; openpmd ls lists them")
                .at(series.toString());
    }
}
