package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.AssemblyTask;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.PartToken;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backend with parts must do for the tasks of a scheduler. */
public abstract class SharedIterationContract extends Subject {
    @Test
    public void tasksWritePartsInAnyOrderAndNothingShowsBeforeTheCommit() {
        try (Series series = Series.create(path(), options().withBatch(5))) {
            writeShared(series, 1, 2);
            try (SharedIteration shared = series.shareIteration(2)) {
                for (int number : new int[] {3, 0, 4, 2, 1}) {
                    write(sent(shared.token()), number, part -> SplitSample.fill(part, number, 5));
                }
                assertStored(1L);
                shared.commit(
                        5,
                        tasks -> tasks.parallelStream()
                                .forEach(task -> sent(task).run()));
            }
            assertStored(1L, 2L);
            SplitSample.fill(series.createIteration(3), 0, 1).commit();
        }
        assertStored(1L, 2L, 3L);
        assertNothingHidden();
    }

    @Test
    public void failedRepeatedAndLateAttemptsAreHarmless() {
        try (Series series = create();
                SharedIteration shared = series.shareIteration(7)) {
            PartToken token = shared.token();
            Options eager = Options.defaults().withBufferBytes(1024);
            Part straggler = token.createPart(2, eager);
            SplitSample.fill(straggler.iteration(), 2, 3);
            try (Part failed = token.createPart(0, eager)) {
                SplitSample.fill(failed.iteration(), 2, 3).discard();
            }
            for (int number : new int[] {0, 1, 2, 0, 2}) {
                write(token, number, part -> SplitSample.fill(part, number, 3));
            }
            shared.commit(3, tasks -> {
                tasks.forEach(AssemblyTask::run);
                tasks.forEach(AssemblyTask::run);
            });
            try (straggler) {
                assertThatThrownBy(straggler.iteration()::commit).isInstanceOf(StorageException.class);
            }
            assertThatThrownBy(() -> token.createPart(0, eager)).hasMessageContaining("was published or discarded");
        }
        assertStored(7L);
        assertNothingHidden();
    }

    @Test
    public void aMissingPartRefusesTheCommitUntilItIsThere() {
        try (Series series = create();
                SharedIteration shared = series.shareIteration(1)) {
            write(shared.token(), 0, part -> SplitSample.fill(part, 0, 3));
            write(shared.token(), 2, part -> SplitSample.fill(part, 2, 3));
            assertThatThrownBy(() -> shared.commit(3)).hasMessageEndingWith("of 3 parts these are missing: 1");
            assertThatThrownBy(() -> shared.commit(1)).hasMessageEndingWith("there is also part.2");
            write(shared.token(), 1, part -> SplitSample.fill(part, 1, 3));
            shared.commit(3);
            assertThatThrownBy(shared::discard).isInstanceOf(MisuseException.class);
        }
        assertStored(1L);
    }

    @Test
    public void partsOfADiscardedIterationDoNotCountForTheNextTry() {
        try (Series series = create()) {
            SharedIteration first = series.shareIteration(1);
            write(first.token(), 0, part -> SplitSample.fill(part, 0, 1));
            assertThatThrownBy(first::close).hasMessageContaining("call commit() or discard()");
            try (SharedIteration second = series.shareIteration(1)) {
                assertThatThrownBy(() -> second.commit(1)).hasMessageEndingWith("missing: 0");
                second.commit(0);
            }
            assertThat(series.iteration(1).meshes()).isEmpty();
        }
        assertNothingHidden();
    }

    @Test
    public void aRunnerThatSkipsItsTasksPublishesNothing() {
        try (Series series = create();
                SharedIteration shared = series.shareIteration(1)) {
            write(shared.token(), 0, part -> SplitSample.fill(part, 0, 1));
            if (assembles()) {
                assertThatThrownBy(() -> shared.commit(1, tasks -> {})).hasMessageContaining("0 of 1 tasks done");
                assertThat(series.iterations()).isEmpty();
                writeShared(series, 1, 2);
            } else {
                shared.commit(1, tasks -> assertThat(tasks).isNull());
            }
        }
        assertStored(1L);
    }

