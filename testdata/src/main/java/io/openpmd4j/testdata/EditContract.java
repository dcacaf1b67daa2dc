package io.openpmd4j.testdata;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Component;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every backend and encoding does with edits. */
public abstract class EditContract extends PatternContract {
    private static final int ROUNDS = Integer.getInteger("edit.rounds", 1);

    @Test
    public void aDatasetOfTheRootCanBeReplacedByItsWriter() {
        try (Series series = create()) {
            series.root().createDataset("d", DataType.INT32, 2).store(new int[] {4, 5});
            Sample.write(series, 1);
            series.root().remove("d");
            series.root().createDataset("d", DataType.INT32, 3).store(new int[] {1, 2, 3});
            Sample.write(series, 2, 3, 4);
            series.removeIterations(3, 1);
        }
        try (Series series = open()) {
            assertThat(series.root().dataset("d").load().toInts()).containsExactly(1, 2, 3);
            assertThat(Sample.wholeIterations(series)).containsExactly(2L, 4L);
        }
    }

    @Test
    public void everyKindOfEditChangesItsIterationAndNoOther() {
        try (Series series = create()) {
            Sample.write(series, 0, 10, 20);
        }
        try (Series series = append();
                Iteration edit = series.editIteration(10)) {
            Component ex = edit.mesh("E").component("x");
            double[] squares =
                    Arrays.stream(ex.load().toDoubles()).map(x -> x * x).toArray();
            edit.createMesh("u", edit.mesh("E").grid())
                    .createScalar(DataType.FLOAT64, ex.shape())
                    .store(squares);
            ex.setUnitSI(1e9).store(ex.box().withRange(0, 1, 1), new double[] {7, 8, 9});
            assertThat(ex.load(ex.box().withRange(0, 0, 1)).toDoubles()).containsExactly(10000.5, 10001.5, 10002.5);
            assertThatThrownBy(ex::load).isInstanceOf(MisuseException.class).hasMessageContaining("after commit()");
            ParticleSpecies electrons = edit.species("e");
            edit.group().remove("particles/e/position");
            electrons
                    .createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .store(new double[] {1, 2, 3});
            electrons.createRecord("mass").setConstant(2);
            series.flush();
            assertThat(Sample.wholeIterations(path())).containsExactly(0L, 10L, 20L);
            edit.commit();
            assertThat(ex.load().toDoubles()).containsExactly(10000.5, 10001.5, 10002.5, 7, 8, 9);
            assertThat(series.problems()).isEmpty();
        }
        try (Series series = open()) {
            Iteration edited = series.iteration(10);
            assertThat(edited.mesh("E").component("x").unitSI()).isEqualTo(1e9);
            assertThat(edited.mesh("E").component("x").load().toDoubles())
                    .containsExactly(10000.5, 10001.5, 10002.5, 7, 8, 9);
            assertThat(edited.mesh("u").scalar().load().toDoubles()).endsWith(10005.5 * 10005.5);
            assertThat(edited.species("e")
                            .record("position")
                            .component("x")
                            .load()
                            .toDoubles())
                    .containsExactly(1, 2, 3);
            assertThat(edited.species("e").record("mass").scalar().load().toDoubles())
                    .containsExactly(2, 2, 2);
            for (long index : new long[] {0, 20}) {
                Sample.assertWhole(series.iteration(index));
                assertThat(series.iteration(index).mesh("E").component("x").unitSI())
                        .isEqualTo(1);
                assertThat(series.iteration(index).meshes()).hasSize(1);
            }
            assertThat(series.problems()).isEmpty();
        }
        assertThat(directory).isDirectoryNotContaining("glob:**/.*");
    }

    @Test
    public void aDiscardedEditChangesNothingAndAReaderNeverMixesTwoStates() {
        try (Series series = create()) {
            Sample.write(series, 1);
        }
        try (Series reader = open();
                Series series = append()) {
            Iteration before = reader.iteration(1);
            Sample.assertWhole(before);
            Iteration dropped = series.editIteration(1);
            assertThatThrownBy(() -> series.editIteration(1)).hasMessageContaining("open already");
            dropped.mesh("E").component("x").store(new double[6]);
            series.flush();
            dropped.discard();
            Sample.assertWhole(series.iteration(1));

            Iteration edit = series.editIteration(1);
            edit.mesh("E").component("x").store(new double[6]);
            edit.commit();
            Throwable error = catchThrowable(() -> Sample.assertWhole(before));
            assertThat(error == null || error instanceof StorageException)
                    .as("%s", error)
                    .isTrue();
        }
    }

