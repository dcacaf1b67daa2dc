package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns the view of a field into a copy: a cut of the stored mesh where that shows the same, and otherwise the computed values. */
public final class FieldCopy {
    private FieldCopy() {}

    public static Copy of(View view) {
        Samples samples = view.samples;
        Mesh mesh = samples.origin()
                .orElseThrow(() -> new MisuseException("a histogram, a spectrum or slices cannot be saved as a mesh")
                        .at(samples.place()));
        List<Samples> parts = samples instanceof Magnitude ? samples.components() : List.of(samples);
        List<String> stored = parts.stream()
                .flatMap(part -> part.asStored().stream())
                .map(Component::name)
                .toList();
        return stored.size() == parts.size()
                ? cut(Copy.of(mesh).withComponents(stored.toArray(String[]::new)), view)
                : computed(mesh, view);
    }

    private static Copy cut(Copy whole, View view) {
        Copy copy = whole;
        ThetaPlane plane = view.samples.thetaPlane().orElse(null);
        for (int axis = 0; axis < view.all.size(); axis++) {
            String label = view.all.get(axis).label();
            long count = view.axis(axis).length();
            if (count == view.all.get(axis).length() && !view.isSliced(axis)) {
                continue;
            }
            long step = count > 1 ? view.step(axis) : 1;
            long first = view.first(axis);
            long last = first + (count - 1) * step;
            if (plane != null && plane.radialLabel().equals(label)) {
                // The modes give both sides of the axis, so the stored radii are those that either side shows.
                long[] radii = plane.storedRadii(first, last);
                first = radii[0];
                last = radii[1];
            }
            copy = view.isSliced(axis)
                    ? copy.withSlice(label, first)
                    : copy.withCrop(label, first, last - first + 1).withStride(label, step);
        }
        return copy;
    }

    private static Copy computed(Mesh mesh, View view) {
        int[] shown = view.shownAxes();
        int[] kept =
                shown.length > 0 ? shown : IntStream.range(0, view.all.size()).toArray();
        List<Coordinates> axes = Arrays.stream(kept).mapToObj(view::axis).toList();
        if (axes.isEmpty() || view.box().count() == 0) {
            throw new MisuseException("a mesh needs an axis, and samples on it").at(view.samples.place());
        }
        axes.forEach(axis -> requireEven(axis, view));
        // The sum of the modes in a plane, or in a volume, is on a Cartesian grid.
        String geometry = mesh.grid().geometry();
        if (geometry.equals(Grid.THETA_MODE)) {
            geometry = Grid.CARTESIAN;
        } else if (!geometry.equals(Grid.CARTESIAN)
                && axes.size() != mesh.grid().rank()) {
            geometry = "other";
        }
        Grid grid = Grid.of(geometry, axes.stream().map(Coordinates::label).toArray(String[]::new))
                .withSpacing(axes.stream().mapToDouble(Coordinates::spacing).toArray())
                .withOffset(axes.stream().mapToDouble(axis -> axis.at(0)).toArray());
        Copy copy = Copy.ofComputed(
                        mesh,
                        grid,
                        View.onAxes(view.box(), kept).extent(),
                        to -> view.forEachRun(
                                OptionalDouble.of(Double.NaN),
                                (piece, values) -> to.accept(
                                        View.onAxes(piece, kept),
                                        Values.of(
                                                DataType.FLOAT64, DoubleBuffer.wrap(values, 0, (int) piece.count())))))
                .withName(view.samples
                                .name()
                                .replace("|", "")
                                .replaceAll("[^A-Za-z0-9]+", "_")
                                .replaceAll("^_|_$", "")
                        + (view.samples.name().startsWith("|") ? "_magnitude" : ""))
                .withAttribute("comment", Attribute.of(view.samples.name() + ", computed from the mesh " + mesh.name()))
                .withAttribute("unitDimension", Attribute.of(powersOf(view.samples.unit())));
        if (axes.stream().anyMatch(axis -> !Set.of("m", "rad", "").contains(axis.unit()))) {
            double[] powers = axes.stream()
                    .flatMapToDouble(axis -> Arrays.stream(powersOf(axis.unit())))
                    .toArray();
            copy = copy.withAttribute("gridUnitDimension", Attribute.of(powers));
        }
        return shown.length == kept.length ? withSlices(copy, view) : copy;
    }

    private static Copy withSlices(Copy copy, View view) {
        List<Coordinates> sliced = IntStream.range(0, view.all.size())
                .filter(view::isSliced)
                .mapToObj(view::axis)
                .toList();
        return sliced.isEmpty()
                ? copy
                : copy.withAttribute(
                                "sliceLabels",
                                Attribute.of(
                                        sliced.stream().map(Coordinates::label).toList()))
                        .withAttribute(
                                "slicePositionsSI",
                                Attribute.of(sliced.stream()
                                        .mapToDouble(axis -> axis.at(0))
                                        .toArray()));
    }

    /** A plane of modes whose radii do not start at the axis has a gap in its middle. */
    private static void requireEven(Coordinates axis, View view) {
        double last = axis.at(0) + (double) (axis.length() - 1) * axis.spacing();
        if (!(Math.abs(axis.at(axis.length() - 1) - last) <= 1e-6 * Math.abs(axis.spacing()) + 8 * Math.ulp(last))) {
            throw new MisuseException("its samples are not evenly spaced along " + axis.label()
                            + ", as those of a mesh must be; take one side of the axis")
                    .at(view.samples.place());
        }
    }

    private static double[] powersOf(String unit) {
        return Unit.parse(unit).dimension().powers();
    }
}
