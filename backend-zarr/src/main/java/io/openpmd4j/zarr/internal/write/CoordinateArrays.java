package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Compression;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The SI coordinates of an iteration's meshes, as xarray wants them: beside each array, one array for each of its axes, with
 * that axis' name. xarray needs a name to mean the same all along a branch of the tree, so axes that differ get {@code x64},
 * {@code x64b} and so on. Their group's table lists them, which hides them from our reader.
 */
final class CoordinateArrays {
    static final String SETTING = "zarr.coordinates";

    /** The attributes that coordinates follow from. */
    static final Set<String> SOURCES = Set.of(
            "axisLabels",
            "dataOrder",
            "geometry",
            "gridSpacing",
            "gridGlobalOffset",
            "gridUnitSI",
            "gridUnitDimension",
            "position");

    /** The most samples of an axis that gets coordinates, which are one chunk. */
    private static final long MAX_LENGTH = 1 << 20;

    private final Map<Axis, String> names = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<DraftNode, List<String>> dimensions = new HashMap<>();
    private final Map<String, Map<String, Axis>> byGroup = new HashMap<>();

    private record Axis(
            String label, long length, double offset, double spacing, double position, double unitSI, boolean metres) {}

    CoordinateArrays(Draft draft) {
        List<DraftNode> arrays = new ArrayList<>();
        collect(draft.top(), arrays);
        for (DraftNode array : arrays) {
            String group = NodePaths.parent(array.path());
            List<String> labels = DimensionNames.labelsOf(draft, array);
            if (labels != null) {
                List<String> own = DimensionNames.of(draft, array);
                for (int index = 0; index < labels.size(); index++) {
                    Axis axis = axisOf(array, requireNonNull(draft.find(group)), labels, index);
                    if (axis != null) {
                        own.set(index, names.computeIfAbsent(axis, this::freeName));
                        byGroup.computeIfAbsent(group, unused -> new TreeMap<>())
                                .put(own.get(index), axis);
                    }
                }
                dimensions.put(array, own);
            }
        }
    }

    /** Returns the names of an array's axes; null if it is no part of a mesh. */
    @Nullable
    List<String> dimensionsOf(DraftNode array) {
        return dimensions.get(array);
    }

    /** Returns a node's plain attributes, with the list of its coordinates if it has any. */
    Map<String, Object> listedIn(DraftNode node, Map<String, Object> attributes) {
        Map<String, Axis> own = byGroup.get(node.path());
        return own == null ? attributes : TypeTable.with(attributes, TypeTable.COORDINATES, List.copyOf(own.keySet()));
    }

    /** Adds the work that writes them, given what makes the directory of a path. */
    void addWriting(WriteContext context, Function<String, Path> directories, List<Runnable> jobs) {
        byGroup.forEach((group, axes) -> axes.forEach((name, axis) -> {
            Path directory = directories.apply(NodePaths.join(group, name));
            jobs.add(() -> write(context, directory, name, axis));
        }));
    }

    private void collect(DraftNode node, List<DraftNode> arrays) {
        if (node.isDataset() && !node.spec().holdsStrings()) {
            arrays.add(node);
        }
        taken.addAll(node.children().keySet());
        new TreeMap<>(node.children()).values().forEach(child -> collect(child, arrays));
    }

    private String freeName(Axis axis) {
        String stem = axis.label() + axis.length();
        String name = stem;
        for (int tried = 1; !taken.add(name); tried++) {
            name = stem + (tried < 26 ? Character.toString('a' + tried) : "n" + tried);
        }
        return name;
    }

    /** Returns null for the modes of a thetaMode mesh, and for an axis that its attributes do not place. */
    private static @Nullable Axis axisOf(DraftNode array, DraftNode parent, List<String> labels, int index) {
        Function<String, @Nullable Attribute> find = name ->
                array.attributes().getOrDefault(name, parent.attributes().get(name));
        Attribute stated = find.apply("axisLabels");
        int rank = stated == null ? 0 : stated.count();
        int axis = index - (labels.size() - rank);
        long length = array.spec().shape().extent(index);
        String label = labels.get(index);
        if (axis < 0
                || rank > labels.size()
                || length == 0
                || length > MAX_LENGTH
                || !label.matches("[A-Za-z]\\w{0,63}")) {
            return null;
        }
        Attribute order = find.apply("dataOrder");
        boolean reversed = order != null
                && order.type() == DataType.STRING
                && order.asStrings().contains("F");
        int stored = reversed ? rank - 1 - axis : axis;
        double offset = entry(find.apply("gridGlobalOffset"), stored, 0);
        double spacing = entry(find.apply("gridSpacing"), stored, Double.NaN);
        double position = entry(find.apply("position"), stored, 0);
        double unitSI = entry(find.apply("gridUnitSI"), stored, 1);
        boolean metres = label.matches("[xyzr]") && find.apply("gridUnitDimension") == null;
        return Double.isFinite(offset + spacing + position + unitSI)
                ? new Axis(label, length, offset, spacing, position, unitSI, metres)
                : null;
    }

    private static double entry(@Nullable Attribute value, int axis, double ifMissing) {
        if (value == null) {
            return ifMissing;
        }
        boolean real = value.type() != DataType.STRING && !value.type().isComplex();
        return real && (value.count() == 1 || value.count() > axis)
                ? value.asDoubles()[value.count() == 1 ? 0 : axis]
                : Double.NaN;
    }

    private static void write(WriteContext context, Path directory, String name, Axis axis) {
        long[] shape = {axis.length()};
        ByteBuffer values =
                ByteBuffer.allocate((int) axis.length() * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < axis.length(); i++) {
            values.putDouble((axis.offset() + (i + axis.position()) * axis.spacing()) * axis.unitSI());
        }
        Map<String, Object> document = ArrayLayout.describe(
                new DatasetSpec(DataType.FLOAT64, Box.whole(shape), false, shape, Compression.NONE),
                new Tiling(shape, shape));
        document.put("dimension_names", List.of(name));
        document.put(
                "attributes",
                axis.metres()
                        ? Json.object("long_name", axis.label(), "units", "m")
                        : Json.object("long_name", axis.label()));
        WorkArea.writeNew(
                context.storage(), directory.resolve(ArrayLayout.newKey(new long[1])), values.flip(), context.sync());
        WorkArea.writeNew(
                context.storage(), directory.resolve(NodeDocument.V3), Json.toBytes(document), context.sync());
    }
}