    @Test
    public void partsThatContradictEachOtherAreRefused() {
        try (Series series = create()) {
            assertRefused(
                    series,
                    (part, number) -> part.setTime(number),
                    "iteration 1: the attribute time is float64 1.0 in part 1, but float64 0.0 in an earlier one");
            assertRefused(
                    series,
                    (part, number) -> part.group().createDataset("a", DataType.INT32, 5 + number),
                    "iteration 1, a: it is int32[6] in part 1, but int32[5] in an earlier one");
            assertRefused(
                    series,
                    (part, number) -> {
                        ParticleSpecies species = part.createSpecies("e");
                        species.createRecord("position")
                                .createComponent("x", DataType.FLOAT64)
                                .append(new double[3]);
                        if (number == 1) {
                            species.createRecord("mass").setConstant(1);
                        }
                    },
                    "particles/e/mass: up to part 1 it has 3 particles, but the species has 6");
            assertRefused(
                    series,
                    (part, number) -> part.createSpecies("e", 3)
                            .createRecord("position")
                            .createComponent("x", DataType.FLOAT64)
                            .store(new double[3]),
                    "both store all 3 particles");
        }
    }

    @Test
    public void aPartCannotGrowASharedShapeOrWriteOutsideItsIteration() {
        Options resizable =
                Options.defaults().withDatasets(DatasetOptions.defaults().withResizable(true));
        try (Series series = create();
                SharedIteration shared = series.shareIteration(1);
                Part part = shared.token().createPart(0, resizable)) {
            Dataset dataset = part.iteration().group().createDataset("a", DataType.INT32, 5);
            assertThatThrownBy(() -> dataset.append(new int[1])).hasMessageContaining("writers share its shape");
            assertThatThrownBy(() -> part.iteration().root().createDataset("b", DataType.INT32, 5))
                    .isInstanceOf(UnsupportedFeatureException.class);
            part.iteration().discard();
            shared.discard();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    public void randomBoxesOfAPlainTreeMatchTheModel(long seed) {
        Random random = new Random(seed);
        int rows = 1 + random.nextInt(30);
        int columns = 1 + random.nextInt(30);
        DatasetOptions layout = DatasetOptions.defaults()
                .withChunks(1 + random.nextInt(8), 1 + random.nextInt(8))
                .withCompression(seed % 2 == 0 ? Compression.NONE : Compression.zstd(1));
        int[] model = new int[rows * columns];
        try (Series series = Series.create(path(), options().withPlainTree(true));
                SharedIteration shared = series.shareIteration(1)) {
            series.root().setAttribute("openPMD", "1.1.0");
            for (int number = 0; number < 4; number++) {
                write(shared.token(), number, part -> {
                    part.group().createDataset("single", DataType.INT32).store(new int[] {42});
                    part.group().createDataset("unwritten", DataType.INT32, 3);
                    part.group().createDataset("empty", DataType.INT32, 2, 0);
                    Dataset dataset =
                            part.group().createDataset("a", DataType.INT32, new long[] {rows, columns}, layout);
                    for (int left = random.nextInt(5); left > 0; left--) {
                        storeRandomBox(random, dataset, model);
                    }
                });
            }
            shared.commit(4);
        }
        try (Series series = open()) {
            var group = series.iteration(1).group();
            assertThat(group.attributes()).isEmpty();
            assertThat(group.dataset("a").load().toInts()).isEqualTo(model);
            assertThat(group.dataset("single").load().toInts()).containsExactly(42);
            assertThat(group.dataset("unwritten").load().toInts()).containsExactly(0, 0, 0);
            assertThat(group.dataset("empty").shape()).containsExactly(2, 0);
        }
    }

    @Test
    public void theDriverHandlesOnlyMetadata() {
        int count = 1 << 16;
        try (CountingStorage counted = new CountingStorage(directory);
                Series series = create();
                SharedIteration shared = series.shareIteration(1)) {
            for (int number = 0; number < 8; number++) {
                write(
                        shared.token(),
                        number,
                        part -> part.createSpecies("e")
                                .createRecord("position")
                                .createComponent(
                                        "x",
                                        DataType.FLOAT64,
                                        DatasetOptions.defaults().withChunks(count / 4 + 1))
                                .append(new double[count]));
            }
            List<Long> taskBytes = new ArrayList<>();
            counted.reset();
            shared.commit(
                    8,
                    tasks -> tasks.forEach(task -> {
                        long before = counted.bytesWritten.get();
                        task.run();
                        taskBytes.add(counted.bytesWritten.get() - before);
                    }));
            long byTasks = taskBytes.stream().mapToLong(Long::longValue).sum();
            assertThat(counted.bytesWritten.get() - byTasks).isLessThan(count / 2);
            assertThat(counted.bytesRead.get() - byTasks).isLessThan(count / 2);
            assertThat(taskBytes).hasSize(assembles() ? 8 : 0).allMatch(bytes -> bytes < 1.3 * 8 * count);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    public void aKillOrPowerLossAtAnyOperationLeavesWholeIterations(boolean powerLoss) {
        record Wreck(SimulatedDisk disk, int promised) {}
        Random random = new Random(3);
        List<Wreck> wrecks = new ArrayList<>();
        SimulatedDisk disk = new SimulatedDisk(directory);
        Options options = options().withDurability(powerLoss ? Durability.SYNC : Durability.PROCESS);
        Mounts.Mount mount = Mounts.mount(directory, disk);
        try (mount;
                Series series = Series.create(path(), options)) {
            writeShared(series, 1, 2);
            disk.observe((operation, torn) -> wrecks.add(
                    new Wreck(powerLoss ? disk.afterPowerLoss(random, random.nextDouble()) : disk.afterKill(), 1)));
            writeShared(series, 2, 2);
            wrecks.add(new Wreck(powerLoss ? disk.afterPowerLoss(random, 0) : disk.afterKill(), 2));
        }
        // The early states differ only in hidden files.
        for (int i = 0; i < wrecks.size(); i += wrecks.size() - i > 120 ? 10 : 1) {
            Mounts.Mount wrecked = Mounts.mount(directory, wrecks.get(i).disk());
            try (wrecked;
                    Series series = append()) {
                assertThat(series.iterations().size()).isBetween(wrecks.get(i).promised(), 2);
                series.iterations().forEach(SplitSample::check);
                assertThat(wrecks.get(i).disk().list(directory)).noneMatch(name -> name.endsWith(".parts"));
            }
        }
    }

    /** Whether the backend has work for assembly tasks. */
    protected boolean assembles() {
        return false;
    }

    /** Fails unless a reader finds just these iterations, each a whole {@link SplitSample}. */
    protected final void assertStored(Long... indices) {
        try (Series series = open()) {
            assertThat(series.iterations()).extracting(Iteration::index).containsExactly(indices);
            series.iterations().forEach(SplitSample::check);
            assertThat(series.problems()).isEmpty();
        }
    }

    protected final void assertNothingHidden() {
        assertThat(Storages.LOCAL.list(directory)).noneMatch(name -> name.startsWith("."));
    }

    private static void storeRandomBox(Random random, Dataset dataset, int[] model) {
        Box box = dataset.box();
        for (int axis = 0; axis < 2; axis++) {
            int start = random.nextInt((int) box.extent(axis));
            box = box.withRange(axis, start, 1 + random.nextInt((int) box.extent(axis) - start));
        }
        int[] values = random.ints(box.count()).toArray();
        dataset.store(box, values);
        int width = (int) box.extent(1);
        for (int row = 0; row < box.extent(0); row++) {
            int at = (int) ((box.offset(0) + row) * dataset.shape()[1] + box.offset(1));
            System.arraycopy(values, row * width, model, at, width);
        }
    }

    private static void assertRefused(Series series, ObjIntConsumer<Iteration> content, String message) {
        try (SharedIteration shared = series.shareIteration(1)) {
            write(shared.token(), 0, part -> content.accept(part, 0));
            write(shared.token(), 1, part -> content.accept(part, 1));
            assertThatThrownBy(() -> shared.commit(2))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining(message);
            shared.discard();
        }
    }

    private static void writeShared(Series series, long index, int count) {
        try (SharedIteration shared = series.shareIteration(index)) {
            for (int next = 0; next < count; next++) {
                int number = next;
                write(shared.token(), number, part -> SplitSample.fill(part, number, count));
            }
            shared.commit(count);
        }
    }

    private static void write(PartToken token, int number, Consumer<Iteration> content) {
        try (Part part = token.createPart(number, Options.defaults())) {
            content.accept(part.iteration());
            part.iteration().commit();
        }
    }

    private static PartToken sent(PartToken token) {
        return (PartToken) copyOf(token);
    }

    private static AssemblyTask sent(AssemblyTask task) {
        return (AssemblyTask) copyOf(task);
    }

    private static Object copyOf(Serializable original) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(original);
            }
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
