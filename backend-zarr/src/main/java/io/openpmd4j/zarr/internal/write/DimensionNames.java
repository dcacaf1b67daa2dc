package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names the axes of an array {@code <label>_<extent>}, such as {@code x_64}. xarray needs names, takes an array that is
 * called like an axis for its coordinates, and refuses one name with two extents anywhere along a branch of the tree.
 */
final class DimensionNames {
    /** The attributes that the names follow from. */
    static final Set<String> SOURCES = Set.of("axisLabels", "dataOrder", "geometry");

    private DimensionNames() {}

    static List<String> of(Draft draft, DraftNode array) {
        Box shape = array.spec().shape();
        List<String> labels = labelsOf(draft, array);
        if (labels == null && shape.rank() == 1 && array.path().startsWith("particles/")) {
            labels = List.of(array.path().contains("/particlePatches/") ? "patch" : "particle");
        }
        List<String> names = new ArrayList<>(shape.rank());
        for (int axis = 0; axis < shape.rank(); axis++) {
            String label = labels != null ? labels.get(axis) : "dim".concat(Integer.toString(axis));
            names.add(String.join("_", label, Long.toString(shape.extent(axis))));
        }
        return names;
    }

    /** Returns the labels that an array or its record gives its axes; null if neither does. */
    static @Nullable List<String> labelsOf(Draft draft, DraftNode array) {
        int rank = array.spec().shape().rank();
        List<String> labels = labels(array, rank);
        DraftNode record = draft.find(NodePaths.parent(array.path()));
        return labels == null && record != null ? labels(record, rank) : labels;
    }

    /** Returns a label for each stored axis; null unless the node's {@code axisLabels} give that. */
    private static @Nullable List<String> labels(DraftNode node, int rank) {
        List<String> labels = texts(node, "axisLabels");
        if (texts(node, "dataOrder").contains("F")) {
            Collections.reverse(labels);
        }
        if (labels.size() == rank - 1 && texts(node, "geometry").contains("thetaMode")) {
            labels.add(0, "mode");
        }
        for (String label : labels) {
            if (label.isEmpty() || label.contains("/") || Collections.frequency(labels, label) > 1) {
                return null;
            }
        }
        return labels.size() == rank ? labels : null;
    }

    private static List<String> texts(DraftNode node, String name) {
        Attribute value = node.attributes().get(name);
        boolean fits = value != null && value.type() == DataType.STRING && value.count() <= ArrayLayout.MAX_RANK;
        return fits ? new ArrayList<>(requireNonNull(value).asStrings()) : new ArrayList<>();
    }
}
