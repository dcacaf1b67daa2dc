package io.openpmd4j.testdata;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.options.Options;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** What a stream must do in each encoding. */
public abstract class StreamContract extends Subject {
    @Override
    protected final boolean followsWindowsRules() {
        return false;
    }

    /** Several iterations are open at a time, and a reader gets them in the order of their commits. */
    @Test
    public final void randomTreesArriveAsTheyWereStored() {
        Map<Long, RandomTree> models = new ConcurrentHashMap<>();
        List<Long> committed = new ArrayList<>();
        List<Long> received = new ArrayList<>();
        Series series = Series.create(path(), options().withPlainTree(true).withBufferBytes(2048));
        try (Follower follower = Follower.open(path(), Options.defaults(), Duration.ofMinutes(1))) {
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> write(series, models, committed), Workers.daemons());
            for (Iteration iteration : follower) {
                requireNonNull(models.get(iteration.index())).assertMatches(iteration);
                received.add(iteration.index());
            }
            writer.join();
            assertThat(follower.series().problems()).isEmpty();
        }
        assertThat(received).hasSizeGreaterThan(10).isEqualTo(committed);
    }

    private void write(Series series, Map<Long, RandomTree> models, List<Long> committed) {
        Random random = new Random(Long.getLong("stream.seed", 1));
        List<Iteration> open = new ArrayList<>();
        try (series) {
            series.root().setAttribute("openPMD", "1.1.0");
            for (int change = 0; change < Integer.getInteger("stream.changes", 1500) || !open.isEmpty(); change++) {
                if (open.isEmpty() || (open.size() < 3 && random.nextInt(60) == 0)) {
                    Iteration iteration = series.createIteration(random.nextLong());
                    models.put(iteration.index(), new RandomTree(this, random, iteration));
                    open.add(iteration);
                }
                Iteration iteration = open.get(random.nextInt(open.size()));
                int action = random.nextInt(100);
                if (action == 0) {
                    open.remove(iteration);
                    iteration.discard();
                } else if (action < 4) {
                    open.remove(iteration);
                    committed.add(iteration.index());
                    iteration.commit();
                } else if (action < 10) {
                    series.flush();
                } else {
                    requireNonNull(models.get(iteration.index())).change();
                }
            }
        }
    }
}
