package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.bp5.AttributeChanges;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the root and the iterations in the steps of a file. Thread-safe: metadata is parsed under this object's lock,
 * and data is read outside it.
 *
 * <p>In variable encoding an iteration is the attribute state at its step, with that step's variables and groups. In
 * the others it is all that lies below {@code /data/<index>}. Either way it may go on in later steps, and if it is
 * written again, the last copy holds.
 */
public final class Catalog implements AutoCloseable {
    private static final long SCHEMA_OF_VARIABLES = 20210209;

    private final FormatContext context;
    private final Path path;
    private final Steps steps;
    private final Subfiles subfiles;
    private final IterationTable iterations = new IterationTable();
    private final AttributeHistory history = new AttributeHistory();
    private final Map<String, Attribute> rootAttributes = new LinkedHashMap<>();
    private final Map<String, Integer> rootVariables = new LinkedHashMap<>();
    private final LruCache<Integer, StepsByIteration> recentSteps = new LruCache<>(256 << 10);
    private final BitSet damagedSteps = new BitSet();
    private final BitSet stepsWithoutAttributes = new BitSet();
    /** The steps that define an attribute below their iteration's own group. */
    private final BitSet stepsWithInnerAttributes = new BitSet();

    private final LruCache<Outline, TreeBuilder> recentTrees = new LruCache<>(0);

    private long[] snapshot = {};
    private boolean stepwise;
    private int scanned;

    /** The catalog of the index that has superseded this one, and the iterations that are the same in both. */
    private @Nullable Catalog successor;

    private final Set<Long> confirmed = new HashSet<>();

    /** Takes over the steps. */
    Catalog(FormatContext context, Path path, Steps steps) {
        this.context = context;
        this.path = path;
        this.steps = steps;
        subfiles = new Subfiles(context.storage(), steps);
    }

