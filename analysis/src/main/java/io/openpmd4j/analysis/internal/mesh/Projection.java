package io.openpmd4j.analysis.internal.mesh;

import com.google.common.primitives.Ints;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.unit.Unit;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The integral of a view along one of its axes. Samples that nobody wrote add nothing. */
public final class Projection extends Derived {
    private final View view;

    /** Among all axes of the view's samples, sliced ones included. */
    private final int along;

    private final int[] kept;

    public Projection(View view, int along) {
        super(List.of(view.samples));
        this.view = view;
        this.along = along;
        kept = Arrays.stream(view.shownAxes()).filter(axis -> axis != along).toArray();
    }

    @Override
    protected Samples on(List<Samples> others) {
        return new Projection(view.of(others.get(0)), along);
    }

    @Override
    public String name() {
        return "∫ " + source.name() + " d" + view.axis(along).label();
    }

    @Override
    public String unit() {
        return Unit.product(source.unit(), view.axis(along).unit());
    }

    /** The mesh's geometry no longer tells the volume of a cell. */
    @Override
    public Optional<Mesh> mesh() {
        return Optional.empty();
    }

    @Override
    public List<Coordinates> axes() {
        return IntStream.of(kept).mapToObj(view::axis).toList();
    }

    @Override
    public int costlyAxis() {
        return Ints.indexOf(kept, source.costlyAxis());
    }

    @Override
    protected Coverage findCoverage() {
        List<Box> written = new ArrayList<>();
        for (Box box : view.written()) {
            written.add(View.onAxes(box, kept));
        }
        return Coverage.of(box(), written);
    }

    @Override
    public BiConsumer<Box, double[]> reader(int capacity) {
        double step = Math.abs(view.axis(along).spacing());
        return (box, into) -> {
            View column = view;
            for (int axis = 0; axis < kept.length; axis++) {
                column = column.cut(kept[axis], box.offset(axis), 1, box.extent(axis), false);
            }
            Arrays.fill(into, 0, (int) box.count(), 0);
            Box sums = column.box().withRange(along, 0, 1);
            column.forEachRun(OptionalDouble.of(0), (piece, values) -> {
                // Whatever the piece, its sums are one run too.
                int start = BoxReader.startOf(piece.withRange(along, 0, 1), sums);
                int pitch = BoxReader.pitch(piece, along);
                for (int at = 0; at < piece.count(); start += pitch) {
                    for (long row = 0; row < piece.extent(along); row++) {
                        for (int i = 0; i < pitch; i++) {
                            into[start + i] += values[at++] * step;
                        }
                    }
                }
            });
        };
    }
}
