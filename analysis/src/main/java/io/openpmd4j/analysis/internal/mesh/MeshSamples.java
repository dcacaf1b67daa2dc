package io.openpmd4j.analysis.internal.mesh;

import com.google.common.base.Suppliers;
import io.openpmd4j.Component;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.stream.SiReader;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** One stored component of a mesh; of complex values, one part. */
public final class MeshSamples implements Samples {
    private static final int BASE_UNITS = 7;

    private final Mesh mesh;
    private final Component component;
    private final ComplexPart part;
    private final Supplier<Coverage> coverage;

    MeshSamples(Mesh mesh, Component component, ComplexPart part) {
        this.mesh = mesh;
        this.component = component;
        this.part = part;
        coverage = Suppliers.memoize(() -> Coverage.of(component));
    }

    /** Returns a component that is stored, or for thetaMode the sum of its modes at the angle 0. */
    public static Samples of(Mesh mesh, String component) {
        List<String> names = mesh.componentNames();
        boolean hasModes = mesh.grid().geometry().equals(Grid.THETA_MODE)
                && !names.isEmpty()
                && mesh.component(names.get(0)).box().rank() == 3;
        return hasModes
                ? new ThetaPlane(mesh, component, 0, OptionalInt.empty(), ComplexPart.MAGNITUDE)
                : new MeshSamples(mesh, mesh.component(component), ComplexPart.MAGNITUDE);
    }

    static String nameOf(Mesh mesh, String component) {
        return component.isEmpty() ? mesh.name() : mesh.name() + "/" + component;
    }

    Component component() {
        return component;
    }

    @Override
    public String name() {
        String name = nameOf(mesh, component.name());
        return isComplex() ? part.describe(name) : name;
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
    public List<Coordinates> axes() {
        return new MeshAxes(mesh, component).axes;
    }

    @Override
    public List<String> assumptions() {
        List<String> assumed = new ArrayList<>();
        if (component
                .findAttribute("unitSI")
                .or(() -> mesh.findAttribute("unitSI"))
                .isEmpty()) {
            assumed.add("unitSI is missing; the stored values are taken for SI");
        }
        int powers = mesh.findAttribute("unitDimension")
                .or(() -> mesh.components().get(0).findAttribute("unitDimension"))
                .map(Attribute::count)
                .orElse(0);
        if (powers == 0) {
            assumed.add("unitDimension is missing; the unit is not known");
        } else if (powers != BASE_UNITS) {
            assumed.add("unitDimension has " + powers + " entries, not " + BASE_UNITS + "; the unit is uncertain");
        }
        return assumed;
    }

    @Override
    public List<String> gridAssumptions() {
        return new MeshAxes(mesh, component).assumptions;
    }

    @Override
    public boolean isComplex() {
        return component.type().isComplex();
    }

    @Override
    public MeshSamples withPart(ComplexPart other) {
        return new MeshSamples(mesh, component, other);
    }

    @Override
    public Optional<Mesh> mesh() {
        return Optional.of(mesh);
    }

    @Override
    public Optional<Component> asStored() {
        return part == ComplexPart.MAGNITUDE ? Optional.of(component) : Optional.empty();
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
    public Coverage coverage() {
        return coverage.get();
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
        if (!isComplex()) {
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
}