    /** Takes in the steps that are new. Returns false if the file has changed otherwise, and must be reopened. */
    synchronized boolean refresh() {
        if (!steps.refresh() && scanned > 0) {
            return false;
        }
        int known = scanned;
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
                report(damage.getMessage());
            }
        }
        requireKnownVersion();
        if (firstDamage != null && damagedSteps.get(0) && iterations.isEmpty()) {
            throw firstDamage;
        }
        reportTruncatedData(known);
        return true;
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
        Map<String, Optional<Attribute>> others = step.attributes(name -> !(FlatNames.inStep(name) && names.add(name)));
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
        private String lastPrefix = "\0";
        private long lastIndex;

        GroupScan(int step) {
            this.step = step;
        }

        @Override
        public boolean test(String name) {
            int start = FlatNames.subjectStart(name);
            if (!name.startsWith(lastPrefix, start)) {
                OptionalLong index = FlatNames.iterationOf(name);
                if (index.isEmpty()) {
                    return true;
                }
                lastIndex = index.getAsLong();
                lastPrefix = "/data/" + Long.toUnsignedString(lastIndex) + "/";
                iterations.add(lastIndex, step, false);
            }
            // A writer defines this attribute once for each iteration, so a second time means a second copy.
            if (start == 0 && name.endsWith("/dt") && name.indexOf('/', "/data/".length()) == name.length() - 3) {
                iterations.add(lastIndex, step, true);
            }
            return false;
        }
    }

    private static void applyToRoot(Map<String, Attribute> root, Map<String, Optional<Attribute>> definitions) {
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
                && value.asStrings().equals(List.of(text));
    }

    /** Data is written in the order of the steps, so the search ends at the last step whose data is whole. */
    private void reportTruncatedData(int from) {
        for (int number = scanned - 1; number >= from; number--) {
            try {
                List<StoredBlock> blocks = damagedSteps.get(number) ? List.of() : blocksOf(steps.step(number));
                subfiles.requireWhole(blocks);
                if (!blocks.isEmpty()) {
                    return;
                }
            } catch (DamagedDataException e) {
                long[] held = iterations.iterationsAt(number);
                String iteration = held.length == 1 ? " (iteration " + Long.toUnsignedString(held[0]) + ")" : "";
                report("step " + number + iteration + ": " + e.reason());
            }
        }
    }

    /** Returns the blocks of all global arrays. */
    public static List<StoredBlock> blocksOf(Step step) {
        List<StoredBlock> blocks = new ArrayList<>();
        for (String name : step.variableNames()) {
            blocks.addAll(blocksOf(step, name));
        }
        return blocks;
    }

    private static List<StoredBlock> blocksOf(Step step, String name) {
        try {
            return step.variable(name).blocks();
        } catch (UnsupportedFeatureException refusedWhenTouched) {
            return List.of();
        }
    }

    public synchronized StoredGroup root() {
        Map<String, Attribute> attributes = new LinkedHashMap<>(rootAttributes);
        Map<String, Step> variables = new LinkedHashMap<>();
        Map<Integer, Step> loaded = new HashMap<>();
        for (Map.Entry<String, Integer> variable : rootVariables.entrySet()) {
            variables.put(variable.getKey(), loaded.computeIfAbsent(variable.getValue(), steps::step));
        }
        try {
            Step pending = steps.pendingRoot().orElse(null);
            if (pending != null) {
                applyToRoot(attributes, pending.attributes(name -> true));
                for (String name : pending.variableNames()) {
                    variables.put(name, pending);
                }
            }
        } catch (DamagedDataException e) {
            report("the latest changes to the root are lost: " + PendingRoot.FILE + ": " + e.reason());
        }
        TreeBuilder tree = new TreeBuilder(this, 0);
        tree.addAll(attributes);
        int source = 0;
        for (String name : variables.keySet()) {
            tree.addVariable(name, source++);
        }
        StepTree shown = new StepTree(this, tree, List.copyOf(variables.values()));
        StoredGroup data = new JoinedGroup(
                shown.group(tree.obtain(FlatNames.DATA)), iterations.names(), this::iteration, this::whyFixed);
        return new JoinedGroup(
                shown.group(tree.top()), List.of(), name -> name.equals(NodePaths.DATA) ? data : null, name -> null);
    }

    private @Nullable String whyFixed(String iteration) {
        OptionalLong index = NodePaths.parseIndex(iteration);
        return index.isPresent() && sharesItsStep(index.getAsLong())
                ? "its step stands for several iterations, which would all change; convert the series first"
                : null;
    }

    public synchronized @Nullable StoredGroup iteration(String name) {
        OptionalLong index = NodePaths.parseIndex(name);
        List<Integer> numbers = index.isPresent() ? iterations.stepsOf(index.getAsLong()) : List.of();
        if (numbers.isEmpty() || !Long.toUnsignedString(index.getAsLong()).equals(name)) {
            return null;
        }
        return stepwise ? fromSteps(index.getAsLong(), numbers) : fromGroups(index.getAsLong(), numbers);
    }

    private StoredGroup fromGroups(long index, List<Integer> numbers) {
        TreeBuilder tree = new TreeBuilder(this, 2);
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Step> sources = new ArrayList<>(1);
        Attribute identity = null;
        for (int number : numbers) {
            StepsByIteration parts = recentSteps.get(number);
            if (parts == null) {
                parts = new StepsByIteration(steps.step(number));
                recentSteps.put(number, parts, parts.footprint());
            }
            attributes.putAll(parts.attributesOf(index));
            identity = parts.identity();
            for (String name : parts.variablesOf(index)) {
                tree.addVariable(name, sources.size());
                if (parts.isOurs() && numbers.size() == 1) {
                    tree.obtain(name).marks = Set.of(FlatNames.CHECKSUM);
                }
            }
            sources.add(parts.step().variablesOnly());
        }
        tree.addAll(attributes);
        return new StepTree(this, tree, sources).asIteration(index, identity, tree.top().attributes);
    }

    /**
     * What decides an iteration's tree below its own attributes, in variable encoding. Most runs repeat it.
     *
     * @param arrays those of each of its steps
     * @param lastChange the latest step that defines an attribute of that tree
     */
    private record Outline(List<String> groups, List<List<String>> arrays, boolean ours, int lastChange) {
        // The generated methods would cost a fresh JVM more than they save.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Outline that
                    && lastChange == that.lastChange
                    && ours == that.ours
                    && groups.equals(that.groups)
                    && arrays.equals(that.arrays);
        }

        @Override
        public int hashCode() {
            return lastChange;
        }
    }

    private StoredGroup fromSteps(long index, List<Integer> numbers) {
        List<Step> sources = new ArrayList<>(1);
        List<String> groups = new ArrayList<>();
        List<List<String>> arrays = new ArrayList<>(1);
        Attribute checksum = null;
        Attribute identity = null;
        for (int number : numbers) {
            Step step = steps.step(number);
            Map<String, Optional<Attribute>> own = step.attributes(name -> {
                if (FlatNames.isGroupMarker(name)) {
                    groups.add(name);
                }
                return name.equals(FlatNames.CHECKSUM)
                        || name.equals(FlatNames.IDENTITY)
                        || name.equals(FlatNames.EDITED);
            });
            identity = own.getOrDefault(FlatNames.IDENTITY, own.getOrDefault(FlatNames.EDITED, Optional.empty()))
                    .orElse(null);
            checksum = own.getOrDefault(FlatNames.CHECKSUM, Optional.empty()).orElse(null);
            sources.add(step);
            arrays.add(List.copyOf(step.variableNames()));
        }
        int last = numbers.get(numbers.size() - 1);
        IntFunction<Step> loaded = number -> number == last ? sources.get(sources.size() - 1) : steps.step(number);
        Outline outline = new Outline(groups, arrays, checksum != null, stepsWithInnerAttributes.previousSetBit(last));
        TreeBuilder tree = stepsWithoutAttributes.previousSetBit(last) < 0 ? recentTrees.get(outline) : null;
        if (tree == null) {
            tree = treeOf(outline, last, loaded, checksum);
            recentTrees.put(outline, tree, tree.footprint());
        }
        TreeBuilder top = new TreeBuilder(this, 1);
        top.addAll(history.at(last, FlatNames.DATA, loaded));
        sources.replaceAll(Step::variablesOnly);
        return new StepTree(this, tree, sources).asIteration(index, identity, top.top().attributes);
    }

    private TreeBuilder treeOf(Outline outline, int step, IntFunction<Step> loaded, @Nullable Attribute checksum) {
        TreeBuilder tree = new TreeBuilder(this, 1);
        Set<String> arrays = new LinkedHashSet<>();
        for (int source = 0; source < outline.arrays.size(); source++) {
            for (String name : outline.arrays.get(source)) {
                if (FlatNames.inStep(name)) {
                    tree.addVariable(name, source);
                    arrays.add(name);
                    if (checksum != null && outline.arrays.size() == 1) {
                        tree.obtain(name).marks = Set.of(FlatNames.CHECKSUM);
                    }
                }
            }
        }
        Set<String> groups = new LinkedHashSet<>();
        for (String marker : outline.groups) {
            if (FlatNames.inStep(marker) || marker.endsWith(FlatNames.DATA)) {
                groups.add(marker.substring(FlatNames.subjectStart(marker)));
            }
        }
        Set<String> owners = new LinkedHashSet<>(groups.isEmpty() ? history.owners() : groups);
        owners.add(FlatNames.DATA);
        owners.addAll(arrays);
        for (String group : groups) {
            tree.obtain(group);
        }
        int lost = stepsWithoutAttributes.previousSetBit(step);
        long sum = 0;
        for (String owner : owners) {
            Map<String, Attribute> attributes = history.at(step, owner, loaded);
            sum += lost >= 0 ? AttributeChanges.checksum(attributes) : 0;
            // These are left from a step in which the component was constant.
            if (checksum == null
                    && arrays.contains(owner)
                    && attributes.containsKey(owner + "/value")
                    && attributes.remove(owner + "/shape") != null) {
                attributes.remove(owner + "/value");
            }
            tree.addAll(attributes);
        }
        if (lost >= 0 && !Attribute.of(DataType.UINT64, sum).equals(checksum)) {
            throw new DamagedDataException("its attributes build on those of step " + lost + ", which is damaged");
        }
        return tree;
    }

    synchronized StoredDataset dataset(
            String name, List<Step> sources, Map<String, Attribute> attributes, Set<String> marks) {
        Variable variable = sources.get(0).variable(name);
        for (Step later : sources.subList(1, sources.size())) {
            variable = variable.continuedBy(later.variable(name));
        }
        return new BpDataset(context, subfiles, variable, attributes, marks);
    }

    /** Returns the iteration that the steps have before another, if attributes pass from step to step. */
    synchronized OptionalLong before(long index) {
        for (int step = stepwise ? iterations.stepsOf(index).get(0) - 1 : -1; step >= 0; step--) {
            for (long earlier : iterations.iterationsAt(step)) {
                if (iterations.stepsOf(earlier).contains(step)) {
                    return OptionalLong.of(earlier);
                }
            }
        }
        return OptionalLong.empty();
    }

    /** Returns whether an iteration has the very variables of another, as one step can say in variable encoding. */
    private synchronized boolean sharesItsStep(long index) {
        return stepwise
                && iterations.stepsOf(index).stream().anyMatch(step -> iterations.iterationsAt(step).length > 1);
    }

    /** Throws if the index that has superseded this one lacks an iteration, or has another copy of it. */
    synchronized void requireUnchanged(long index, long identity) {

        if (successor == null || successor.steps.isSuperseded()) {
            Catalog outdated = successor;
            successor = BpReader.catalogOf(context, path, BpReader.stepsOf(context, path));
            if (outdated != null) {
                outdated.close();
            }
            confirmed.clear();
        }
        if (!confirmed.contains(index)) {
            StoredGroup now = successor.iteration(Long.toUnsignedString(index));
            if (now == null || now.identity(0) != identity) {
                throw Identities.rewritten();
            }
            confirmed.add(index);
        }
    }

    void report(String message) {
        context.problems().accept(Problem.error(path.toString(), message));
    }

    Steps steps() {
        return steps;
    }

    synchronized boolean isOurs() {
        return rootAttributes.containsKey(FlatNames.VERSION);
    }

    synchronized boolean hasSteps() {
        return scanned > 0;
    }

    synchronized boolean writerActive() {
        return steps.writerActive();
    }

    /** Whether the file is in variable encoding. */
    public boolean stepwise() {
        return stepwise;
    }

    public IterationTable iterations() {
        return iterations;
    }

    /** The root's attributes and markers under their flat names, without pending changes. */
    public Map<String, Attribute> rootAttributes() {
        return rootAttributes;
    }

    /** Returns the first step whose metadata is invalid, or -1. */
    public int firstDamagedStep() {
        return damagedSteps.nextSetBit(0);
    }

    @Override
    public synchronized void close() {
        recentSteps.clear();
        recentTrees.clear();
        Catalog later = successor;
        try (steps;
                later) {
            subfiles.close();
        }
    }
}
