package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A run to be stopped at any point. It has batches, an iteration that stays open across flushes, a discard, an append and a restart. */
public final class CrashRun {
    /** Acknowledged, and not being removed. */
    public final Set<Long> promised = new TreeSet<>();
    /** Committed, and not known to be removed. */
    public final Set<Long> allowed = new TreeSet<>();

    public void write(Path path, Options options) {
        try (Series series = Series.create(path, options)) {
            commit(series, Sample.fill(series.createIteration(0)), true);
        }
        try (Series series = Series.append(path, options.withBatch(2));
                Iteration lingering = Sample.fill(series.createIteration(30))) {
            commit(series, Sample.fill(series.createIteration(10)), false);
            commit(series, Sample.fill(series.createIteration(20)), true);
            Iteration dropped = Sample.fill(series.createIteration(25));
            try (dropped) {
                series.flush();
                dropped.discard();
            }
            commit(series, lingering, true);
        }
        try (Series series = Series.append(path, options)) {
            promised.removeIf(index -> index > 10);
            series.truncateAfter(10);
            allowed.removeIf(index -> index > 10);
            series.setAuthor("restarted");
            commit(series, Sample.fill(series.createIteration(15)), true);
        }
    }

    private void commit(Series series, Iteration iteration, boolean flush) {
        allowed.add(iteration.index());
        iteration.commit();
        if (flush) {
            series.flush();
            promised.addAll(allowed);
        }
    }

    /** Checks what a stopped run has left, and that it can be continued. */
    public static void assertRecovers(Path path, Options options, Set<Long> promised, Set<Long> allowed) {
        boolean exists = !Locator.toWrite(path, options).containers().isEmpty();
        List<Long> found = exists ? wholeIterations(path, options) : List.of();
        assertThat(found).containsAll(promised).isSubsetOf(allowed);
        try (Series series = Series.append(path, options)) {
            Sample.write(series, 99);
        }
        assertThat(wholeIterations(path, options))
                .isEqualTo(Stream.concat(found.stream(), Stream.of(99L)).toList());
    }

    private static List<Long> wholeIterations(Path path, Options options) {
        try (Series series = Series.open(path, Options.defaults().withStorage(options.storage()))) {
            return Sample.wholeIterations(series);
        }
    }
}
