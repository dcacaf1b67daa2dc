package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.bp5.AttributeChanges;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.tree.NodePaths;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.jspecify.annotations.Nullable;

/**
 * Shows the root and the iterations that the steps of a file hold. Thread-safe: metadata is parsed under this object's lock,
 * and data is read outside it.
 *
 * <p>In variable encoding an iteration is the attribute state at its step, with that step's variables and groups. In
 * the others it is all that lies below {@code /data/<index>}. Either way it may go on in later steps, and if it is
 * written again, the last copy holds.
 */
public final class Catalog implements AutoCloseable {
    private final FormatContext context;
    private final Path path;
    private final Steps steps;
    private final Subfiles subfiles;
    private final StepScanner scanner;
    private final LruCache<Integer, StepsByIteration> recentSteps = new LruCache<>(256 << 10);
    private final LruCache<Outline, TreeBuilder> recentTrees = new LruCache<>(0);

    /** The catalog of the index that has superseded this one, and the iterations that are the same in both. */
    private @Nullable Catalog successor;

    private final Set<Long> confirmed = new HashSet<>();

    /** Takes over the steps. */
    Catalog(FormatContext context, Path path, Steps steps) {
        this.context = context;
        this.path = path;
        this.steps = steps;
        scanner = new StepScanner(steps);
        subfiles = new Subfiles(context.storage(), steps);
    }

    /** Takes in the steps that are new. Returns false if the file has changed otherwise, and must be reopened. */
    synchronized boolean refresh() {
        if (!steps.refresh() && scanner.count() > 0) {
            return false;
        }
        int known = scanner.count();
        scanner.scanNewSteps(this::report);
        reportTruncatedData(known);
        return true;
    }

    /** Data is written in the order of the steps, so the search ends at the last step whose data is whole. */
    private void reportTruncatedData(int from) {
        for (int number = scanner.count() - 1; number >= from; number--) {
            try {
                List<StoredBlock> blocks = scanner.damagedSteps.get(number) ? List.of() : blocksOf(steps.step(number));
                subfiles.requireWhole(blocks);
                if (!blocks.isEmpty()) {
                    return;
                }
            } catch (DamagedDataException e) {
                long[] held = scanner.iterations.iterationsAt(number);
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
        Map<String, Attribute> attributes = new LinkedHashMap<>(scanner.rootAttributes);
        Map<String, Step> variables = new LinkedHashMap<>();
        Map<Integer, Step> loaded = new HashMap<>();
        for (Map.Entry<String, Integer> variable : scanner.rootVariables.entrySet()) {
            variables.put(variable.getKey(), loaded.computeIfAbsent(variable.getValue(), steps::step));
        }
        try {
            Step pending = steps.pendingRoot().orElse(null);
            if (pending != null) {
                StepScanner.applyToRoot(attributes, pending.attributes(name -> true));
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
                shown.group(tree.obtain(FlatNames.DATA)), scanner.iterations.names(), this::iteration, this::whyFixed);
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
        List<Integer> numbers = index.isPresent() ? scanner.iterations.stepsOf(index.getAsLong()) : List.of();
        if (numbers.isEmpty() || !Long.toUnsignedString(index.getAsLong()).equals(name)) {
            return null;
        }
        return scanner.stepwise() ? fromSteps(index.getAsLong(), numbers) : fromGroups(index.getAsLong(), numbers);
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
            if (numbers.size() == 1) {
                attributes = parts.attributesOf(index);
            } else {
                attributes.putAll(parts.attributesOf(index));
            }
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
        Outline outline =
                new Outline(groups, arrays, checksum != null, scanner.stepsWithInnerAttributes.previousSetBit(last));
        TreeBuilder tree = scanner.stepsWithoutAttributes.previousSetBit(last) < 0 ? recentTrees.get(outline) : null;
        if (tree == null) {
            tree = treeOf(outline, last, loaded, checksum);
            recentTrees.put(outline, tree, tree.footprint());
        }
        TreeBuilder top = new TreeBuilder(this, 1);
        top.addAll(scanner.history.at(last, FlatNames.DATA, loaded));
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
        Set<String> owners = new LinkedHashSet<>(groups.isEmpty() ? scanner.history.owners() : groups);
        owners.add(FlatNames.DATA);
        owners.addAll(arrays);
        for (String group : groups) {
            tree.obtain(group);
        }
        int lost = scanner.stepsWithoutAttributes.previousSetBit(step);
        long sum = 0;
        for (String owner : owners) {
            Map<String, Attribute> attributes = scanner.history.at(step, owner, loaded);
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
        for (int step = scanner.stepwise() ? scanner.iterations.stepsOf(index).get(0) - 1 : -1; step >= 0; step--) {
            for (long earlier : scanner.iterations.iterationsAt(step)) {
                if (scanner.iterations.stepsOf(earlier).contains(step)) {
                    return OptionalLong.of(earlier);
                }
            }
        }
        return OptionalLong.empty();
    }

    /** Returns whether an iteration has the very variables of another, as one step can say in variable encoding. */
    private synchronized boolean sharesItsStep(long index) {
        return scanner.stepwise()
                && scanner.iterations.stepsOf(index).stream()
                        .anyMatch(step -> scanner.iterations.iterationsAt(step).length > 1);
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
        return scanner.rootAttributes.containsKey(FlatNames.VERSION);
    }

    synchronized long sampleAsRead(long end) {
        return steps.sampleAsRead(end);
    }

    synchronized boolean hasSteps() {
        return scanner.count() > 0;
    }

    synchronized boolean writerActive() {
        return steps.writerActive();
    }

    /** Whether the file is in variable encoding. */
    public boolean stepwise() {
        return scanner.stepwise();
    }

    public IterationTable iterations() {
        return scanner.iterations;
    }

    /** The root's attributes and markers under their flat names, without pending changes. */
    public Map<String, Attribute> rootAttributes() {
        return scanner.rootAttributes;
    }

    /** Returns the first step whose metadata is invalid, or -1. */
    public int firstDamagedStep() {
        return scanner.damagedSteps.nextSetBit(0);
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
