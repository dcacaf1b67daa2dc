package io.openpmd4j.internal.copy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.inspect.Window;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.rounding.Rounder;
import io.openpmd4j.internal.rounding.ValueRange;
import io.openpmd4j.internal.settings.ExactRecords;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The bounds on the error in a conversion or a merge. A job knows each whole array and its unit before it stores any of it,
 * so it hands the output a bound on the stored numbers, which is the same for every box and every writer.
 */
public final class ErrorBounds {
    /** A bound for what a pattern matches, as {@link Selection} reads it. */
    public record Rule(String pattern, ErrorBound bound) {
        @Override
        public String toString() {
            return pattern + "=" + bound;
        }
    }

    /** Chooses the options of the copies in one iteration. */
    public interface Choice {
        /**
         * Returns the options of the dataset that is made of these sources. It may read them through.
         *
         * @param attributes those that the copy will have, which may give it another unit
         * @param path of the copy in its iteration
         */
        DatasetOptions optionsFor(List<Dataset> sources, Map<String, Attribute> attributes, DataType type, String path);

        /** Returns the choice for parts of the sources, or values computed from them, whose range only the output sees. */
        default Choice forDerived() {
            return this;
        }
    }

    private final List<Rule> rules;
    private final Options options;
    private final String backend;
    private final boolean keepsCompression;
    private final ConversionReport report;
    private final Set<Rule> matched = new HashSet<>();
    private final Set<Rule> applied = new HashSet<>();

    /** @param rules the later take precedence, and all of them over the options */
    public ErrorBounds(
            List<Rule> rules, Options options, String backend, boolean keepsCompression, ConversionReport report) {
        this.keepsCompression = keepsCompression;
        this.rules = rules;
        this.options = options;
        this.backend = backend;
        this.report = report;
    }

    /** Returns the choice for an iteration that is made of these inputs. */
    public Choice within(List<Iteration> inputs) {
        List<Predicate<String>> matchers = new ArrayList<>();
        for (Rule rule : rules) {
            Selection selection = new Selection(index -> true, List.of(rule.pattern), List.of());
            List<Predicate<String>> each =
                    inputs.stream().map(selection::within).toList();
            matchers.add(path -> each.stream().anyMatch(matcher -> matcher.test(path)));
        }
        return new IterationChoice(inputs, matchers, false);
    }

    /** Refuses a pattern that matched nothing, and notes one that rounded nothing. */
    public void requireAllMatched(Series source) {
        for (Rule rule : rules) {
            if (!matched.contains(rule)) {
                throw new MisuseException("no array that is copied matches the pattern of the bound " + rule.pattern)
                        .at(source.toString());
            } else if (!applied.contains(rule) && rule.bound.amount() > 0) {
                report.changed(
                        source,
                        "the pattern " + rule.pattern + " rounds nothing: that takes float32 or float64,"
                                + " and positions, weights and ids must be named");
            }
        }
    }

    private final class IterationChoice implements Choice {
        private final List<Iteration> inputs;
        private final List<Predicate<String>> matchers;
        private final boolean derived;

        IterationChoice(List<Iteration> inputs, List<Predicate<String>> matchers, boolean derived) {
            this.inputs = inputs;
            this.matchers = matchers;
            this.derived = derived;
        }

        @Override
        public Choice forDerived() {
            return new IterationChoice(inputs, matchers, true);
        }

        @Override
        public DatasetOptions optionsFor(
                List<Dataset> sources, Map<String, Attribute> attributes, DataType type, String path) {
            DatasetOptions general =
                    options.datasetOptions(backend, inputs.get(0).index(), path);
            if (rules.isEmpty() && general.maxError().isEmpty()) {
                return DatasetOptions.defaults();
            }
            ErrorBound bound = general.maxError().orElse(ErrorBound.NONE);
            for (int i = 0; i < rules.size() && !sources.isEmpty(); i++) {
                Rule rule = rules.get(i);
                String from = sources.get(0).path();
                if (matchers.get(i).test(from)) {
                    matched.add(rule);
                    if (Rounder.canRound(type) && ExactRecords.mayRound(from, rule.pattern)) {
                        applied.add(rule);
                        bound = rule.bound;
                    }
                }
            }
            if (bound.amount() == 0
                    || sources.isEmpty()
                    || !Rounder.canRound(sources.get(0).type())) {
                return DatasetOptions.defaults().withMaxError(ErrorBound.NONE);
            }
            if (!keepsCompression && general.compression().equals(Compression.NONE)) {
                report.changed(
                        "options", "arrays are rounded but not compressed, so they take as much space as before");
            }
            return DatasetOptions.defaults().withMaxError(resolve(bound, sources, attributes));
        }

        private ErrorBound resolve(ErrorBound bound, List<Dataset> sources, Map<String, Attribute> attributes) {
            return switch (bound.kind()) {
                case STORED, RELATIVE -> bound;
                case RANGE ->
                    derived
                            ? bound
                            : new ErrorBound(
                                    ErrorBound.Kind.STORED, rangeOf(sources).share(bound.amount()));
                case SI ->
                    new ErrorBound(
                            ErrorBound.Kind.STORED,
                            RecordedError.inStoredUnits(bound.amount(), unitOf(sources.get(0), attributes)));
            };
        }

        private double unitOf(Dataset dataset, Map<String, Attribute> attributes) {
            Map<String, Attribute> parent = inputs.stream()
                    .flatMap(input -> input.group().find(NodePaths.parent(dataset.path())).stream())
                    .findFirst()
                    .map(Node::attributes)
                    .orElse(Map.of());
            return RecordedError.unitOf(attributes, parent);
        }
    }

    private static ValueRange rangeOf(List<Dataset> sources) {
        ValueRange range = new ValueRange();
        Window window = new Window();
        for (Dataset source : sources) {
            int capacity = Window.capacity(source.type());
            for (Box region : StoredRegions.merge(source.blocks(), capacity)) {
                region.split(capacity).forEach(piece -> range.add(source.type(), window.load(source, piece)));
            }
        }
        return range;
    }
}
