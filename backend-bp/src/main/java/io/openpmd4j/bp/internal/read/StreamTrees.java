package io.openpmd4j.bp.internal.read;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.tree.NodePaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Shows each step of a stream as a container of its own. In variable encoding a step often has the names of the one before, and
 * its attributes too, but for those of the iteration itself. It then shares the trees of that one. Not thread-safe.
 */
public final class StreamTrees {
    private Map<String, Attribute> lastAttributes = Map.of();
    private List<String> lastVariables = List.of();
    private @Nullable Shared shared;

    /** A step's tree, and the catalog to close after its use. */
    public record Shown(Catalog catalog, StoredGroup root) {}

    /** @param ownNames the flat names of the iteration's own attributes and their markers */
    private record Shared(
            StoredGroup root, Map<String, Attribute> dataAttributes, StepTree.Group iteration, List<String> ownNames) {}

    /** The group {@code /data}. */
    private record Data(Map<String, Attribute> attributes, String name, StoredGroup iteration) implements StoredGroup {
        @Override
        public List<String> childNames() {
            return List.of(name);
        }

        @Override
        public @Nullable StoredNode child(String wanted) {
            return wanted.equals(name) ? iteration : null;
        }
    }

    /**
     * Returns the trees of a step.
     *
     * @param steps has just the step, and is taken over
     * @param attributes all of the step's, which must not change any more
     */
    public Shown show(FormatContext context, Path path, Steps steps, Map<String, Attribute> attributes) {
        List<String> variables = variablesOf(steps.step(0));
        Attribute snapshot = attributes.get(FlatNames.SNAPSHOT);
        boolean repeats = snapshot != null
                && snapshot.type().isInteger()
                && snapshot.count() == 1
                && variables != null
                && variables.equals(lastVariables)
                && repeatsLast(attributes);
        lastAttributes = attributes;
        lastVariables = variables == null ? List.of() : variables;
        Shared known = repeats ? shared : null;
        shared = known;
        if (known != null) {
            Catalog catalog = new Catalog(context, path, steps);
            return new Shown(
                    catalog, rootOf(known, catalog, requireNonNull(snapshot).asLongs()[0], attributes));
        }
        Catalog catalog = BpReader.catalogOf(context, path, steps);
        try {
            StoredGroup root = catalog.root();
            shared = repeats && catalog.stepwise() ? sharedOf(root, attributes) : null;
            return new Shown(catalog, root);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, catalog::close);
        }
    }

    /** Returns null if some are the root's, whose tree then holds its step, or if they are damaged. */
    private static @Nullable List<String> variablesOf(Step step) {
        try {
            List<String> names = new ArrayList<>(step.variableNames());
            for (String name : names) {
                if (!FlatNames.inStep(name)) {
                    return null;
                }
            }
            return names;
        } catch (DamagedDataException reportedByTheCatalog) {
            return null;
        }
    }

    private boolean repeatsLast(Map<String, Attribute> attributes) {
        if (attributes.size() != lastAttributes.size()) {
            return false;
        }
        Iterator<Map.Entry<String, Attribute>> earlier =
                lastAttributes.entrySet().iterator();
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            Map.Entry<String, Attribute> last = earlier.next();
            String name = attribute.getKey();
            if (!name.equals(last.getKey()) || !(attribute.getValue().equals(last.getValue()) || mayChange(name))) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayChange(String name) {
        return name.equals(FlatNames.SNAPSHOT)
                || name.equals(FlatNames.IDENTITY)
                || FlatNames.isGroupMarker(name)
                || isOwn(name);
    }

    private static boolean isOwn(String name) {
        return FlatNames.inStep(name)
                && !FlatNames.isGroupMarker(name)
                && FlatNames.ownerOf(name).equals(FlatNames.DATA);
    }

    private static @Nullable Shared sharedOf(StoredGroup root, Map<String, Attribute> attributes) {
        try {
            if (root.child(NodePaths.DATA) instanceof StoredGroup data
                    && data.childNames().size() == 1
                    && data.child(data.childNames().get(0)) instanceof StepTree.Group iteration) {
                List<String> ownNames =
                        attributes.keySet().stream().filter(StreamTrees::isOwn).toList();
                return new Shared(root, data.attributes(), iteration, ownNames);
            }
            return null;
        } catch (DamagedDataException | UnsupportedFeatureException thrownAgainWhenItIsTouched) {
            return null;
        }
    }

    private static StoredGroup rootOf(Shared shared, Catalog catalog, long index, Map<String, Attribute> attributes) {
        Map<String, Attribute> own = new LinkedHashMap<>();
        for (String name : shared.ownNames) {
            own.put(name, requireNonNull(attributes.get(name)));
        }
        TreeBuilder top = new TreeBuilder(catalog, 1);
        top.addAll(own);
        StoredGroup iteration = shared.iteration
                .treeIn(catalog)
                .asIteration(index, attributes.get(FlatNames.IDENTITY), top.top().attributes);
        StoredGroup data = new Data(shared.dataAttributes, Long.toUnsignedString(index), iteration);
        return new JoinedGroup(shared.root, List.of(), name -> name.equals(NodePaths.DATA) ? data : null, name -> null);
    }
}