    @Test
    public void theRootChangesInEveryFileAndStaysSo() {
        try (Series series = create()) {
            series.setAuthor("first").root().setAttribute("comment", "wrong");
            Group extra = series.root().createGroup("extra");
            extra.createDataset("d", DataType.INT32, 2).store(new int[] {4, 5});
            extra.createDataset("kept", DataType.INT32, 1).store(new int[] {6});
            Sample.write(series, 1, 2);
        }
        try (Series series = append()) {
            series.editRoot(root -> {
                root.setAttribute("author", "second");
                root.removeAttribute("comment");
                root.remove("extra/d");
                root.child("extra/kept").setAttribute("checked", true);
            });
            assertThatThrownBy(() -> series.editRoot(root -> {
                        root.setAttribute("author", "third");
                        root.removeAttribute("basePath");
                    }))
                    .isInstanceOf(MisuseException.class);
            assertThatThrownBy(() -> series.root().remove("data/1")).hasMessageContaining("removeIteration");
            series.root().setAttribute("machine", "later");
            Sample.write(series, 3);
        }
        try (Series series = open()) {
            assertThat(Sample.wholeIterations(series)).containsExactly(1L, 2L, 3L);
            for (Iteration iteration : series.iterations()) {
                Group root = iteration.root();
                assertThat(root.attributes())
                        .containsEntry("author", Attribute.of("second"))
                        .doesNotContainKey("comment");
                assertThat(root.group("extra").childNames()).containsExactly("kept");
                assertThat(root.dataset("extra/kept").load().toInts()).containsExactly(6);
                assertThat(root.child("extra/kept").attribute("checked").asBoolean())
                        .isTrue();
            }
        }
    }

    /** With {@code -Dedit.mebibytes=4096} the iteration has 4 GiB. */
    @Test
    public void anEditCopiesNoArrayThatItDoesNotTouch() {
        long rows = isText() ? 1 : Integer.getInteger("edit.mebibytes", 4);
        try (Series series = create()) {
            Iteration iteration = series.createIteration(0);
            Component ex = iteration
                    .createMesh("E", Grid.cartesian("y", "x"))
                    .createComponent("x", DataType.FLOAT64, rows, isText() ? 8 : 1 << 17);
            ex.storeInPlace(ex.box(), (piece, bytes) -> bytes.putDouble(0, 3));
            iteration.commit();
            Sample.write(series, 1);
        }
        try (CountingStorage counts = new CountingStorage(directory)) {
            for (int changes = 1; changes <= 2; changes++) {
                try (Series series = append();
                        Iteration edit = series.editIteration(0)) {
                    edit.mesh("E").component("x").setUnitSI(1e9 * changes);
                    edit.setTime(changes - 1);
                    edit.commit();
                }
                assertThat(counts.bytesWritten).hasValueBetween(1, 64 << 10);
                assertThat(counts.bytesRead).hasValueLessThan(1 << 20);
                counts.reset();
            }
        }
        try (Series series = open()) {
            Component ex = series.iteration(0).mesh("E").component("x");
            assertThat(ex.unitSI()).isEqualTo(2e9);
            assertThat(ex.load(ex.box().withRange(0, 0, 1)).toDoubles()).startsWith(3, 0);
        }
        // The second readers that follow each test hold a whole array in memory.
        try (Series series = append()) {
            series.removeIteration(0);
        }
    }

    @Test
    public void randomEditsMatchTheModel() {
        for (int seed = 0; seed < 2 * ROUNDS; seed++) {
            Random random = new Random(seed);
            Options options = options()
                    .withPlainTree(true)
                    .withOverwrite(true)
                    .withBufferBytes(1024L << random.nextInt(10))
                    .withBatch(1 + random.nextInt(3))
                    .withBackground(seed % 4 == 1);
            Map<Long, RandomTree> stored = new TreeMap<>();
            for (int session = 0; session < 2; session++) {
                try (Series series = session == 0 ? Series.create(path(), options) : Series.append(path(), options)) {
                    series.root().setAttribute("openPMD", "1.1.0");
                    editAtRandom(series, random, stored);
                    stored.forEach((index, model) -> model.assertMatches(series.iteration(index)));
                }
                try (Series series = open()) {
                    assertThat(series.iterations().stream().map(Iteration::index))
                            .containsExactlyElementsOf(stored.keySet());
                    stored.forEach((index, model) -> model.assertMatches(series.iteration(index)));
                    assertThat(series.problems()).as("seed %d", seed).isEmpty();
                }
            }
        }
    }

    private void editAtRandom(Series series, Random random, Map<Long, RandomTree> stored) {
        Map<Iteration, RandomTree> open = new LinkedHashMap<>();
        for (int step = 0; step < 200 || !open.isEmpty(); step++) {
            long index = random.nextInt(4);
            boolean free = open.keySet().stream().noneMatch(other -> other.index() == index);
            if (step < 200 && free && (open.isEmpty() || random.nextInt(30) == 0)) {
                RandomTree old = stored.get(index);
                Iteration iteration = old == null ? series.createIteration(index) : series.editIteration(index);
                open.put(iteration, old == null ? new RandomTree(this, random, iteration) : old.editedBy(iteration));
            }
            Iteration iteration = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
            int action = random.nextInt(100);
            if (action == 0 && !stored.isEmpty()) {
                open.remove(iteration);
                iteration.discard();
            } else if (action < 7) {
                stored.put(iteration.index(), requireNonNull(open.remove(iteration)));
                iteration.commit();
            } else if (action < 14) {
                series.flush();
            } else {
                requireNonNull(open.get(iteration)).changeOrRemove();
            }
        }
    }

