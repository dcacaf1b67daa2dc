package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Series;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.options.Durability;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every backend and encoding leaves after a kill, a power cut or a full disk, at every single operation of a run. */
public abstract class CrashContract extends RestartContract {

    /** One state of the disk, with what a reader must and may find in it. */
    protected record Wreck(String when, SimulatedDisk disk, Set<Long> promised, Set<Long> allowed) {
        Wreck(String when, SimulatedDisk disk, CrashRun run) {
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
        CrashRun run = new CrashRun();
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
        onDisk(roomy, () -> new CrashRun().write(path(), options().withThreads(1)));
        for (long operation = 0; operation < roomy.operations(); operation++) {
            SimulatedDisk disk = new SimulatedDisk(directory);
            disk.fillUpAt(operation);
            CrashRun run = new CrashRun();
            Throwable failure = catchThrowable(() ->
                    onDisk(disk, () -> run.write(path(), options().withThreads(1))));
            // Only deleting may be left to do; if the run then succeeds, all that it promised is checked below.
            if (failure != null) {
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("No space left");
            }
            assertRecovers(new Wreck("full from operation " + operation, disk.afterKill(), run));
        }
    }

    @Test
    public void aFailedReadOrLookUpNeverMakesAWriterDropWhatIsStored() {
        SimulatedDisk original = new SimulatedDisk(directory);
        on(original, () -> {
            try (Series series = create()) {
                Sample.write(series, 1, 2);
            }
            return null;
        });
        Supplier<Object> restart = () -> {
            try (Series series = Series.append(path(), options().withThreads(1))) {
                Sample.write(series, 3);
            }
            return 3;
        };
        FailingStorage sound = new FailingStorage(original.afterKill(), -1);
        on(sound, restart);
        for (long request = 0; request < sound.requests(); request++) {
            SimulatedDisk disk = original.afterKill();
            FailingStorage failing = new FailingStorage(disk, request);
            Throwable failure = catchThrowable(() -> on(failing, restart));
            List<Long> found = on(disk.afterKill(), () -> Sample.wholeIterations(path()));
            assertThat(found).as("with request %d failing", request).startsWith(1L, 2L);
            if (failure == null) {
                assertThat(found).endsWith(3L);
            } else {
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("Input/output error");
            }
        }
    }

    /** Returns the state before each operation of the run, and in the middle of each write that can tear. */
    protected final List<Wreck> kills() {
        SimulatedDisk disk = new SimulatedDisk(directory);
        CrashRun run = new CrashRun();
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
            onDisk(wreck.disk(), () -> CrashRun.assertRecovers(path(), options(), wreck.promised(), wreck.allowed()));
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

    private <T extends @Nullable Object> T on(ReadableStorage storage, Supplier<T> action) {
        Mounts.Mount mount = Mounts.mount(directory, storage);
        try (mount) {
            return action.get();
        }
    }
}
