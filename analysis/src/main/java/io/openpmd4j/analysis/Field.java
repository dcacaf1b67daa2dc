package io.openpmd4j.analysis;

import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.mesh.ComplexPart;
import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.mesh.MeshSamples;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.analysis.internal.mesh.SparseCover;
import io.openpmd4j.analysis.internal.mesh.ThetaPlane;
import io.openpmd4j.analysis.internal.stream.GridGroups;
import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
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
    /** The most samples that are read at once. */
    private static final int PIECE = 1 << 19;

    /** The share of a cell by which rounding may move a point. */
    private static final double ON_SAMPLE = 1e-9;

    private final Samples samples;
    private final List<Coordinates> sampleAxes;
    private final List<Window> windows;
    private final boolean nanGaps;

    /** The samples that are shown along one axis; a slice shows one, and hides the axis. */
    private record Window(long first, long step, long count, boolean sliced) {
        long countBefore(long sample) {
            return sample <= first ? 0 : Math.min(count, (sample - first - 1) / step + 1);
        }
    }

    Field(Samples samples) {
        nanGaps = false;
        this.samples = samples;
        sampleAxes = samples.axes();
        windows = sampleAxes.stream()
                .map(axis -> new Window(0, 1, axis.length(), false))
                .toList();
    }

    private Field(Samples samples, List<Coordinates> sampleAxes, List<Window> windows, boolean nanGaps) {
        this.nanGaps = nanGaps;
        this.samples = samples;
        this.sampleAxes = sampleAxes;
        this.windows = windows;
    }

    /** Returns a scalar mesh. */
    public static Field of(Mesh mesh) {
        return of(mesh, Mesh.SCALAR);
    }

    /**
     * Returns a component of a mesh; of a complex one, the magnitude.
     *
     * <p>A thetaMode mesh also has the Cartesian components {@code x} and {@code y}. It gives the sum of its modes in the
     * plane through the axis at the angle 0, where negative r is the far side of the axis.
     */
    public static Field of(Mesh mesh, String component) {
        List<String> names = mesh.componentNames();
        boolean hasModes = mesh.grid().geometry().equals(Grid.THETA_MODE)
                && !names.isEmpty()
                && mesh.component(names.get(0)).box().rank() == 3;
        return new Field(
                hasModes
                        ? new ThetaPlane(mesh, component, 0, OptionalInt.empty(), ComplexPart.MAGNITUDE)
                        : new MeshSamples(mesh, mesh.component(component), ComplexPart.MAGNITUDE));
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
        List<Axis> axes = new ArrayList<>();
        for (int i = 0; i < windows.size(); i++) {
            if (!windows.get(i).sliced()) {
                axes.add(axis(i));
            }
        }
        return List.copyOf(axes);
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
                        .orElseThrow(() -> misuse(label + " = " + position + " is outside the grid, with " + axis)));
    }

    /** Returns the samples whose coordinate on an axis lies between two positions, both included. */
    public Field between(String label, double from, double to) {
        Axis axis = axis(label);
        long first = axis.samples.below(axis.spacing() < 0 ? to : from);
        long last = axis.samples.below(axis.spacing() < 0 ? from : to);
        while (first <= last
                && first < axis.length()
                && !(axis.coordinate(first) >= from && axis.coordinate(first) <= to)) {
            first++;
        }
        if (first > last || axis.length() == 0) {
            throw misuse("no sample lies between " + from + " and " + to + "; the grid has " + axis);
        }
        return window(label, first, 1, last - first + 1, false);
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
        return new Field(thetaPlane("an angle").atAngle(radians), sampleAxes, windows, nanGaps);
    }

    /** Returns what one azimuthal mode contributes to a thetaMode field. */
    public Field mode(int mode) {
        return new Field(thetaPlane("a mode").withOnlyMode(mode), sampleAxes, windows, nanGaps);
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
        return new Field(samples, sampleAxes, windows, true);
    }

    /** Returns the number of samples that nobody wrote. It reads no values. */
    public long unwrittenCount() {
        if (box().count() == 0 || samples.coverage().isComplete()) {
            return 0;
        }
        return box().count()
                - samples.coverage().within(span(box())).stream()
                        .mapToLong(written -> shown(written).count())
                        .sum();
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
        if (box().count() > 0) {
            Box largest = largestPiece();
            box().split(largest.count())
                    .forEach(reader(
                            largest,
                            nanGaps ? OptionalDouble.of(Double.NaN) : OptionalDouble.empty(),
                            (piece, values) -> action.accept(values, (int) piece.count())));
        }
    }

    /**
     * Returns minimum, maximum, mean and rms, in one pass over what is stored. Every sample that was written counts alike, whatever its
     * cell's volume. It uses the series' threads, and gives the same bits for any number of them.
     */
    public Summary statistics() {
        long count = box().count();
        if (count == 0) {
            return new Moments().summary();
        }
        if (samples.isUniform()) {

            // Adding zero drops the sign of a zero, as the pass over stored values does.
            return Moments.repeated(firstValue() + 0.0, count).summary();
        }
        Box largest = largestPiece();
        Supplier<Function<List<Box>, Moments>> workers = () -> {
            FieldSums sums = new FieldSums(count);
            Consumer<Box> reader =
                    reader(largest, OptionalDouble.of(0), (piece, values) -> sums.add(values, (int) piece.count()));
            return parts -> {
                parts.forEach(reader);
                return sums.finish();
            };
        };

        Moments moments = new Moments();
        OrderedTasks.run(samples.threads(), storedPieces(), workers, moments::merge);
        moments.merge(Moments.repeated(0, count - unwrittenCount() - moments.size()));
        return moments.summary();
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
     * Returns the extremes of blocks of samples, in one pass over what is stored. This is how to shrink a field for a picture.
     *
     * @param mostBlocks for each axis, the number of blocks; an axis with fewer samples has a block for each
     */
    public Extremes extremes(int... mostBlocks) {
        if (mostBlocks.length != axes().size() || Arrays.stream(mostBlocks).anyMatch(most -> most < 1)) {
            throw misuse("the axes " + labels() + " need 1 or more blocks each, not " + Arrays.toString(mostBlocks));
        }
        Extremes extremes = new Extremes(Box.whole(shape()), mostBlocks, samples.place());
        if (box().count() > 0 && samples.isUniform()) {
            extremes.addToRest(firstValue());
        } else if (box().count() > 0) {
            Consumer<Box> reader = reader(
                    largestPiece(),
                    OptionalDouble.of(Double.NaN),
                    (piece, values) -> extremes.add(withoutSlices(piece), values));
            storedPieces().forEachRemaining(parts -> parts.forEach(reader));
            if (samples.coverage().isComplete()) {
                extremes.addToRest(0);
            }
        }
        return extremes;
    }

    /**
     * Returns the value at a point, interpolated linearly between the samples around it; NaN outside the grid, and where one of them
     * was never written.
     *
     * @param point a coordinate for each axis, by its label; a thetaMode field takes {@code x} and {@code y} for {@code r}
     */
    public double valueAt(Map<String, Double> point) {
        if (samples instanceof ThetaPlane plane
                && !point.containsKey(plane.radialLabel())
                && (point.containsKey("x") || point.containsKey("y"))) {
            double x = point.getOrDefault("x", 0.0);
            double y = point.getOrDefault("y", 0.0);
            Map<String, Double> inPlane = new HashMap<>(point);
            inPlane.keySet().removeAll(Set.of("x", "y"));
            inPlane.put(plane.radialLabel(), Math.hypot(x, y));
            return atAngle(Math.atan2(y, x)).valueAt(inPlane);
        }
        if (!point.keySet().equals(Set.copyOf(labels()))) {
            throw misuse("a point needs the coordinates " + labels() + ", not " + point.keySet());
        }
        return withNanGaps().interpolate(point);
    }

    /** Returns the name and the axes. */
    @Override
    public String toString() {
        return name() + " " + axes();
    }

    private double interpolate(Map<String, Double> point) {
        if (axes().isEmpty()) {
            return load()[0];
        }
        Axis axis = axes().get(0);
        double position = point.getOrDefault(axis.label(), Double.NaN);
        if (axis.nearest(position).isEmpty()) {
            return Double.NaN;
        }
        long low = axis.samples.below(position);
        double value = slice(axis.label(), low).interpolate(point);
        double share = low + 1 == axis.length()
                ? 0
                : (position - axis.coordinate(low)) / (axis.coordinate(low + 1) - axis.coordinate(low));
        if (!(share > 0)) {
            return value;
        }
        double next = slice(axis.label(), low + 1).interpolate(point);
        double between = value + share * (next - value);
        // A point on a sample, however it was rounded, does not depend on a neighbour that is missing.
        return Double.isNaN(between) && Math.min(share, 1 - share) < ON_SAMPLE ? (share < 0.5 ? value : next) : between;
    }

    private Box box() {
        return Box.whole(windows.stream().mapToLong(Window::count).toArray());
    }

    /** Returns the largest piece for which the samples that it spans, skipped ones included, are no more than PIECE. */
    private Box largestPiece() {
        long[] extent = new long[windows.size()];
        Arrays.fill(extent, 1);
        long spanned = 1;
        for (int axis = windows.size() - 1; axis >= 0; axis--) {
            Window window = windows.get(axis);
            extent[axis] = Math.min(window.count(), (PIECE / spanned - 1) / window.step() + 1);
            spanned *= (extent[axis] - 1) * window.step() + 1;
            if (extent[axis] < window.count()) {
                break;
            }
        }
        return Box.whole(extent);
    }

    /** Returns pieces outside which all samples are zero or missing, in groups that do not depend on the file. */
    private GridGroups storedPieces() {
        // Listing the blocks would cost a small field more than it can save.
        List<Box> stored = box().count() <= PIECE
                ? List.of(box())
                : samples.stored().stream()
                        .map(this::shown)
                        .filter(box -> box.count() > 0)
                        .toList();
        return new GridGroups(new SparseCover(stored), largestPiece().extent());
    }

    private double firstValue() {
        double[] value = new double[1];
        samples.reader(1).accept(span(box().split(1).iterator().next()), value);
        return value[0];
    }

    private Box withoutSlices(Box piece) {
        int[] kept = IntStream.range(0, piece.rank())
                .filter(axis -> !windows.get(axis).sliced())
                .toArray();
        return Box.of(
                Arrays.stream(kept).mapToLong(piece::offset).toArray(),
                Arrays.stream(kept).mapToLong(piece::extent).toArray());
    }

    /**
     * Returns what reads pieces and hands them and their values to an action. It serves one thread.
     *
     * @param gap the value for samples that nobody wrote; without one they stay as they load
     */
    private Consumer<Box> reader(Box largest, OptionalDouble gap, BiConsumer<Box, double[]> action) {
        double[] values = new double[(int) span(largest).count()];
        BiConsumer<Box, double[]> reader = samples.reader(values.length);
        boolean marksGaps = gap.isPresent() && !samples.coverage().isComplete();
        return piece -> {
            Box span = span(piece);
            reader.accept(span, values);
            if (marksGaps) {
                BitSet gaps = samples.coverage().gapsIn(span);
                for (int from = gaps.nextSetBit(0); from >= 0; ) {
                    int to = gaps.nextClearBit(from);
                    Arrays.fill(values, from, to, gap.getAsDouble());
                    from = gaps.nextSetBit(to);
                }
            }
            if (span.count() > piece.count()) {
                thin(values, piece, span);
            }
            action.accept(piece, values);
        };
    }

    /** Returns the piece that shows samples of a box. */
    private Box shown(Box stored) {
        long[] offset = new long[windows.size()];
        long[] extent = new long[windows.size()];
        for (int axis = 0; axis < offset.length; axis++) {
            offset[axis] = windows.get(axis).countBefore(stored.offset(axis));
            extent[axis] = windows.get(axis).countBefore(stored.end(axis)) - offset[axis];
        }
        return Box.of(offset, extent);
    }

    private Box span(Box piece) {
        long[] offset = new long[piece.rank()];
        long[] extent = new long[piece.rank()];
        for (int axis = 0; axis < offset.length; axis++) {
            Window window = windows.get(axis);
            offset[axis] = window.first() + piece.offset(axis) * window.step();
            extent[axis] = (piece.extent(axis) - 1) * window.step() + 1;
        }
        return Box.of(offset, extent);
    }

    /** Moves the samples that the strides keep to the front. */
    private void thin(double[] values, Box piece, Box span) {
        for (int target = 0; target < piece.count(); target++) {
            long rest = target;
            long source = 0;
            long pitch = 1;
            for (int axis = piece.rank() - 1; axis >= 0; axis--) {
                source += rest % piece.extent(axis) * windows.get(axis).step() * pitch;
                rest /= piece.extent(axis);
                pitch *= span.extent(axis);
            }
            values[target] = values[(int) source];
        }
    }

    private Field window(String label, long first, long step, long count, boolean sliced) {
        int index = indexOf(label);
        Window old = windows.get(index);
        if (first < 0 || first >= old.count()) {
            throw misuse("there is no index " + first + " along " + label + ", which has " + old.count() + " samples");
        }
        Window[] changed = windows.toArray(Window[]::new);
        changed[index] = new Window(old.first() + first * old.step(), old.step() * step, count, sliced);
        return new Field(samples, sampleAxes, Arrays.asList(changed), nanGaps);
    }

    private Axis axis(int index) {
        Window window = windows.get(index);
        return new Axis(sampleAxes.get(index).window(window.first(), window.step(), window.count()));
    }

    private int indexOf(String label) {
        for (int i = 0; i < windows.size(); i++) {
            if (!windows.get(i).sliced() && sampleAxes.get(i).label().equals(label)) {
                return i;
            }
        }
        throw misuse("there is no axis '" + label + "'; the axes are " + labels());
    }

    private List<String> labels() {
        return axes().stream().map(Axis::label).toList();
    }

    private ThetaPlane thetaPlane(String wanted) {
        if (samples instanceof ThetaPlane plane) {
            return plane;
        }
        throw misuse(wanted + " can only be chosen for a thetaMode mesh");
    }

    private Field part(ComplexPart part) {
        if (samples.isComplex()) {
            return new Field(samples.withPart(part), sampleAxes, windows, nanGaps);
        }
        throw misuse("the values are real, and have no parts to choose from");
    }

    private MisuseException misuse(String what) {
        return new MisuseException(what).at(samples.place());
    }
}
