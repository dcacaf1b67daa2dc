package io.openpmd4j.analysis.internal.mesh;

import com.google.common.base.Suppliers;
import io.openpmd4j.Component;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.stream.SiReader;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A thetaMode field in the plane that holds the axis and the angle θ. Negative r stands for the far side, at θ + π.
 *
 * <pre>
 * stored planes   F0, Re F1, Im F1, Re F2, ...
 * F(θ)          = F0 + Σ (Re Fm cos mθ + Im Fm sin mθ)         "imag=-" flips the sine term
 * Fx            = Fr cos θ - Ft sin θ                          Fy = Fr sin θ + Ft cos θ
 * </pre>
 *
 * <p>In a complex mesh, such as a laser's envelope, the planes are the complex factors of the same cosines and sines.
 */
public final class ThetaPlane implements Samples {
    private final Mesh mesh;
    private final String name;
    private final double angle;
    private final OptionalInt onlyMode;
    /** The component itself, or the r and t that it is made of. */
    private final List<MeshSamples> stored;

    private final ComplexPart part;
    private final Supplier<Coverage> coverage = Suppliers.memoize(this::findCoverage);

    private final List<Coordinates> halfPlane;
    private final int radial;
    /** The stored rows at negative r. The plane leaves them out, since the far side lies there. */
    private final long guardRows;
    /** The samples on the far side: all at positive r. */
    private final long farRows;

    /** A stored plane, and its factor in the sum. */
    private record Term(MeshSamples samples, long plane, double factor) {
        Box boxOf(Box inPlane) {
            return Box.of(
                    new long[] {plane, inPlane.offset(0), inPlane.offset(1)},
                    new long[] {1, inPlane.extent(0), inPlane.extent(1)});
        }
    }

