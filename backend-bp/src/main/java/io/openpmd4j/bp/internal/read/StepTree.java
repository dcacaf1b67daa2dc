package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.bp.internal.model.StringAttributes;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A tree of names, shown as the groups and datasets of particular steps. */
final class StepTree {
    private final Catalog catalog;
    private final TreeBuilder names;
    private final List<Step> steps;
    private long index;
    private @Nullable Attribute identity;

    StepTree(Catalog catalog, TreeBuilder names, List<Step> steps) {
        this.catalog = catalog;
        this.names = names;
        this.steps = steps;
    }

    /** Returns the top as an iteration. */
    StoredGroup asIteration(long index, @Nullable Attribute storedIdentity, Map<String, Attribute> attributes) {
        StoredGroup top = new Group(names.top(), attributes);
        identity = storedIdentity;
        this.index = index;
        return top;
    }

    StoredGroup group(TreeBuilder.Node node) {
        return new Group(node, node.attributes);
    }

    final class Group implements StoredGroup {
        private final TreeBuilder.Node node;
        private final Map<String, Attribute> attributes;

        Group(TreeBuilder.Node node, Map<String, Attribute> attributes) {
            this.node = node;
            this.attributes = attributes;
        }

        long index() {
            return index;
        }

        /** Returns a tree of the same names for the one step of another catalog. */
        StepTree treeIn(Catalog other) {
            return new StepTree(other, names, List.of(other.steps().step(0)));
        }

        @Override
        public Map<String, Attribute> attributes() {
            return Collections.unmodifiableMap(attributes);
        }

        @Override
        public long identity(long container) {
            return identity != null && identity.type() == DataType.UINT64 && identity.count() == 1
                    ? identity.asLong()
                    : container;
        }

        @Override
        public OptionalLong inheritsFrom() {
            return catalog.before(index);
        }

        @Override
        public long footprint() {
            return node.equals(names.top()) ? names.footprint() : 0;
        }

        @Override
        public List<String> childNames() {
            return new ArrayList<>(node.children.keySet());
        }

        @Override
        public @Nullable StoredNode child(String name) {
            TreeBuilder.Node child = node.children.get(name);
            if (child == null) {
                return null;
            }
            if (child.sources.isEmpty()) {
                return child.attributes.containsKey(StringAttributes.STRINGS) && child.children.isEmpty()
                        ? StringAttributes.decode(child.attributes)
                        : group(child);
            }
            if (!child.children.isEmpty()) {
                catalog.report(child.variable + " is an array, so the names below it are left out");
            }
            List<Step> sources = new ArrayList<>(child.sources.size());
            for (int source : child.sources) {
                sources.add(steps.get(source));
            }
            return catalog.dataset(child.variable, sources, Collections.unmodifiableMap(child.attributes), child.marks);
        }
    }
}
