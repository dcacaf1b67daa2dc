package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** One stored component of a mesh; of complex values, one part. */
record MeshSamples(Mesh mesh, Component component, ComplexPart part) implements Samples {
    private static final int BASE_UNITS = 7;

    enum ComplexPart {
        REAL,
        IMAGINARY,
        MAGNITUDE;

        double of(double real, double imaginary) {
            return this == REAL ? real : this == IMAGINARY ? imaginary : Math.hypot(real, imaginary);
        }

        String describe(String name) {
            return this == REAL ? "Re " + name : this == IMAGINARY ? "Im " + name : "|" + name + "|";
        }
    }

    static String nameOf(Mesh mesh, String component) {
        return component.isEmpty() ? mesh.name() : mesh.name() + "/" + component;
    }

    @Override
    public String name() {
        String name = nameOf(mesh, component.name());
        return component.type().isComplex() ? part.describe(name) : name;
    }

    @Override
    public String unit() {
        return mesh.unitDimension().toString();
    }

    @Override
    public String place() {
        return component.toString();
    }

    /** Returns the axes of the grid, which leave out the mode axis of thetaMode data. */
    @Override
    public List<Axis> axes() {
        Grid grid = mesh.grid();
        long[] shape = component.shape();
        double[] positions = component.position();
        if (positions.length != grid.rank()) {
            throw new DamagedDataException("it has " + positions.length + " axes, but its grid has " + grid.rank())
                    .at(place());
        }
        List<Axis> axes = new ArrayList<>();
        for (int axis = 0; axis < grid.rank(); axis++) {
            double offset = grid.offset()[axis];
            double position = positions[axis];
            double spacing = grid.spacing()[axis];
            double unit = grid.unitSI()[axis];
            axes.add(new Axis(
                    grid.axisLabels().get(axis),
                    axisUnit(grid, axis),
                    shape[shape.length - grid.rank() + axis],
                    spacing * unit,
                    index -> (offset + (index + position) * spacing) * unit));
        }
        return axes;
    }

    @Override
    public int threads() {
        return mesh.threads();
    }

    @Override
    public boolean isUniform() {
        return component.constant().isPresent();
    }

    @Override
    public List<Box> stored() {
        if (!Double.isFinite(component.unitSI())) {
            return Samples.super.stored();
        }
        try {
            return component.blocks().stream().map(Block::box).toList();
        } catch (UnsupportedFeatureException cannotBeListed) {
            return Samples.super.stored();
        }
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        SiReader reader = new SiReader();
        if (!component.type().isComplex()) {
            return (box, into) -> reader.read(component, box, into, 0);
        }
        double[] pairs = new double[2 * capacity];
        return (box, into) -> {
            reader.read(component, box, pairs, 0);
            for (int i = 0; i < box.count(); i++) {
                into[i] = part.of(pairs[2 * i], pairs[2 * i + 1]);
            }
        };
    }

    private String axisUnit(Grid grid, int axis) {
        double[] powers = mesh.findAttribute("gridUnitDimension")
                .filter(stated -> stated.type() != DataType.STRING && stated.count() == BASE_UNITS * grid.rank())
                .map(Attribute::asDoubles)
                .orElse(null);
        if (powers == null) {
            boolean curved = Set.of("cylindrical", "spherical").contains(grid.geometry());
            return curved
                            && Set.of("t", "theta", "phi")
                                    .contains(grid.axisLabels().get(axis))
                    ? "rad"
                    : "m";
        }
        boolean reversed = mesh.findAttribute("dataOrder")
                .filter(order ->
                        order.type() == DataType.STRING && order.asStrings().equals(List.of("F")))
                .isPresent();
        int at = BASE_UNITS * (reversed ? grid.rank() - 1 - axis : axis);
        return new UnitDimension(
                        powers[at],
                        powers[at + 1],
                        powers[at + 2],
                        powers[at + 3],
                        powers[at + 4],
                        powers[at + 5],
                        powers[at + 6])
                .toString();
    }
}