    ThetaPlane(Mesh mesh, String name, double angle, OptionalInt onlyMode, ComplexPart part) {
        this.part = part;
        this.mesh = mesh;
        this.name = name;
        this.angle = angle;
        this.onlyMode = onlyMode;
        stored = storedComponents(mesh, name).stream()
                .map(component -> new MeshSamples(mesh, component, part))
                .toList();
        Component first = stored.get(0).component();
        if (first.box().rank() != 3 || first.box().extent(0) % 2 == 0) {
            throw new DamagedDataException(
                            "thetaMode data have the shape (2 modes - 1, r, z), not " + Arrays.toString(first.shape()))
                    .at(first.toString());
        }

        if (onlyMode.isPresent() && (onlyMode.getAsInt() < 0 || onlyMode.getAsInt() >= modes())) {
            throw new MisuseException(
                            "there is no mode " + onlyMode.getAsInt() + "; the modes are 0 to " + (modes() - 1))
                    .at(place());
        }
        halfPlane = stored.get(0).axes();
        radial = halfPlane.get(1).label().equals("r") ? 1 : 0;
        Coordinates r = halfPlane.get(radial);
        long negative = r.spacing() > 0 ? r.firstWhere(row -> r.at(row) >= -r.slack(0)) : 0;
        guardRows = negative < r.length() ? negative : 0;
        boolean onAxis = r.length() > 0 && Math.abs(r.at(guardRows)) <= r.slack(0);
        farRows = r.length() - guardRows - (onAxis ? 1 : 0);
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

    public ThetaPlane atAngle(double radians) {
        return new ThetaPlane(mesh, name, radians, onlyMode, part);
    }

    public ThetaPlane withOnlyMode(int mode) {
        return new ThetaPlane(mesh, name, angle, OptionalInt.of(mode), part);
    }

    ComplexPart part() {
        return part;
    }

    /** Returns how many evenly spaced angles fix the field, and the mean of its square. x and y have one mode more. */
    int anglesThatFixIt() {
        return 2 * ((int) modes() + stored.size() - 2) + 1;
    }

    /** Returns the lowest and the highest stored radius among some rows of the plane. */
    long[] storedRadii(long firstRow, long lastRow) {
        long outermost = halfPlane.get(radial).length() - 1;
        long a = firstRow < farRows ? outermost - firstRow : storedRow(firstRow);
        long b = lastRow < farRows ? outermost - lastRow : storedRow(lastRow);
        return new long[] {firstRow < farRows && lastRow >= farRows ? 0 : Math.min(a, b), Math.max(a, b)};
    }

    /** Returns the stored row that a row on the near side shows. */
    private long storedRow(long row) {
        return row - farRows + guardRows;
    }

    @Override
    public Optional<Component> asStored() {
        return angle == 0 && onlyMode.isEmpty() && stored.size() == 1
                ? stored.get(0).asStored()
                : Optional.empty();
    }

    public String radialLabel() {
        return halfPlane.get(radial).label();
    }

    @Override
    public String name() {
        String whole = MeshSamples.nameOf(mesh, name);
        return isComplex() ? part.describe(whole) : whole;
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
    public List<Coordinates> axes() {
        Coordinates r = halfPlane.get(radial);
        List<Coordinates> axes = new ArrayList<>(halfPlane);
        axes.set(
                radial,
                new Coordinates(
                        r.label(),
                        r.unit(),
                        farRows + r.length() - guardRows,
                        r.spacing(),
                        r.position(),
                        row -> row < farRows ? -r.at(r.length() - 1 - row) : r.at(storedRow(row))));
        return axes;
    }

    @Override
    public Optional<ThetaPlane> thetaPlane() {
        return Optional.of(this);
    }

    @Override
    public Samples withThetaPlanes(Function<ThetaPlane, Samples> change) {
        return change.apply(this);
    }

    @Override
    public Optional<Mesh> mesh() {
        return Optional.of(mesh);
    }

    @Override
    public int threads() {
        return mesh.threads();
    }

    @Override
    public List<String> assumptions() {
        List<String> assumed = new ArrayList<>();
        stored.forEach(samples -> assumed.addAll(samples.assumptions()));
        if (modes() > 1 && angle != 0 && !mesh.grid().parameters().contains("imag")) {
            assumed.add("geometryParameters do not give the sign of the sine terms; imag=+ is assumed");
        }
        return assumed;
    }

    @Override
    public List<String> gridAssumptions() {
        List<String> assumed = new ArrayList<>(stored.get(0).gridAssumptions());
        if (guardRows > 0) {
            assumed.add("the samples that are stored at negative r are taken for guard cells, and left out");
        }
        return assumed;
    }

    @Override
    public boolean isComplex() {
        return stored.stream().anyMatch(MeshSamples::isComplex);
    }

    @Override
    public ThetaPlane withPart(ComplexPart other) {
        return new ThetaPlane(mesh, name, angle, onlyMode, other);
    }

    @Override
    public Coverage coverage() {
        return coverage.get();
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        SiReader reader = new SiReader();
        boolean complex = isComplex();
        double[] plane = new double[complex ? 2 * capacity : capacity];
        double[] imaginary = new double[complex ? capacity : 0];
        return (box, into) -> {
            int count = (int) box.count();
            double[][] sums = complex ? new double[][] {into, imaginary} : new double[][] {into};
            for (double[] sum : sums) {
                Arrays.fill(sum, 0, count, 0);
            }
            addSide(true, box, sums, reader, plane);
            addSide(false, box, sums, reader, plane);
            for (int i = 0; complex && i < count; i++) {
                into[i] = part.of(into[i], imaginary[i]);
            }
        };
    }

    /** A sample holds data if all planes that add to it do. */
    private Coverage findCoverage() {
        long rows = halfPlane.get(radial).length();
        List<Box> written =
                List.of(Box.whole(halfPlane.get(0).length(), halfPlane.get(1).length())
                        .withRange(radial, guardRows, rows - guardRows));
        for (Term term : terms(false)) {
            written = written.stream()
                    .flatMap(box -> term.samples().coverage().within(term.boxOf(box)).stream())
                    .map(box -> Box.of(
                            new long[] {box.offset(1), box.offset(2)}, new long[] {box.extent(1), box.extent(2)}))
                    .toList();
        }
        List<Box> bothSides = new ArrayList<>();
        for (Box box : written) {
            bothSides.add(box.withRange(radial, farRows + box.offset(radial) - guardRows, box.extent(radial)));
            // The mirror image of a row on the axis is that row itself.
            bothSides.add(box.withRange(radial, rows - box.end(radial), box.extent(radial)));
        }
        return Coverage.of(box(), bothSides);
    }

    private List<Term> terms(boolean far) {
        long firstPlane = onlyMode.isPresent() ? Math.max(0, 2L * onlyMode.getAsInt() - 1) : 0;
        long lastPlane = 2 * (onlyMode.isPresent() ? onlyMode.getAsInt() : modes() - 1);
        List<Term> terms = new ArrayList<>();
        for (int term = 0; term < stored.size(); term++) {
            for (long plane = firstPlane; plane <= lastPlane; plane++) {
                double factor = projection(term, far) * harmonic(plane, far);
                if (factor != 0) {
                    terms.add(new Term(stored.get(term), plane, factor));
                }
            }
        }
        return terms;
    }

    /** Adds one side of the axis to the sums of the real parts and, if there are two, of the imaginary ones. */
    private void addSide(boolean far, Box box, double[][] sums, SiReader reader, double[] plane) {
        long from = far ? box.offset(radial) : Math.max(box.offset(radial), farRows);
        long to = far ? Math.min(box.end(radial), farRows) : box.end(radial);
        if (from >= to) {
            return;
        }
        Box side = box.withRange(radial, far ? halfPlane.get(radial).length() - to : storedRow(from), to - from);
        int rows = (int) (to - from);
        int columns = (int) box.extent(1 - radial);
        int firstRow = (int) (from - box.offset(radial));
        for (Term term : terms(far)) {
            reader.read(term.samples().component(), term.boxOf(side), plane, 0);
            int parts = term.samples().isComplex() ? 2 : 1;
            for (int each = 0; each < parts; each++) {
                double[] sum = sums[each];
                for (int row = 0; row < rows; row++) {
                    int target = firstRow + (far ? rows - 1 - row : row);
                    for (int column = 0; column < columns; column++) {
                        if (radial == 0) {
                            sum[target * columns + column] +=
                                    term.factor() * plane[parts * (row * columns + column) + each];
                        } else {
                            sum[column * (int) box.extent(1) + target] +=
                                    term.factor() * plane[parts * (column * rows + row) + each];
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
        return (stored.get(0).component().box().extent(0) + 1) / 2;
    }
}
