package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiConsumer;

/**
 * A thetaMode field in the plane that holds the axis and the angle θ. Negative r stands for the far side, at θ + π.
 *
 * <pre>
 * stored planes   F0, Re F1, Im F1, Re F2, ...
 * F(θ)          = F0 + Σ (Re Fm cos mθ + Im Fm sin mθ)         "imag=-" flips the sine term
 * Fx            = Fr cos θ - Ft sin θ                          Fy = Fr sin θ + Ft cos θ
 * </pre>
 */
final class ThetaPlane implements Samples {
    private final Mesh mesh;
    private final String name;
    private final double angle;
    private final OptionalInt onlyMode;
    /** The component itself, or the r and t that it is made of. */
    private final List<Component> stored;

    private final List<Axis> halfPlane;
    private final int radial;
    /** The samples on the far side: all stored ones, save one that lies on the axis itself. */
    private final long farRows;

    ThetaPlane(Mesh mesh, String name, double angle, OptionalInt onlyMode) {
        this.mesh = mesh;
        this.name = name;
        this.angle = angle;
        this.onlyMode = onlyMode;
        stored = storedComponents(mesh, name);
        Component first = stored.get(0);
        if (first.box().rank() != 3 || first.box().extent(0) % 2 == 0) {
            throw new DamagedDataException(
                            "thetaMode data have the shape (2 modes - 1, r, z), not " + Arrays.toString(first.shape()))
                    .at(first.toString());
        }
        if (stored.stream().anyMatch(component -> component.type().isComplex())) {
            throw new UnsupportedFeatureException("thetaMode planes are real, but these are complex")
                    .at(first.toString());
        }
        if (onlyMode.isPresent() && (onlyMode.getAsInt() < 0 || onlyMode.getAsInt() >= modes())) {
            throw new MisuseException(
                            "there is no mode " + onlyMode.getAsInt() + "; the modes are 0 to " + (modes() - 1))
                    .at(place());
        }
        halfPlane = new MeshSamples(mesh, first, MeshSamples.ComplexPart.REAL).axes();
        radial = halfPlane.get(1).label().equals("r") ? 1 : 0;
        Axis r = halfPlane.get(radial);
        farRows = r.length() > 0 && r.coordinate(0) == 0 ? r.length() - 1 : r.length();
    }

    private static List<Component> storedComponents(Mesh mesh, String name) {
        List<String> names = mesh.componentNames();
        if (names.contains(name) || !List.of("x", "y").contains(name) || !names.containsAll(List.of("r", "t"))) {
            return List.of(mesh.component(name));
        }
        Component r = mesh.component("r");
        Component t = mesh.component("t");
        if (!r.box().equals(t.box()) || !Arrays.equals(r.position(), t.position())) {
            throw new UnsupportedFeatureException("the component " + name
                            + " needs r and t at the same points, but they are staggered; take r and t themselves")
                    .at(mesh.toString());
        }
        return List.of(r, t);
    }

    ThetaPlane atAngle(double radians) {
        return new ThetaPlane(mesh, name, radians, onlyMode);
    }

    ThetaPlane withOnlyMode(int mode) {
        return new ThetaPlane(mesh, name, angle, OptionalInt.of(mode));
    }

    String radialLabel() {
        return halfPlane.get(radial).label();
    }

    @Override
    public String name() {
        return MeshSamples.nameOf(mesh, name);
    }

    @Override
    public String unit() {
        return mesh.unitDimension().toString();
    }

    @Override
    public String place() {
        return name.isEmpty() ? mesh.toString() : mesh + "/" + name;
    }

    @Override
    public List<Axis> axes() {
        Axis r = halfPlane.get(radial);
        List<Axis> axes = new ArrayList<>(halfPlane);
        axes.set(
                radial,
                new Axis(
                        r.label(),
                        r.unit(),
                        farRows + r.length(),
                        r.spacing(),
                        row -> row < farRows ? -r.coordinate(r.length() - 1 - row) : r.coordinate(row - farRows)));
        return axes;
    }

    @Override
    public int threads() {
        return mesh.threads();
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        SiReader reader = new SiReader();
        double[] plane = new double[capacity];
        return (box, into) -> {
            Arrays.fill(into, 0, (int) box.count(), 0);
            addSide(true, box, into, reader, plane);
            addSide(false, box, into, reader, plane);
        };
    }

    private void addSide(boolean far, Box box, double[] sum, SiReader reader, double[] plane) {
        long from = far ? box.offset(radial) : Math.max(box.offset(radial), farRows);
        long to = far ? Math.min(box.end(radial), farRows) : box.end(radial);
        if (from >= to) {
            return;
        }
        Box side = box.withRange(radial, far ? halfPlane.get(radial).length() - to : from - farRows, to - from);
        int rows = (int) (to - from);
        int columns = (int) box.extent(1 - radial);
        int firstRow = (int) (from - box.offset(radial));
        long firstPlane = onlyMode.isPresent() ? Math.max(0, 2L * onlyMode.getAsInt() - 1) : 0;
        long lastPlane = 2 * (onlyMode.isPresent() ? onlyMode.getAsInt() : modes() - 1);
        for (int term = 0; term < stored.size(); term++) {
            for (long index = firstPlane; index <= lastPlane; index++) {
                double factor = projection(term, far) * harmonic(index, far);
                if (factor == 0) {
                    continue;
                }
                long[] offset = {index, side.offset(0), side.offset(1)};
                reader.read(stored.get(term), Box.of(offset, new long[] {1, side.extent(0), side.extent(1)}), plane, 0);
                for (int row = 0; row < rows; row++) {
                    int target = firstRow + (far ? rows - 1 - row : row);
                    for (int column = 0; column < columns; column++) {
                        if (radial == 0) {
                            sum[target * columns + column] += factor * plane[row * columns + column];
                        } else {
                            sum[column * (int) box.extent(1) + target] += factor * plane[column * rows + row];
                        }
                    }
                }
            }
        }
    }

    /** Returns the share of a stored component in the wanted one. */
    private double projection(int term, boolean far) {
        if (stored.size() == 1) {
            return 1;
        }
        double cos = Math.cos(angle);
        double sin = Math.sin(angle);
        double share = name.equals("x") ? (term == 0 ? cos : -sin) : (term == 0 ? sin : cos);
        return far ? -share : share;
    }

    /** Returns the factor of a stored plane. Half a turn changes the sign of the odd modes. */
    private double harmonic(long plane, boolean far) {
        long mode = (plane + 1) / 2;
        double factor = plane == 0 || plane % 2 == 1 ? Math.cos(mode * angle) : sineSign() * Math.sin(mode * angle);
        return far && mode % 2 == 1 ? -factor : factor;
    }

    private int sineSign() {
        return mesh.grid().parameters().replace(" ", "").contains("imag=-") ? -1 : 1;
    }

    private long modes() {
        return (stored.get(0).box().extent(0) + 1) / 2;
    }
}
