package io.openpmd4j.spark.internal.write;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.spark.internal.read.ColumnMetadata;
import io.openpmd4j.spark.internal.read.Rows;
import io.openpmd4j.spark.internal.read.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.types.Metadata;

/**
 * The mesh or species that rows were read from. Its units, grid and attributes give their numbers a meaning, and may differ
 * from iteration to iteration, so a column's metadata has only those of the newest.
 */
final class Origin implements AutoCloseable {
    private final Source source;
    private final Series series;

    /** Whether the columns iteration and iteration_time are as they were read. */
    private final boolean byIndex;

    private final boolean byTime;

    /** The iterations that rows can be from, which are looked at once however many are written. */
    private final Supplier<List<Rows>> everyIteration = Suppliers.memoize(this::readEveryIteration);

    private final Supplier<ListMultimap<Double, Rows>> atTime = Suppliers.memoize(this::indexByTime);

    private Origin(Source source, Series series, List<Metadata> columns, Layout layout) {
        this.source = source;
        this.series = series;
        byIndex = layout.iteration() >= 0 && isAsRead(source, columns.get(layout.iteration()), Rows.ITERATION);
        byTime = layout.time() >= 0 && isAsRead(source, columns.get(layout.time()), Rows.TIME);
    }

    private static boolean isAsRead(Source source, Metadata column, String name) {
        return source.gave(column) && ColumnMetadata.nameAsRead(column).equals(name);
    }

    /** Returns nothing for a series that is gone, if the rows can do without it. */
    static Optional<Origin> open(Source source, List<Metadata> columns, Layout layout) {
        try {
            return Optional.of(new Origin(source, source.open(), columns, layout));
        } catch (OpenPmdException e) {
            if (saysAll(source, layout)) {
                return Optional.empty();
            }
            throw new MisuseException(
                    "the rows take their " + (source.si() ? "grid" : "attributes") + " from " + source.label()
                            + ", which cannot be opened; set the option attributes to drop to do without",
                    e);
        }
    }

    /** Values in SI units need nothing of their series, if coordinates give the grid. */
    private static boolean saysAll(Source source, Layout layout) {
        return source.si() && layout.axes().stream().noneMatch(MeshAxis::needsItsSeries);
    }

    /** Returns the columns as they are in an iteration. */
    Layout layoutIn(long index, Layout layout) {
        return byIndex && series.hasIteration(index)
                ? source.rows(series.iteration(index)).map(layout::in).orElse(layout)
                : layout;
    }

    /** Refuses rows whose numbers may mean something else than their columns say. Returns where they are from if they are raw. */
    Optional<Match> match(long index, Layout layout, Tally tally) {
        if (saysAll(source, layout)) {
            return Optional.empty();
        }
        List<Rows> candidates = candidates(index, tally);
        for (Rows rows : candidates) {
            if (!layout.fields().stream().allMatch(field -> field.meansTheSameAs(field.in(rows)))
                    || !layout.axes().stream().allMatch(axis -> axis.meansTheSameAs(axis.in(rows)))) {
                throw new MisuseException("its units, weighting or grid are not those of the newest iteration; keep"
                                + " its column iteration, or read in SI units and keep any coordinates")
                        .at(rows.node().toString());
            }
        }
        return source.si() ? Optional.empty() : Optional.of(new Match(source, candidates));
    }

    @Override
    public void close() {
        series.close();
    }

    private List<Rows> candidates(long index, Tally tally) {
        if (byIndex) {
            return series.hasIteration(index)
                    ? rowsIn(series.iteration(index)).stream().toList()
                    : List.of();
        }
        if (byTime && !tally.times.isEmpty() && tally.times.size() < Tally.MAX_TIMES) {
            return tally.times.stream()
                    .flatMap(time -> atTime.get().get(time).stream())
                    .toList();
        }
        return tally.rows == 0 ? List.of() : everyIteration.get();
    }

    private List<Rows> readEveryIteration() {
        return series.iterations().stream()
                .flatMap(iteration -> rowsIn(iteration).stream())
                .toList();
    }

    private ListMultimap<Double, Rows> indexByTime() {
        return Multimaps.index(everyIteration.get(), rows -> source.timeOf(rows.iteration()));
    }

    /** No row is from an iteration that is broken or empty. */
    private Optional<Rows> rowsIn(Iteration iteration) {
        try {
            return source.rows(iteration).filter(rows -> rows.shape().count() > 0);
        } catch (DamagedDataException e) {
            return Optional.empty();
        }
    }
}
