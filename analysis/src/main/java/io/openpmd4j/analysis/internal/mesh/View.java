package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.analysis.internal.stream.GridGroups;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The slices, ranges and strides that are taken of some samples. Its pieces count the shown samples, and keep sliced axes. */
public final class View {
    /** The most samples that are read at once. */
    private static final int PIECE = 1 << 19;

    public final Samples samples;

    /** The axes of the samples, before anything is taken. */
    public final List<Coordinates> all;

    private final List<Window> windows;

    /**
     * The samples that are shown along one axis; a slice shows one, and hides the axis.
     *
     * @param end where the region ends that they stand for. A stride may show none of its last samples
     */
    private record Window(long first, long step, long count, long end, boolean sliced) {
        long countBefore(long sample) {
            return sample <= first ? 0 : Math.min(count, (sample - first - 1) / step + 1);
        }
    }

    public View(Samples samples) {
        this.samples = samples;
        all = samples.axes();
        windows = all.stream()
                .map(axis -> new Window(0, 1, axis.length(), axis.length(), false))
                .toList();
    }

    private View(Samples samples, List<Coordinates> all, List<Window> windows) {
        this.samples = samples;
        this.all = all;
        this.windows = windows;
    }

    /** Returns the same view of other samples on the same grid. */
    public View of(Samples others) {
        return new View(others, all, windows);
    }

    /** Returns a part of what an axis shows now. */
    public View cut(int axis, long first, long step, long count, boolean sliced) {
        Window old = windows.get(axis);
        List<Window> changed = new ArrayList<>(windows);
        long start = old.first() + first * old.step();
        long pitch = old.step() * step;
        boolean keepsEnd = !sliced && first + count * step >= old.count();
        long end = keepsEnd ? old.end() : start + (count - 1) * pitch + 1;
        changed.set(axis, new Window(start, pitch, count, end, sliced));
        return new View(samples, all, changed);
    }

    public Coordinates axis(int index) {
        Window window = windows.get(index);
        return all.get(index).window(window.first(), window.step(), window.count());
    }

    long first(int axis) {
        return windows.get(axis).first();
    }

    public long step(int axis) {
        return windows.get(axis).step();
    }

    public boolean isSliced(int axis) {
        return windows.get(axis).sliced();
    }

    /** Returns the axes that are not sliced. */
    public int[] shownAxes() {
        return IntStream.range(0, all.size()).filter(axis -> !isSliced(axis)).toArray();
    }

    /** Returns whether anything is left out. */
    public boolean isPartial() {
        return shownAxes().length < all.size() || !box().equals(samples.box());
    }

    /** Returns whether the region leaves out samples at its start, or at its end. Strides do not count. */
    boolean isCut(int axis, boolean atEnd) {
        return atEnd
                ? last(axis) + 1 < all.get(axis).length()
                : windows.get(axis).first() > 0;
    }

    /** Returns the outer edge of the region's first cell, or of its last. */
    double edge(int axis, boolean atEnd) {
        Coordinates cells = all.get(axis);
        return cells.at(atEnd ? last(axis) : windows.get(axis).first()) + (atEnd ? 0.5 : -0.5) * cells.spacing();
    }

    public Box box() {
        return Box.whole(windows.stream().mapToLong(Window::count).toArray());
    }

    /** Returns the pieces that hold data. They are not empty, and do not overlap. */
    public List<Box> written() {
        return box().count() == 0 ? List.of() : shown(samples.coverage().within(span(box())));
    }

    public long unwrittenCount() {
        return box().count() == 0 || samples.coverage().isComplete()
                ? 0
                : box().count() - written().stream().mapToLong(Box::count).sum();
    }

    /** Hands pieces and their values to an action, in row-major order. */
    public void forEachRun(OptionalDouble gap, BiConsumer<Box, double[]> action) {
        if (box().count() == 0) {
            return;
        }
        Box run = largestPiece(-1);
        int costly = samples.costlyAxis();
        if (costly < 0 || run.extent(costly) == box().extent(costly)) {
            box().split(run.count()).forEach(reader(run, gap, action));
            return;
        }
        Box bundle = largestPiece(costly);
        try (LineFile file = new LineFile(box(), costly, samples.place())) {
            LineFile.bundles(box(), costly, bundle.count()).forEach(reader(bundle, gap, file::append));
            double[] values = new double[(int) run.count()];
            for (Box piece : box().split(run.count())) {
                file.read(piece, values);
                action.accept(piece, values);
            }
        }
    }

    /** Returns pieces outside which all samples are zero or missing, in groups that do not depend on the file. */
    public GridGroups storedPieces() {
        // Listing the blocks would cost a small field more than it can save.
        boolean whole = box().count() <= PIECE || samples.costlyAxis() >= 0;
        return new GridGroups(
                new SparseCover(whole ? List.of(box()) : shown(samples.stored())),
                largestPiece(samples.costlyAxis()).extent());
    }

    /** Returns what reads those of {@link #storedPieces}, and hands them and their values to an action. It serves one thread. */
    public Consumer<Box> reader(double gap, BiConsumer<Box, double[]> action) {
        return reader(largestPiece(samples.costlyAxis()), OptionalDouble.of(gap), action);
    }

    public double firstValue() {
        double[] value = new double[1];
        samples.reader(1).accept(span(box().split(1).iterator().next()), value);
        return value[0];
    }

    /** Returns a box with only some of its axes. */
    public static Box onAxes(Box box, int[] axes) {
        return Box.of(
                Arrays.stream(axes).mapToLong(box::offset).toArray(),
                Arrays.stream(axes).mapToLong(box::extent).toArray());
    }

    private long last(int axis) {
        return windows.get(axis).end() - 1;
    }

    /**
     * Returns the largest piece for which the samples that it spans, skipped ones included, are no more than PIECE.
     *
     * @param whole an axis that the piece spans whatever its length, or -1
     */
    private Box largestPiece(int whole) {
        long[] extent = new long[windows.size()];
        Arrays.fill(extent, 1);
        long spanned = 1;
        if (whole >= 0) {
            extent[whole] = windows.get(whole).count();
            spanned = (extent[whole] - 1) * windows.get(whole).step() + 1;
        }
        for (int axis = extent.length - 1; axis >= 0 && spanned <= PIECE; axis--) {
            if (axis != whole) {
                Window window = windows.get(axis);
                extent[axis] = Math.min(window.count(), (PIECE / spanned - 1) / window.step() + 1);
                spanned *= (extent[axis] - 1) * window.step() + 1;
                if (extent[axis] < window.count()) {
                    break;
                }
            }
        }
        return Box.whole(extent);
    }

    /** Without a value for gaps, they stay as they load. */
    private Consumer<Box> reader(Box largest, OptionalDouble gap, BiConsumer<Box, double[]> action) {
        double[] values = new double[(int) span(largest).count()];
        BiConsumer<Box, double[]> reader = samples.reader(values.length);
        return piece -> {
            Box span = span(piece);
            reader.accept(span, values);
            if (gap.isPresent()) {
                BoxReader.fillGaps(samples.coverage(), span, values, gap.getAsDouble());
            }
            if (span.count() > piece.count()) {
                thin(values, piece, span);
            }
            action.accept(piece, values);
        };
    }

    /** Returns the pieces that show samples of some boxes. */
    private List<Box> shown(List<Box> stored) {
        return stored.stream().map(this::shown).filter(box -> box.count() > 0).toList();
    }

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
}
