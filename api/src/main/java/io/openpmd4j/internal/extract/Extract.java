package io.openpmd4j.internal.extract;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is to be taken from an iteration: all of it, a mesh or a species, and how that is cut down. */
public final class Extract implements Cloneable {
    public final Iteration iteration;
    public final Node node;
    public String name;

    /** Of a mesh; empty for all. */
    public List<String> components = List.of();

    /** Of a mesh, by the labels of its axes. */
    public Map<String, AxisCut> cuts = Map.of();

    /** Of a species: hands over the wanted indices in rising order. Null for all. */
    public @Nullable Consumer<LongConsumer> particles;

    /** Takes the place of a mesh's own grid and values; null if those are copied. */
    public @Nullable ComputedMesh computed;

    /** To be set on the copy, in place of its own. */
    public Map<String, Attribute> attributes = Map.of();

    public double fraction = 1;
    public long seed;

    public Extract(Iteration iteration, Node node) {
        this.iteration = iteration;
        this.node = node;
        name = node instanceof Iteration ? "" : node.name();
    }

    /** Returns a changed copy. */
    public Extract with(Consumer<Extract> change) {
        try {
            Extract copy = (Extract) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    /** Returns a copy in which the cut along an axis of the mesh is changed. */
    public Extract cut(Mesh mesh, String axis, UnaryOperator<AxisCut> change) {
        List<String> labels = MeshGrid.labelsOf(mesh);
        if (!labels.contains(axis)) {
            throw new MisuseException("there is no axis '" + axis + "'; the axes are " + labels).at(mesh.toString());
        }
        Map<String, AxisCut> changed = new HashMap<>(cuts);
        try {
            changed.put(axis, change.apply(cuts.getOrDefault(axis, AxisCut.ALL)));
        } catch (MisuseException e) {
            throw new MisuseException("along " + axis + ", " + e.reason(), e).at(mesh.toString());
        }
        return with(copy -> copy.cuts = changed);
    }
}
