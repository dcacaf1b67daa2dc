package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.schema.GridFinder;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.DatasetOptions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A field on a regular grid. */
public final class Mesh extends BaseRecord {
    private static final Attribute ROW_MAJOR = Attribute.of("C");

    private final boolean fieldMap;

    Mesh(ScopeHandle tree, String path, boolean fieldMap) {
        super(tree, path);
        this.fieldMap = fieldMap;
    }

    static Mesh create(ScopeHandle tree, String folder, String name, Grid grid, boolean unitPerAxis) {
        requireValidName(tree, folder, name);
        double[] units = grid.unitSI();
        if (grid.rank() == 0) {
            throw tree.misuse(folder, "the grid of " + name + " needs at least one axis");
        }
        for (int axis = 1; axis < units.length && !unitPerAxis; axis++) {
            if (units[axis] != units[0]) {
                throw tree.misuse(
                        folder,
                        "openPMD 1 has one grid unit for all axes, but " + name + " has " + Arrays.toString(units));
            }
        }
        Mesh mesh = new Mesh(tree, tree.changes().createGroup(folder, name), false);
        mesh.set("geometry", grid.geometry());
        if (!grid.parameters().isEmpty()) {
            mesh.set("geometryParameters", grid.parameters());
        }
        mesh.set("dataOrder", ROW_MAJOR);
        mesh.set("axisLabels", Attribute.of(grid.axisLabels()));
        mesh.set("gridSpacing", Attribute.of(grid.spacing()));
        mesh.set("gridGlobalOffset", Attribute.of(grid.offset()));
        mesh.set("gridUnitSI", unitPerAxis ? Attribute.of(units) : Attribute.of(units[0]));
        mesh.set("unitDimension", NO_DIMENSION);
        mesh.set("timeOffset", ZERO);
        return mesh;
    }

    /** Returns the iteration that this mesh is in. */
    public Iteration iteration() {
        return requireNonNull(tree.iteration);
    }

    /** Returns the grid, fitted to the rank of the data and in its axis order. */
    public Grid grid() {
        List<String> names = componentNames();
        Box shape = names.isEmpty()
                ? Box.whole(
                        new long
                                [findAttribute("axisLabels")
                                        .map(Attribute::count)
                                        .orElse(0)])
                : component(names.get(0)).box();
        return tree.query(path, view -> GridFinder.grid(view, path, shape, fieldMap));
    }

    /** Creates a component, or with the name {@link #SCALAR} the only one. It reads as zeros until values are stored. */
    public Component createComponent(String name, DataType type, long... shape) {
        return createComponent(name, type, shape, DatasetOptions.defaults());
    }

    /** Creates a component with options of its own. */
    public Component createComponent(String name, DataType type, long[] shape, DatasetOptions options) {
        Attribute position = defaultPosition(shape);
        return placed(newArray(name, type, shape, options), position);
    }

    /** Creates the only component of a scalar mesh. */
    public Component createScalar(DataType type, long... shape) {
        return createComponent(SCALAR, type, shape);
    }

    /** Creates the only component of a scalar mesh, with options of its own. */
    public Component createScalar(DataType type, long[] shape, DatasetOptions options) {
        return createComponent(SCALAR, type, shape, options);
    }

    /** Creates a component that has one value everywhere and takes no space; the value's type is the element type. */
    public Component createConstant(String name, Attribute value, long... shape) {
        Attribute position = defaultPosition(shape);
        return placed(newConstant(name, value, shape), position);
    }

    @Override
    public Mesh setUnitDimension(UnitDimension dimension) {
        super.setUnitDimension(dimension);
        return this;
    }

    @Override
    public Mesh setTimeOffset(double offset) {
        super.setTimeOffset(offset);
        return this;
    }

    @Override
    Box constantShape(Tree view, String componentPath) {
        return RecordFinder.constantShape(view, componentPath, path);
    }

    private static Component placed(Component component, Attribute position) {
        component.set("position", position);
        return component;
    }

    /** Checks a component's shape against the grid. */
    private Attribute defaultPosition(long[] shape) {
        synchronized (tree.series.handler) {
            Map<String, Attribute> attributes = tree.writable(path).attributes();
            Attribute labels = attributes.get("axisLabels");
            Attribute geometry = attributes.get("geometry");
            int axes = labels == null ? shape.length : labels.count();
            if (geometry != null && geometry.asString().equals(Grid.THETA_MODE)) {
                if (shape.length != axes + 1 || shape[0] % 2 == 0) {
                    throw tree.misuse(
                            path,
                            "a thetaMode component has the shape (2 modes - 1, r, z), not " + Arrays.toString(shape));
                }
            } else if (shape.length != axes) {
                throw tree.misuse(
                        path, "the grid has the axes " + labels + ", but the shape is " + Arrays.toString(shape));
            }
            return Attribute.of(new double[axes]);
        }
    }
}
