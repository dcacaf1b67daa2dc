package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.DatasetOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A physical quantity: what meshes and particle records have in common. A vector record has named components. A scalar
 * record has one, whose name is {@link #SCALAR}.
 */
public abstract sealed class BaseRecord extends Node permits Mesh, ParticleRecord {
    /** The name of the only component of a scalar record. */
    public static final String SCALAR = "";

    static final Attribute ZERO = Attribute.of(0.0);
    static final Attribute ONE = Attribute.of(1.0);
    static final Attribute NO_DIMENSION = Attribute.of(UnitDimension.NONE.powers());

    BaseRecord(ScopeHandle tree, String path) {
        super(tree, path);
    }

    /** Returns the components. */
    public final List<Component> components() {
        List<Component> components = new Listing<>();
        for (String name : componentNames()) {
            components.add(new Component(this, NodePaths.join(path, name)));
        }
        return components;
    }

    /** Returns the components' names. */
    public final List<String> componentNames() {
        return tree.query(path, view -> List.copyOf(RecordFinder.componentNames(view, path)));
    }

    /** Returns a component that must exist. */
    public final Component component(String name) {
        if (tree.query(
                path, view -> RecordFinder.isComponent(view, path) ? name.isEmpty() : Children.has(view, path, name))) {
            return new Component(this, NodePaths.join(path, name));
        }
        List<String> names = componentNames();
        if (names.contains(SCALAR)) {
            throw tree.misuse(path, "there is no component '" + name + "'; the record is scalar");
        }
        throw name.isEmpty()
                ? tree.misuse(path, "the record is not scalar; its components are: " + Messages.list(names))
                : tree.miss(path, "component", name, names);
    }

    /** Returns whether the record has a single, unnamed component. */
    public final boolean isScalar() {
        return tree.query(path, view -> RecordFinder.isComponent(view, path));
    }

    /** Returns the component of a scalar record. */
    public final Component scalar() {
        return component(SCALAR);
    }

    /** Returns the dimension of the values' SI unit. */
    public final UnitDimension unitDimension() {
        return tree.query(path, view -> RecordFinder.unitDimension(view, path));
    }

    /** Sets the dimension of the values' SI unit. */
    public BaseRecord setUnitDimension(UnitDimension dimension) {
        set("unitDimension", Attribute.of(dimension.powers()));
        return this;
    }

    /** Returns the record's time less the iteration's, in the iteration's time unit. */
    public final double timeOffset() {
        return number("timeOffset", 0);
    }

    /** Sets the record's time less the iteration's, in the iteration's time unit; 0 by default. */
    public BaseRecord setTimeOffset(double offset) {
        set("timeOffset", offset);
        return this;
    }

    abstract Box constantShape(Tree view, String componentPath);

    final Component newArray(String name, DataType type, long[] shape, DatasetOptions options) {
        synchronized (tree.series.handler) {
            requireRoomFor(name);
            if (type == DataType.STRING) {
                throw tree.misuse(path, "a component holds numbers; put strings into a dataset of the plain tree");
            }
            return withUnit(tree.datasets().createDataset(path, name, type, shape, options));
        }
    }

    /** Creates a constant; a null shape is left for the commit to fill in. */
    final Component newConstant(String name, Attribute value, long @Nullable [] shape) {
        synchronized (tree.series.handler) {
            requireRoomFor(name);
            if (!ConstantLayout.isOneNumber(value)) {
                throw tree.misuse(path, "a constant is one number, not " + value.describe());
            }
            if (shape != null) {
                tree.datasets().wholeBox(path, value.type(), shape);
            }
            String component = name.isEmpty() ? path : tree.changes().createGroup(path, name);
            tree.changes().setAttribute(component, ConstantLayout.VALUE, value.withShape());
            if (shape != null) {
                tree.changes().setAttribute(component, ConstantLayout.SHAPE, ConstantLayout.shape(shape));
            }
            return withUnit(component);
        }
    }

    /** Refuses a name that the standard does not allow for a record or a component. */
    static void requireValidName(ScopeHandle tree, String parent, String name) {
        if (!RecordFinder.isValidName(name)) {
            throw tree.misuse(parent, "'" + name + "' is no valid name: the standard allows A-Z, a-z, 0-9 and _");
        }
    }

    private void requireRoomFor(String name) {
        DraftNode node = tree.writable(path);
        if (ConstantLayout.isComponent(node)) {
            throw tree.misuse(path, "the record is scalar, and has its component already");
        }
        if (!name.isEmpty()) {
            requireValidName(tree, path, name);
        } else if (!node.children().isEmpty()) {
            throw tree.misuse(path, "the record has named components, and cannot also be scalar");
        }
    }

    private Component withUnit(String component) {
        tree.changes().setAttribute(component, "unitSI", ONE);
        return new Component(this, component);
    }
}
