package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Refinement levels, coarsest first, on the finest grid. Each sample has the value of the finest cell that holds it. */
public final class Overlay extends Derived {
    /** The share of a fine cell that decides for the lower cell on an edge. It exceeds the rounding of float32 grids. */
    private static final double NUDGE = 0.01;

    private final List<List<Coordinates>> grids;
    private final List<Coordinates> axes = new ArrayList<>();

    public Overlay(List<Samples> levels) {
        super(levels);
        grids = levels.stream().map(Samples::axes).toList();
        List<Coordinates> coarsest = grids.get(0);
        for (int level = 0; level < grids.size(); level++) {
            List<Coordinates> grid = grids.get(level);
            if (grid.size() != coarsest.size()
                    || !levels.get(level).unit().equals(unit())
                    || !IntStream.range(0, grid.size()).allMatch(axis -> refines(grid.get(axis), coarsest.get(axis)))) {
                throw new MisuseException("it is no refinement of " + source.name()
                                + ", which takes the same axes and unit, and cells that are no larger")
                        .at(levels.get(level).place());
            }
        }
        for (int axis = 0; axis < coarsest.size(); axis++) {
            Coordinates finest = coarsest.get(axis);
            for (List<Coordinates> grid : grids) {
                finest = refines(grid.get(axis), finest) ? grid.get(axis) : finest;
            }
            axes.add(extended(finest, coarsest.get(axis)));
        }
    }

    private static boolean refines(Coordinates fine, Coordinates coarse) {
        return fine.label().equals(coarse.label())
                && Double.isFinite(coarse.spacing() / fine.spacing())
                && coarse.spacing() / fine.spacing() >= 1;
    }

    /** Continues a fine axis over all cells of a coarse one. */
    private static Coordinates extended(Coordinates fine, Coordinates coarse) {
        double origin = fine.at(0);
        double step = fine.spacing();
        long first = (long) Math.ceil((coarse.at(0) - coarse.spacing() / 2 - origin) / step + NUDGE);
        long last = (long) Math.floor((coarse.at(coarse.length() - 1) + coarse.spacing() / 2 - origin) / step + NUDGE);
        return new Coordinates(
                fine.label(),
                fine.unit(),
                coarse.length() == 0 ? 0 : last - first + 1,
                step,
                fine.position(),
                index -> origin + (first + index) * step);
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Overlay(others);
    }

    @Override
    public List<Coordinates> axes() {
        return axes;
    }

    @Override
    public List<String> assumptions() {
        List<String> assumed = new ArrayList<>(super.assumptions());
        if (IntStream.range(1, sources.size()).anyMatch(this::hasZerosForGaps)) {
            assumed.add(
                    "the file does not tell which cells of a finer level were written; its zeros are taken for gaps");
        }
        return assumed;
    }

    /** Codes declare a level as large as the domain, and write only its patches. Most formats give zeros for the rest. */
    private boolean hasZerosForGaps(int level) {
        Samples samples = sources.get(level);
        return level > 0
                && samples.mesh().filter(Coverage::isKeptIn).isEmpty()
                && (samples instanceof Revolved volume ? volume.source : samples)
                        .coverage()
                        .isComplete()
                && IntStream.range(0, axes.size()).allMatch(axis -> {
                    Coordinates fine = grids.get(level).get(axis);
                    Coordinates coarse = grids.get(0).get(axis);
                    return (double) fine.length() * fine.spacing() / coarse.spacing() >= coarse.length() - 1 - NUDGE;
                });
    }

    @Override
    protected Coverage findCoverage() {
        Box whole = box();
        List<Box> written = new ArrayList<>(source.coverage().isComplete() ? List.of(whole) : List.of());
        for (int level = 0; level < sources.size() && !source.coverage().isComplete(); level++) {
            for (Box cells :
                    sources.get(level).coverage().within(sources.get(level).box())) {
                written.add(samplesIn(cells, grids.get(level), whole));
            }
        }
        return Coverage.of(
                whole, written.stream().filter(box -> box.count() > 0).toList());
    }

    private Box samplesIn(Box cells, List<Coordinates> grid, Box whole) {
        Box inside = whole;
        for (int axis = 0; axis < axes.size(); axis++) {
            Coordinates level = grid.get(axis);
            long first = firstBeyond(axes.get(axis), level.at(cells.offset(axis)) - level.spacing() / 2);
            long end = firstBeyond(axes.get(axis), level.at(cells.end(axis) - 1) + level.spacing() / 2);
            inside = inside.withRange(axis, first, end - first);
        }
        return inside;
    }

    private static long firstBeyond(Coordinates axis, double edge) {
        return axis.firstWhere(index -> (axis.at(index) - edge) / axis.spacing() > NUDGE);
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        List<BoxReader> readers =
                sources.stream().map(level -> new BoxReader(level, Double.NaN)).toList();
        List<Boolean> zerosAreGaps = IntStream.range(0, sources.size())
                .mapToObj(this::hasZerosForGaps)
                .toList();
        return (box, into) -> {
            Arrays.fill(into, 0, (int) box.count(), Double.NaN);
            for (int level = 0; level < readers.size(); level++) {
                paint(grids.get(level), readers.get(level), zerosAreGaps.get(level), box, into);
            }
        };
    }

    private void paint(List<Coordinates> grid, BoxReader reader, boolean zerosAreGaps, Box box, double[] into) {
        long[][] cells = new long[box.rank()][];
        Box needed = box;
        for (int axis = 0; axis < cells.length; axis++) {
            Coordinates fine = axes.get(axis);
            cells[axis] = new long[(int) box.extent(axis)];
            for (int i = 0; i < cells[axis].length; i++) {
                double place = fine.at(box.offset(axis) + i) - NUDGE * fine.spacing();
                cells[axis][i] = grid.get(axis).nearest(place).orElse(-1);
            }
            var range = Arrays.stream(cells[axis]).filter(cell -> cell >= 0).summaryStatistics();
            if (range.getCount() == 0) {
                return;
            }
            needed = needed.withRange(axis, range.getMin(), range.getMax() - range.getMin() + 1);
        }
        double[] values = reader.read(needed);
        int last = cells.length - 1;
        int width = cells[last].length;
        for (int row = 0; row < box.count() / width; row++) {
            long start = -needed.offset(last);
            boolean inside = true;
            for (int axis = last - 1, rest = row; axis >= 0; rest /= cells[axis].length, axis--) {
                long cell = cells[axis][rest % cells[axis].length];
                inside &= cell >= 0;
                start += (cell - needed.offset(axis)) * BoxReader.pitch(needed, axis);
            }
            for (int i = 0; inside && i < width; i++) {
                double value = cells[last][i] < 0 ? Double.NaN : values[(int) (start + cells[last][i])];
                if (!Double.isNaN(value) && !(zerosAreGaps && value == 0)) {
                    into[row * width + i] = value;
                }
            }
        }
    }
}
