package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every backend and encoding leaves after a kill, a power cut or a full disk, at every single operation of a run. */
public abstract class CrashContract extends RestartContract {
    /** The run has batches, an iteration that stays open across flushes, a discard, an append and a restart. */
    private static final class Run {
        /** Acknowledged, and not being removed. */
        final Set<Long> promised = new TreeSet<>();
        /** Committed, and not known to be removed. */
        final Set<Long> allowed = new TreeSet<>();

        void write(Path path, Options options) {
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
    }

    /** One state of the disk, with what a reader must and may find in it. */
    protected record Wreck(String when, SimulatedDisk disk, Set<Long> promised, Set<Long> allowed) {
        Wreck(String when, SimulatedDisk disk, Run run) {
            this(when, disk, Set.copyOf(run.promised), Set.copyOf(run.allowed));
        }
    }

    @Test
    public void killAtAnyOperationLosesNoCommitAndShowsNoPartialIteration() {
        kills().forEach(this::assertRecovers);
    }

    @Test
    public void powerLossAtAnyOperationLosesNoSyncedCommit() {
        Random random = new Random(5);
        SimulatedDisk disk = new SimulatedDisk(directory);
        Run run = new Run();
        List<Wreck> wrecks = new ArrayList<>();
        SimulatedDisk.Observer cut = (operation, torn) -> {
            for (double chance : torn ? new double[] {0.5} : new double[] {0, 0.5}) {
                wrecks.add(new Wreck(
                        "power lost before " + operation + ", keeping " + chance,
                        disk.afterPowerLoss(random, chance),
                        run));
            }
        };
        disk.observe(cut);
        onDisk(disk, () -> run.write(path(), options().withThreads(1).withDurability(Durability.SYNC)));
        cut.before("the end", false);
        wrecks.forEach(this::assertRecovers);
    }

    @Test
    public void fullDiskAtAnyOperationIsReportedAndLosesNoCommit() {
        SimulatedDisk roomy = new SimulatedDisk(directory);
        onDisk(roomy, () -> new Run().write(path(), options().withThreads(1)));
        for (long operation = 0; operation < roomy.operations(); operation++) {
            SimulatedDisk disk = new SimulatedDisk(directory);
            disk.fillUpAt(operation);
            Run run = new Run();
            Throwable failure = catchThrowable(() ->
                    onDisk(disk, () -> run.write(path(), options().withThreads(1))));
            // Only deleting may be left to do; if the run then succeeds, all that it promised is checked below.
            if (failure != null) {
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("No space left");
            }
            assertRecovers(new Wreck("full from operation " + operation, disk.afterKill(), run));
        }
    }

    /** Returns the state before each operation of the run, and in the middle of each write that can tear. */
    protected final List<Wreck> kills() {
        SimulatedDisk disk = new SimulatedDisk(directory);
        Run run = new Run();
        List<Wreck> wrecks = new ArrayList<>();
        disk.observe((operation, torn) ->
                wrecks.add(new Wreck((torn ? "killed during " : "killed before ") + operation, disk.afterKill(), run)));
        onDisk(disk, () -> run.write(path(), options().withThreads(1)));
        assertThat(run.promised).containsExactly(0L, 10L, 15L);
        wrecks.add(new Wreck("not killed", disk.afterKill(), run));
        return wrecks;
    }

    private void assertRecovers(Wreck wreck) {
        try {
            onDisk(wreck.disk(), () -> {
                boolean exists =
                        !Locator.toWrite(path(), options()).containers().isEmpty();
                List<Long> found = exists ? Sample.wholeIterations(path()) : List.of();
                assertThat(found).containsAll(wreck.promised()).isSubsetOf(wreck.allowed());
                try (Series series = append()) {
                    Sample.write(series, 99);
                }
                assertThat(Sample.wholeIterations(path()))
                        .isEqualTo(Stream.concat(found.stream(), Stream.of(99L)).toList());
            });
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(wreck.when() + ": " + e.getMessage(), e);
        }
    }

    final void onDisk(SimulatedDisk disk, Runnable action) {
        Mounts.Mount mount = Mounts.mount(directory, disk);
        try (mount) {
            action.run();
        }
    }
}
