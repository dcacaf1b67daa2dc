package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.NameTable;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Arranges the flat names of the root, or of one iteration, as groups and datasets, and applies the markers. The tree
 * holds no step, so iterations with the same names and attributes can share it.
 */
public final class TreeBuilder {
    private static final int MAX_DEPTH = 256;

    private final Catalog catalog;
    private final int skippedLevels;
    private final Node top = new Node();
    private final Map<String, Node> byFullPath = new HashMap<>();
    private final Map<String, String> attributeNames = new HashMap<>();

    /** A group, or the makings of a dataset. */
    static final class Node {
        final Map<String, Attribute> attributes = new NameTable<>();
        final Map<String, Node> children = new LinkedHashMap<>();
        String variable = "";

        /** The positions, among the steps of the {@link StepTree}, of those that have the variable. */
        List<Integer> sources = List.of();

        Set<String> marks = Set.of();

        private Node obtainChild(String name) {
            Node child = children.get(name);
            if (child == null) {
                child = new Node();
                children.put(name, child);
            }
            return child;
        }
    }

    /** @param skippedLevels how many names of each full path lead to the top of this tree */
    TreeBuilder(Catalog catalog, int skippedLevels) {
        this.catalog = catalog;
        this.skippedLevels = skippedLevels;
    }

    Node top() {
        return top;
    }

    long footprint() {
        return 600L * byFullPath.size();
    }

    /** Adds a variable; each further step that has it continues it. */
    void addVariable(String name, int source) {
        Node node = obtain(name);
        if (node.equals(top)) {
            throw new DamagedDataException(name + " is an array, but must be a group");
        }
        if (!node.sources.isEmpty() && !node.variable.equals(name)) {
            catalog.report("the array " + name + " is left out: " + node.variable + " spells the same path");
            return;
        }
        node.variable = name;
        node.sources = node.sources.isEmpty() ? new ArrayList<>(1) : node.sources;
        node.sources.add(source);
    }

    /** Adds attributes and markers. */
    void addAll(Map<String, Attribute> definitions) {
        String ownerName = "";
        Node owner = top;
        for (Map.Entry<String, Attribute> definition : definitions.entrySet()) {
            String name = definition.getKey();
            int subject = FlatNames.subjectStart(name);
            if (subject == 0) {
                Attribute value = typed(name, definition.getValue(), definitions);
                // The attributes of a node mostly follow each other.
                if (name.lastIndexOf('/') != ownerName.length() || !name.startsWith(ownerName)) {
                    ownerName = FlatNames.ownerOf(name);
                    owner = obtain(ownerName);
                }
                Attribute first = owner.attributes.putIfAbsent(
                        attributeNames.computeIfAbsent(NodePaths.name(name), Function.identity()), value);
                if (first != null && !first.equals(value)) {
                    catalog.report("the attribute " + name + " is left out: another name spells the same path");
                }
            } else if (FlatNames.isGroupMarker(name)) {
                obtain(name.substring(subject));
            } else if (name.startsWith(FlatNames.DATASET)) {
                Node node = obtain(FlatNames.ownerOf(name));
                node.marks = new HashSet<>(node.marks);
                node.marks.add(NodePaths.name(name));
            }
        }
    }

    /** Returns the group at a full path, adding it if need be. */
    Node obtain(String fullPath) {
        Node node = byFullPath.get(fullPath);
        if (node == null) {
            node = top;
            int level = 0;
            for (int start = 0, end; start < fullPath.length(); start = end + 1) {
                end = fullPath.indexOf('/', start);
                end = end < 0 ? fullPath.length() : end;
                if (end > start && ++level > skippedLevels) {
                    if (level - skippedLevels > MAX_DEPTH) {
                        throw new UnsupportedFeatureException(
                                "groups are nested deeper than the limit of " + MAX_DEPTH);
                    }
                    node = node.obtainChild(fullPath.substring(start, end));
                }
            }
            byFullPath.put(fullPath, node);
        }
        return node;
    }

    private static Attribute typed(String name, Attribute value, Map<String, Attribute> definitions) {
        Attribute wide =
                value.type() == DataType.FLOAT32 && value.count() == 1 ? definitions.get(FlatNames.WIDE + name) : null;
        // Another writer may have set the attribute since.
        if (wide != null
                && wide.type() == DataType.FLOAT64
                && wide.count() == 1
                && (double) (float) wide.asDouble() == value.asDouble()) {
            return wide;
        }
        Attribute marker = value.type() == DataType.UINT8 ? definitions.get(FlatNames.BOOLEAN + name) : null;
        if (marker == null || marker.type() != DataType.UINT8 || marker.count() != 1 || marker.asLong() != 1) {
            return value;
        }
        return Attribute.ofBytes(DataType.BOOL, value.bytes()).withShape(value.shape());
    }
}