    /** A random edit with several changes, one with a single change, and one of the root. Each model is that of iteration 1, which has neighbours. */
    private final class Run {
        /** The states that a reader may find: the promised one, and during a commit the next. */
        final List<RandomTree> allowed = new ArrayList<>();

        final Random random;

        Run(long seed) {
            random = new Random(seed);
        }

        void prepare(Options options) {
            try (Series series = Series.create(path(), options)) {
                Sample.write(series, 0);
                Iteration iteration = series.createIteration(1);
                iteration.group().createGroup("meshes");
                iteration.group().createGroup("particles");
                allowed.add(new RandomTree(EditContract.this, random, iteration));
                IntStream.range(0, 8).forEach(step -> allowed.get(0).change());
                iteration.commit();
                Sample.write(series, 2);
            }
        }

        void edit(Options options) {
            try (Series series = Series.append(path(), options.withPlainTree(true))) {
                for (int changes : new int[] {8, 1}) {
                    try (Iteration iteration = series.editIteration(1)) {
                        RandomTree model = allowed.get(0).editedBy(iteration);
                        IntStream.range(0, changes).forEach(step -> model.changeOrRemove());
                        series.flush();
                        allowed.add(model);
                        iteration.commit();
                        allowed.remove(0);
                    }
                }
                series.editRoot(root -> root.setAttribute("author", "edited"));
            }
        }
    }

    @Test
    public void aKillOrPowerLossAtAnyOperationOfAnEditLeavesTheOldOrTheNew() {
        for (int seed = 0; seed < ROUNDS; seed++) {
            Options options = options().withThreads(1).withDurability(Durability.SYNC);
            SimulatedDisk disk = new SimulatedDisk(directory);
            Run run = new Run(seed);
            Random cuts = new Random(seed);
            List<Runnable> checks = new ArrayList<>();
            onDisk(disk, () -> run.prepare(options));
            SimulatedDisk.Observer stop = (operation, torn) -> {
                List<RandomTree> allowed = List.copyOf(run.allowed);
                SimulatedDisk killed = disk.afterKill();
                SimulatedDisk cut = disk.afterPowerLoss(cuts, cuts.nextBoolean() ? 0 : 0.5);
                // A sync changes nothing that a kill leaves.
                if (!operation.startsWith("sync")) {
                    checks.add(() -> assertRecovers("killed at " + operation, killed, allowed));
                }
                checks.add(() -> assertRecovers("power lost at " + operation, cut, allowed));
            };
            disk.observe(stop);
            onDisk(disk, () -> run.edit(options));
            stop.before("the end", false);
            checks.forEach(Runnable::run);
        }
    }

    @Test
    public void aFullDiskAtAnyOperationOfAnEditIsReportedAndLeavesTheOldOrTheNew() {
        Options options = options().withThreads(1);
        for (long room = 0; ; room++) {
            SimulatedDisk disk = new SimulatedDisk(directory);
            Run run = new Run(7);
            onDisk(disk, () -> run.prepare(options));
            long fullFrom = disk.operations() + room;
            disk.fillUpAt(fullFrom);
            Throwable failure = catchThrowable(() -> onDisk(disk, () -> run.edit(options)));
            if (failure != null) {
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("No space left");
            }
            assertRecovers("full after " + room + " operations", disk.afterKill(), run.allowed);
            if (disk.operations() <= fullFrom) {
                return;
            }
        }
    }

    private void assertRecovers(String when, SimulatedDisk disk, List<RandomTree> allowed) {
        try {
            onDisk(disk, () -> {
                RandomTree found;
                try (Series series = open()) {
                    assertThat(series.iterations()).hasSize(3);
                    boolean old = allowed.size() == 1
                            || catchThrowable(() -> allowed.get(0).assertMatches(series.iteration(1))) == null;
                    found = allowed.get(old ? 0 : 1);
                    found.assertMatches(series.iteration(1));
                }
                try (Series series = append();
                        Iteration again = series.editIteration(1)) {
                    again.commit();
                    Sample.write(series, 9);
                    found.assertMatches(series.iteration(1));
                    List.of(0L, 2L, 9L).forEach(index -> Sample.assertWhole(series.iteration(index)));
                }
            });
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(when + ": " + e.getMessage(), e);
        }
    }
}
