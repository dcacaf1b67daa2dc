package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** All that every backend and encoding must do on a local disk. A subclass names the series and declares its gaps. */
public abstract class BackendContract extends EditContract {

    @Test
    public void aSeriesHasOneWriter() {
        try (Series series = create()) {
            Sample.write(series, 1, 2);
            assertThatThrownBy(this::append)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("another writer");
        }
    }

    @Test
    public void aFollowerGetsEachIterationOnceAndEndsWithTheWriter() {
        List<Long> seen = new ArrayList<>();
        Series series = create();
        Sample.write(series, 5);
        try (series;
                Follower follower = Follower.open(path(), Options.defaults(), Duration.ofMinutes(1))) {
            for (Iteration iteration : follower) {
                Sample.assertWhole(iteration);
                seen.add(iteration.index());
                if (seen.size() < 4) {
                    Sample.write(series, iteration.index() - 1);
                } else {
                    series.close();
                }
            }
            assertThat(follower.timedOut()).isFalse();
        }
        assertThat(seen).containsExactly(5L, 4L, 3L, 2L);
    }

    @Test
    public void oneOfManyIterationsIsReadWithoutTheOthersAndNoFileStaysOpen() {
        int count = 200;
        try (CountingStorage counts = new CountingStorage(directory)) {
            try (Series series = Series.create(path(), options().withBatch(count))) {
                List<Iteration> open = LongStream.range(0, count)
                        .mapToObj(index -> Sample.fill(series.createIteration(index)))
                        .toList();
                long flushes = series.statistics().flushes();
                series.flush();
                series.flush();
                assertThat(series.statistics().flushes()).isEqualTo(flushes + 1);
                open.forEach(Iteration::commit);
            }
            assertThat(counts.syncs).hasValue(0);
            assertThat(counts.peakOpenFiles).hasValueLessThan(100);
            counts.reset();
            try (Series series = open()) {
                Sample.assertWhole(series.iteration(count - 1));
                assertThat(counts.opened).hasSizeLessThan(30);
                assertThat(Sample.wholeIterations(series)).hasSize(count);
            }
            assertThat(counts.peakOpenFiles).hasValueLessThan(100);
            assertThat(counts.openFiles).hasValue(0);
        }
    }
}
