package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.schema.LenientAttributes;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Anything in a series that has attributes. A node is a light view that holds no data: two views of one kind at one path
 * of an open series are equal, and what they show is parsed on first touch. Once touched, a view stays with that copy of
 * its iteration: if a restart writes the iteration again, it gives the old values or an error, never the new ones.
 */
public abstract sealed class Node permits Group, Dataset, Iteration, BaseRecord, ParticleSpecies {
    private static final int HEAP_PER_THREAD = 48 << 20;

    final ScopeHandle tree;
    final String path;

    Node(ScopeHandle tree, String path) {
        this.tree = tree;
        this.path = path;
    }

    /** Returns the last name of the path. */
    public String name() {
        return NodePaths.name(path);
    }

    /** Returns the path below the iteration, such as {@code meshes/E/x}, or below the root for a node reached from there. */
    public final String path() {
        return path;
    }

    /**
     * Returns how many threads, the calling one included, may share work on this node: the series' option {@code threads},
     * and at most one for each 48 MiB of heap.
     */
    public final int threads() {
        long fitting = Math.max(1, MemoryBudget.heapShare(HEAP_PER_THREAD));
        return (int) Math.min(fitting, tree.series.options.threads());
    }

    /** Returns the attributes exactly as they are stored, with no defaults. */
    public final Map<String, Attribute> attributes() {
        return tree.query(path, view -> Collections.unmodifiableMap(new LinkedHashMap<>(view.attributes(path))));
    }

    /** Returns an attribute that must exist. */
    public final Attribute attribute(String name) {
        return findAttribute(name)
                .orElseThrow(
                        () -> tree.miss(path, "attribute", name, attributes().keySet()));
    }

    /** Returns an attribute, if it exists. */
    public final Optional<Attribute> findAttribute(String name) {
        return tree.query(
                path, view -> Optional.ofNullable(view.attributes(path).get(name)));
    }

    /**
     * Sets an attribute, with the value's exact type and shape. One that the standard defines gets the standard's type instead, if
     * that changes no value, unless the series is a plain tree.
     */
    public final void setAttribute(String name, Attribute value) {
        synchronized (tree.series.handler) {
            Conformance conformance = tree.series.conformance;
            if (conformance == null) {
                set(name, value);
            } else {
                conformance.setAttribute(tree, path, name, value);
            }
        }
    }

    /** Sets a string attribute. */
    public final void setAttribute(String name, String value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Sets a float64 attribute. */
    public final void setAttribute(String name, double value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Sets a bool attribute. */
    public final void setAttribute(String name, boolean value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Sets an int64 attribute, also for an {@code int}; {@link Attribute#of(int)} makes an int32. */
    public final void setAttribute(String name, long value) {
        setAttribute(name, Attribute.of(value));
    }

    /**
     * Removes an attribute, which must exist, from a node of an open iteration. On a node of {@link Series#root} it is a
     * {@linkplain Series#editRoot root edit} of its own.
     */
    public final void removeAttribute(String name) {
        tree.changes().removeAttribute(path, name);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Node that
                && getClass() == that.getClass()
                && tree.series == that.tree.series
                && tree.scope.equals(that.tree.scope)
                && path.equals(that.path);
    }

    @Override
    public final int hashCode() {
        return 31 * Long.hashCode(tree.scope.index()) + path.hashCode();
    }

    /** Returns the series, the iteration and the path, as messages give them. */
    @Override
    public final String toString() {
        return tree.place(path);
    }

    final double number(String name, double fallback) {
        return tree.query(path, view -> new LenientAttributes(view, path).number(name, fallback));
    }

    /** Sets an attribute that is known to suit the standard. */
    final void set(String name, Attribute value) {
        tree.changes().setAttribute(path, name, value);
    }

    final void set(String name, double value) {
        set(name, Attribute.of(value));
    }

    final void set(String name, String value) {
        set(name, Attribute.of(value));
    }

    /** A list that prints its nodes' names, as jshell shows it. Their full places have commas of their own. */
    static final class Listing<N extends Node> extends ArrayList<N> {
        private static final long serialVersionUID = 1;

        @Override
        public String toString() {
            return stream()
                    .map(node -> node.name().isEmpty() ? "scalar" : node.name())
                    .toList()
                    .toString();
        }
    }
}
