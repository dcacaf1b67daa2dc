package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Goes through the steps of a file once, and notes which of them hold the root and each iteration. Not thread-safe. */
final class StepScanner {
    private static final long SCHEMA_OF_VARIABLES = 20210209;

    final IterationTable iterations = new IterationTable();
    final AttributeHistory history = new AttributeHistory();
    final Map<String, Attribute> rootAttributes = new LinkedHashMap<>();
    final Map<String, Integer> rootVariables = new LinkedHashMap<>();
    final BitSet damagedSteps = new BitSet();
    final BitSet stepsWithoutAttributes = new BitSet();

    /** The steps that define an attribute below their iteration's own group. */
    final BitSet stepsWithInnerAttributes = new BitSet();

    private final Steps steps;
    private long[] snapshot = {};
    private boolean stepwise;
    private int scanned;

    StepScanner(Steps steps) {
        this.steps = steps;
    }

    /** Returns the number of steps that were scanned. */
    int count() {
        return scanned;
    }

    boolean stepwise() {
        return stepwise;
    }

    /** Takes in the steps that are new; {@code damaged} gets a sentence for each that is invalid. */
    void scanNewSteps(Consumer<String> damaged) {
        OpenPmdException firstDamage = null;
        for (; scanned < steps.count(); scanned++) {
            try {
                scan(scanned);
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                if (scanned == 0 && e instanceof UnsupportedFeatureException) {
                    throw e;
                }
                OpenPmdException damage = e.at("step " + scanned);
                firstDamage = firstDamage == null ? damage : firstDamage;
                damagedSteps.set(scanned);
                damaged.accept(damage.getMessage());
            }
        }
        requireKnownVersion();
        if (firstDamage != null && damagedSteps.get(0) && iterations.isEmpty()) {
            throw firstDamage;
        }
    }

    private void scan(int number) {
        stepsWithoutAttributes.set(number);
        Step step = steps.step(number);
        if (iterations.isEmpty()) {
            applyToRoot(
                    rootAttributes,
                    step.attributes(name -> FlatNames.subjectStart(name) < 0 || name.equals(FlatNames.ENCODING)));
            requireKnownSchema();
            stepwise = isText(rootAttributes.get(FlatNames.ENCODING), Encoding.VARIABLE.standardName());
        }
        if (stepwise) {
            scanStepwise(number, step);
        } else {
            scanGroups(number, step);
        }
    }

    private void scanStepwise(int number, Step step) {
        List<String> names = new ArrayList<>();
        Map<String, Optional<Attribute>> others = step.attributes(name -> {
            boolean inStep = FlatNames.inStep(name);
            if (inStep) {
                names.add(name);
            }
            // Each step marks the root's groups again, with a value that nobody needs.
            return !inStep && !(FlatNames.isGroupMarker(name) && rootAttributes.containsKey(name));
        });
        Attribute newSnapshot =
                others.getOrDefault(FlatNames.SNAPSHOT, Optional.empty()).orElse(null);
        if (newSnapshot != null && !newSnapshot.type().isInteger()) {
            throw new DamagedDataException(
                    FlatNames.SNAPSHOT + " is " + newSnapshot.describe() + ", not a list of indices");
        }
        applyToRoot(rootAttributes, others);
        for (String name : names) {
            if (!FlatNames.isGroupMarker(name)) {
                history.define(name, number);
                if (!FlatNames.ownerOf(name).equals(FlatNames.DATA)) {
                    stepsWithInnerAttributes.set(number);
                }
            }
        }
        if (newSnapshot == null && number > 0 && stepsWithoutAttributes.get(number - 1)) {
            throw new DamagedDataException("it continues a step whose index is lost");
        }
        stepsWithoutAttributes.clear(number);
        snapshot = newSnapshot != null ? newSnapshot.asLongs() : snapshot;
        for (long index : snapshot) {
            iterations.add(index, number, newSnapshot != null);
        }
        boolean holdsIteration = !names.isEmpty();
        for (String name : step.variableNames()) {
            if (FlatNames.inStep(name)) {
                holdsIteration = true;
            } else {
                rootVariables.put(name, number);
            }
        }
        if (snapshot.length == 0 && holdsIteration && !others.containsKey(FlatNames.PLACEHOLDER)) {
            iterations.add(number, number, true);
        }
    }

    private void scanGroups(int number, Step step) {
        GroupScan scan = new GroupScan(number);
        try {
            applyToRoot(rootAttributes, step.attributes(scan));
            stepsWithoutAttributes.clear(number);
        } finally {
            // Even if the attributes are damaged, the variables may tell which iterations that concerns.
            for (String name : step.variableNames()) {
                if (scan.test(name)) {
                    rootVariables.put(name, number);
                }
            }
        }
    }

    /** Notes the iteration of each name, and accepts the names that have none. */
    private final class GroupScan implements Predicate<String> {
        private final int step;
        private @Nullable String lastPrefix;
        private long lastIndex;

        GroupScan(int step) {
            this.step = step;
        }

        @Override
        public boolean test(String name) {
            int start = FlatNames.subjectStart(name);
            if (lastPrefix == null || !name.startsWith(lastPrefix, start)) {
                OptionalLong index = FlatNames.iterationOf(name);
                if (index.isEmpty()) {
                    return true;
                }
                lastIndex = index.getAsLong();
                lastPrefix = FlatNames.iterationPrefix(name);
                iterations.add(lastIndex, step, false);
            }
            // A writer defines this attribute once for each iteration, so a second time means a second copy.
            if (start == 0 && name.endsWith("/dt") && name.indexOf('/', "/data/".length()) == name.length() - 3) {
                iterations.add(lastIndex, step, true);
            }
            return false;
        }
    }

    static void applyToRoot(Map<String, Attribute> root, Map<String, Optional<Attribute>> definitions) {
        for (Map.Entry<String, Optional<Attribute>> definition :
                StepContent.unwrapPlaceholder(definitions).entrySet()) {
            if (definition.getValue().isPresent() && !definition.getKey().equals(FlatNames.SNAPSHOT)) {
                root.put(definition.getKey(), definition.getValue().get());
            }
        }
    }

    private void requireKnownVersion() {
        Attribute version = rootAttributes.get(FlatNames.VERSION);
        if (version != null
                && version.type() == DataType.UINT8
                && version.count() == 1
                && version.asLong() > FlatNames.CURRENT_VERSION) {
            throw new UnsupportedFeatureException(FlatNames.VERSION + " is " + version.asLong()
                    + ", but this release reads up to " + FlatNames.CURRENT_VERSION + "; use a newer openpmd4j");
        }
    }

    private void requireKnownSchema() {
        Attribute schema = rootAttributes.get(FlatNames.SCHEMA);
        if (schema != null
                && schema.type().isInteger()
                && schema.count() == 1
                && schema.asLong() == SCHEMA_OF_VARIABLES) {
            throw oldSchema();
        }
    }

    private static UnsupportedFeatureException oldSchema() {
        return new UnsupportedFeatureException("the file has the ADIOS2 schema 20210209 of openPMD-api 0.14 and 0.15, "
                + "which stores attributes as variables; rewrite it with the openpmd-pipe of that release");
    }

    private static boolean isText(@Nullable Attribute value, String text) {
        return value != null
                && value.type() == DataType.STRING
                && value.count() == 1
                && value.asString().equals(text);
    }
}
