package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.schema.LenientAttributes;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Anything in a series that has attributes. A node is a light view that holds no data: two views of one path are
 * interchangeable, and what they show is parsed on first touch.
 */
public abstract sealed class Node permits Group, Dataset, Iteration, BaseRecord, ParticleSpecies {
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

    /** Sets an attribute, with the value's exact type and shape. */
    public final void setAttribute(String name, Attribute value) {
        tree.setAttribute(path, name, value);
    }

    /** Sets a string attribute. */
    public final void setAttribute(String name, String value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Sets a float64 attribute. */
    public final void setAttribute(String name, double value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Sets an int64 attribute. */
    public final void setAttribute(String name, long value) {
        setAttribute(name, Attribute.of(value));
    }

    /** Returns the series, the iteration and the path, as messages give them. */
    @Override
    public final String toString() {
        return tree.place(path);
    }

    final double number(String name, double fallback) {
        return tree.query(path, view -> new LenientAttributes(view, path).number(name, fallback));
    }
}
