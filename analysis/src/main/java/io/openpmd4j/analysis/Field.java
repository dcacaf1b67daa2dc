package io.openpmd4j.analysis;

import io.openpmd4j.Coverage;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.mesh.ComplexPart;
import io.openpmd4j.analysis.internal.mesh.Derived;
import io.openpmd4j.analysis.internal.mesh.FieldCopy;
import io.openpmd4j.analysis.internal.mesh.Integral;
import io.openpmd4j.analysis.internal.mesh.Levels;
import io.openpmd4j.analysis.internal.mesh.Magnitude;
import io.openpmd4j.analysis.internal.mesh.Probe;
import io.openpmd4j.analysis.internal.mesh.Projection;
import io.openpmd4j.analysis.internal.mesh.Revolved;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.analysis.internal.mesh.ThetaPlane;
import io.openpmd4j.analysis.internal.mesh.View;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * Real SI values on a grid, with the coordinates of their axes.
 *
 * <pre>{@code
 * Field ex = Field.of(iteration.mesh("E"), "x").sliceAt("y", 0).stride("z", 2);
 * double[] voltsPerMetre = ex.load();
 * double[] z = ex.axis("z").coordinates();
 * }</pre>
 *
 * <p>A field is an immutable view. It reads nothing until values are asked for, and then only the part that it shows.
 *
 * <p>Samples that nobody wrote (see {@link Coverage}) count in no statistics. They load as zeros, unless {@link #withNanGaps} is asked for.
 */
public final class Field {
    final View view;
    private final Samples samples;
    private final boolean nanGaps;

    Field(Samples samples) {
        this(new View(samples), false);
    }

    private Field(View view, boolean nanGaps) {
        this.view = view;
        this.nanGaps = nanGaps;
        samples = view.samples;
    }

    /** Returns a scalar mesh, or the magnitude of a vector mesh. */
    public static Field of(Mesh mesh) {
        return of(mesh, Mesh.SCALAR);
    }

    /**
     * Returns a component of a mesh; of a complex one, the magnitude. For a vector mesh, {@link Mesh#SCALAR} names the
     * vector's magnitude, for which staggered components are interpolated to the same points.
     *
     * <p>A thetaMode mesh also has the Cartesian components {@code x} and {@code y}. It gives the sum of its modes in the
     * plane through the axis at the angle 0, where negative r is the far side of the axis.
     */
    public static Field of(Mesh mesh, String component) {
        return ofLevels(List.of(mesh), component);
    }

    /**
     * Returns refinement levels as one field, on the finest grid and over the extent of the coarsest. Each sample has the
     * value of the finest cell that holds it and was written.
     *
     * @param levels the coarsest first, as {@link #levels} gives them
     */
    public static Field ofLevels(List<Mesh> levels, String component) {
        if (levels.isEmpty()) {
            throw new MisuseException("a field needs at least one mesh");
        }
        return new Field(Levels.samplesOf(levels, component));
    }

    /** Returns a mesh and its finer levels: {@code E}, {@code E_lvl1} and so on, or {@code u_lev00}, {@code u_lev01}. */
    public static List<Mesh> levels(Iteration iteration, String mesh) {
        return Levels.of(iteration, mesh);
    }

    /** Returns the name, such as {@code E/x}. */
    public String name() {
        return samples.name();
    }

    /** Returns the unit of the values, such as {@code V/m}; empty for a pure number. */
    public String unit() {
        return samples.unit();
    }

    /** Returns, in words, each default that the values or their unit rest on because the file lacks an attribute. */
    public List<String> assumptions() {
        return samples.assumptions().stream().distinct().toList();
    }

    /** Returns, in words, each default that the labels, coordinates or units of the axes rest on. */
    public List<String> gridAssumptions() {
        return samples.gridAssumptions().stream().distinct().toList();
    }

    /** Returns the axes, slowest first. */
    public List<Axis> axes() {
        return Arrays.stream(view.shownAxes()).mapToObj(this::axis).toList();
    }

    /** Returns the axes that were sliced, each with the one sample at which it was. */
    public List<Axis> slicedAxes() {
        return IntStream.range(0, view.all.size())
                .filter(view::isSliced)
                .mapToObj(this::axis)
                .toList();
    }

    /** Returns an axis that must exist. */
    public Axis axis(String label) {
        return axis(indexOf(label));
    }

    /** Returns the length of each axis, slowest first. */
    public long[] shape() {
        return axes().stream().mapToLong(Axis::length).toArray();
    }

    /** Returns the slice at an index of an axis, which has one axis less. */
    public Field slice(String label, long index) {
        return window(label, index, 1, 1, true);
    }

    /** Returns the slice through the samples nearest to a position on an axis. */
    public Field sliceAt(String label, double position) {
        Axis axis = axis(label);
        return slice(
                label,
                axis.nearest(position)
                        .orElseThrow(() -> misuse(label + " = " + Units.format(position, axis.unit())
                                + " is outside the grid, with " + axis.span())));
    }

    /** Returns the samples whose coordinate on an axis lies between two positions, both included however they were rounded. */
    public Field between(String label, double from, double to) {
        Axis axis = axis(label);
        double low = from - axis.samples.slack(from);
        double high = to + axis.samples.slack(to);
        boolean falls = axis.spacing() < 0;
        long first = axis.samples.firstWhere(i -> falls ? axis.coordinate(i) <= high : axis.coordinate(i) >= low);
        long last = axis.samples.firstWhere(i -> !(falls ? axis.coordinate(i) >= low : axis.coordinate(i) <= high)) - 1;
        if (first > last) {
            throw misuse("no sample lies between " + Units.format(from, axis.unit()) + " and "
                    + Units.format(to, axis.unit()) + "; the grid has " + axis.span());
        }
        return window(label, first, 1, last - first + 1, false);
    }

    /** Returns {@code count} samples along an axis, from the index {@code first} on. */
    public Field range(String label, long first, long count) {
        long length = axis(label).length();
        if (count < 1 || count > length - first) {
            throw misuse("there are no " + count + " samples from " + first + " on along " + label + ", which has "
                    + length);
        }
        return window(label, first, 1, count, false);
    }

    /** Returns every {@code step}-th sample along an axis, starting with the first. */
    public Field stride(String label, long step) {
        if (step < 1) {
            throw misuse("a stride must be 1 or more, not " + step);
        }
        long length = axis(label).length();
        return length == 0 ? this : window(label, 0, Math.min(step, length), (length - 1) / step + 1, false);
    }

    /** Returns a thetaMode field in the plane at another angle from the x axis, in radians. */
    public Field atAngle(double radians) {
        if (!Double.isFinite(radians)) {
            throw misuse("the angle must be finite, not " + radians);
        }
        return with(thetaPlanes("an angle", plane -> plane.atAngle(radians)));
    }

    /** Returns what one azimuthal mode contributes to a thetaMode field. */
    public Field mode(int mode) {
        return with(thetaPlanes("a mode", plane -> plane.withOnlyMode(mode)));
    }

    /** Returns whether this is a plane through the axis of a thetaMode mesh, or a part of one. */
    public boolean hasModes() {
        return samples.thetaPlane().isPresent();
    }

    /**
     * Returns a thetaMode field on a grid with the axes x, y and z, interpolated linearly between its radii. The corners
     * outside its cylinder are missing samples.
     */
    public Field cartesian() {
        Samples revolved = thetaPlanes("a Cartesian grid", Revolved::new);
        if (view.isPartial() || samples instanceof Projection || samples.costlyAxis() >= 0) {
            throw misuse("a Cartesian grid must be chosen before slices, ranges, projections and envelopes");
        }
        return new Field(new View(revolved), nanGaps);
    }

    /** Returns the components of a vector's magnitude, at its points; of any other field, itself. */
    public List<Field> components() {
        return samples instanceof Magnitude vector
                ? vector.aligned().stream().map(this::with).toList()
                : List.of(this);
    }

    /** Returns the integral along an axis, which has one axis less. Samples that nobody wrote add nothing. */
    public Field project(String label) {
        return new Field(new View(new Projection(view, indexOf(label))), nanGaps);
    }

    /** Returns the real part of a complex field. */
    public Field real() {
        return part(ComplexPart.REAL);
    }

    /** Returns the imaginary part of a complex field. */
    public Field imaginary() {
        return part(ComplexPart.IMAGINARY);
    }

    /** Returns the field that gives NaN, in place of zero, for the samples that nobody wrote. */
    public Field withNanGaps() {
        return new Field(view, true);
    }

    /** Returns the number of samples that nobody wrote. It reads no values. */
    public long unwrittenCount() {
        return view.unwrittenCount();
    }

    /** Loads all values, flat and row-major. */
    public double[] load() {
        double[] all =
                ResultArrays.doubles(box().count(), samples.place(), "take a slice or a stride, or use forEachPiece");
        int[] filled = {0};
        forEachPiece((values, count) -> {
            System.arraycopy(values, 0, all, filled[0], count);
            filled[0] += count;
        });
        return all;
    }

    /** Streams all values in row-major order. Each call gets an array, which is reused, and the count of its values. */
    public void forEachPiece(ObjIntConsumer<double[]> action) {
        OptionalDouble zero = samples instanceof Derived ? OptionalDouble.of(0) : OptionalDouble.empty();
        view.forEachRun(
                nanGaps ? OptionalDouble.of(Double.NaN) : zero,
                (piece, values) -> action.accept(values, (int) piece.count()));
    }

    /**
     * Returns minimum, maximum, mean and rms, in one pass over what is stored. Every sample that was written counts alike, whatever its
     * cell's volume. It uses the series' threads, and gives the same bits for any number of them.
     */
    public Summary statistics() {
        return FieldSums.over(view);
    }

    /** Returns the {@link #statistics} as the figures {@code min max mean rms count notFinite}, for a table or a history. */
    public List<Figure> figures() {
        Summary summary = statistics();
        return List.of(
                new Figure("min", summary.minimum(), unit()),
                new Figure("max", summary.maximum(), unit()),
                new Figure("mean", summary.mean(), unit()),
                new Figure("rms", summary.rms(), unit()),
                new Figure("count", (double) summary.count(), ""),
                new Figure("notFinite", (double) summary.notFinite(), ""));
    }

    /**
     * Returns the figure {@code integral}: the sum of each value times its cell's volume, such as a charge from its density.
     * An axis that the field lacks or that is sliced is not integrated over, so a plane gives a figure per length. A
     * thetaMode field is integrated around its axis. Strides are ignored, and a NaN spoils the sum.
     */
    public Figure integral() {
        Integral integral = new Integral(view);
        return new Figure("integral", integral.ofValues(), Unit.product(unit(), integral.volumeUnit()));
    }

    /**
     * Returns the figure {@code energy} of an electric or a magnetic field in vacuum, or of one of its components: the
     * {@link #integral} of ε₀E²/2 or B²/2µ₀. Each component counts at its own points.
     */
    public Figure energy() {
        return FieldEnergy.in(this);
    }

    /**
     * Returns the extremes of blocks of samples, in one pass over what is stored. This is how to shrink a field for a picture.
     *
     * @param mostBlocks for each axis, the number of blocks; an axis with fewer samples has a block for each
     */
    public Extremes extremes(int... mostBlocks) {
        if (mostBlocks.length != axes().size() || Arrays.stream(mostBlocks).anyMatch(most -> most < 1)) {
            throw misuse("the axes " + labels() + " need 1 or more blocks each, not " + Arrays.toString(mostBlocks));
        }
        return Extremes.of(view, mostBlocks);
    }

    /**
     * Returns the value at a point, interpolated linearly between the samples around it; NaN outside the grid, and where one of them
     * was never written.
     *
     * @param point a coordinate for each axis, by its label; a thetaMode field takes {@code x} and {@code y} for {@code r}
     */
    public double valueAt(Map<String, Double> point) {
        return Probe.valueAt(view, point);
    }

    /**
     * Returns the copy that saves this field as a mesh. Slices, ranges and strides of stored values keep their type, unit and
     * attributes, with both parts of complex ones, all modes of a thetaMode mesh and all components of a vector. Anything else,
     * such as a projection or the plane at an angle, becomes a scalar mesh of float64 in SI units.
     */
    public Copy toCopy() {
        return FieldCopy.of(view);
    }

    /** Saves the field as a new series, on the backend that the name gives, and returns warnings. {@link #toCopy} offers more. */
    public List<Problem> writeTo(Path output) {
        return toCopy().writeTo(output);
    }

    /** Saves the field as a new series, with options such as a compression. */
    public List<Problem> writeTo(Path output, Options options) {
        return toCopy().writeTo(output, options);
    }

    /** Returns the name and the axes. */
    @Override
    public String toString() {
        return name() + " " + axes();
    }

    private Box box() {
        return view.box();
    }

    /** Returns the same part of other samples on the same grid. */
    Field with(Samples others) {
        return new Field(view.of(others), nanGaps);
    }

    private Field window(String label, long first, long step, long count, boolean sliced) {
        int index = indexOf(label);
        long length = view.axis(index).length();
        if (first < 0 || first >= length) {
            throw misuse("there is no index " + first + " along " + label + ", which has " + length + " samples");
        }
        return new Field(view.cut(index, first, step, count, sliced), nanGaps);
    }

    private Axis axis(int index) {
        return new Axis(view.axis(index));
    }

    /** Returns an axis' place among those of the samples. */
    int indexOf(String label) {
        for (int index : view.shownAxes()) {
            if (view.all.get(index).label().equals(label)) {
                return index;
            }
        }
        throw misuse("there is no axis '" + label + "'; the axes are " + labels());
    }

    private List<String> labels() {
        return axes().stream().map(Axis::label).toList();
    }

    private Samples thetaPlanes(String wanted, Function<ThetaPlane, Samples> change) {
        if (hasModes()) {
            return samples.withThetaPlanes(change);
        }
        throw misuse(wanted + " can only be chosen for a thetaMode mesh");
    }

    private Field part(ComplexPart part) {
        if (samples.isComplex()) {
            return with(samples.withPart(part));
        }
        throw misuse("the values are real, and have no parts to choose from");
    }

    MisuseException misuse(String what) {
        return new MisuseException(what).at(samples.place());
    }
}
