package io.openpmd4j.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.server.ObjectServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** What S3 offers beyond the contract of all storages, on any server. */
abstract class S3Contract {
    private static final Executor THREADS = work -> new Thread(work).start();

    @TempDir
    Path directory;

    abstract StorageOptions server();

    Options options() {
        return Options.defaults().withStorage(server().withSpoolDirectory(directory));
    }

    /** Each test has a prefix of its own. */
    Path home() {
        return Series.pathOf("s3://" + ObjectServer.BUCKET + "/" + directory.getFileName());
    }

    List<Long> whole(Path path) {
        try (Series series = Series.open(path, options())) {
            return Sample.wholeIterations(series);
        }
    }

    List<String> keys() {
        return Clients.of(server())
                .listObjectsV2Paginator(list -> list.bucket(ObjectServer.BUCKET).prefix(directory.getFileName() + "/"))
                .contents()
                .stream()
                .map(S3Object::key)
                .toList();
    }

    /** Rewrites each claim as one that lasts for a millisecond, so that no test waits for a dead writer. */
    void expireClaims() {
        S3Client s3 = Clients.of(server());
        for (String key : keys()) {
            if (key.endsWith(Claim.SUFFIX)) {
                String note = s3.getObjectAsBytes(
                                get -> get.bucket(ObjectServer.BUCKET).key(key))
                        .asUtf8String();
                s3.putObject(
                        put -> put.bucket(ObjectServer.BUCKET).key(key),
                        RequestBody.fromString(note.replaceFirst("\\d+", "1")));
            }
        }
    }

    @AfterEach
    void nothingIsLeftOnTheDisk() throws IOException {
        try (Stream<Path> left = Files.list(directory)) {
            assertThat(left).noneMatch(path -> path.getFileName().toString().startsWith("openpmd4j-"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void ofTheWritersOfOneIterationExactlyOneWins(String name) {
        Path path = home().resolve(name);
        try (Series series = Series.create(path, options())) {
            Sample.write(series, 0);
        }
        DatasetOptions chunked = DatasetOptions.defaults().withChunks(1);
        for (long index = 1; index <= Integer.getInteger("s3.races", 2); index++) {
            List<Series> writers = Stream.generate(() -> Series.append(path, options()))
                    .limit(3)
                    .toList();
            List<Iteration> drafts = new ArrayList<>();
            for (int number = 0; number < writers.size(); number++) {
                Iteration iteration = writers.get(number).createIteration(index);
                // The others' chunks would show in the gaps.
                iteration
                        .group()
                        .createDataset("d", DataType.INT32, new long[] {4}, chunked)
                        .store(Box.of(number, 2), new int[] {number + 1, number + 1});
                drafts.add(iteration);
            }
            List<CompletableFuture<Throwable>> outcomes = IntStream.range(0, writers.size())
                    .mapToObj(number -> CompletableFuture.supplyAsync(
                            () -> catchThrowable(() -> {
                                Series series = writers.get(number);
                                try (series) {
                                    drafts.get(number).commit();
                                }
                            }),
                            THREADS))
                    .toList();
            List<Throwable> failures =
                    outcomes.stream().map(CompletableFuture::join).toList();
            assertThat(failures)
                    .filteredOn(failure -> failure != null)
                    .hasSize(2)
                    .allSatisfy(failure -> assertThat(failure)
                            .isInstanceOf(StorageException.class)
                            .hasMessageContaining("another writer"));
            int winner = failures.indexOf(null);
            int[] expected = new int[4];
            Arrays.fill(expected, winner, winner + 2, winner + 1);
            try (Series series = Series.open(path, options())) {
                assertThat(series.iteration(index).group().dataset("d").load().toInts())
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void writersOfDifferentIterationsAllSucceed(String name) {
        Path path = home().resolve(name);
        try (Series first = Series.append(path, options());
                Series second = Series.append(path, options())) {
            CompletableFuture<Void> other = CompletableFuture.runAsync(() -> Sample.write(second, 2, 4), THREADS);
            Sample.write(first, 1, 3);
            other.join();
        }
        assertThat(whole(path)).containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void tasksWriteTheirPartsWithNoSharedDisk(String name) {
        Path path = home().resolve(name);
        int rows = 10_000;
        double[] all = Sample.values(1, 3 * rows);
        DatasetOptions packed = DatasetOptions.defaults().withChunks(4000).withCompression(Compression.deflate(1));
        try (Series series = Series.create(path, options());
                SharedIteration shared = series.shareIteration(1)) {
            for (int number : new int[] {2, 0, 1, 2}) {
                double[] own = Arrays.copyOfRange(all, number * rows, (number + 1) * rows);
                try (Part part = shared.token().createPart(number, Options.defaults())) {
                    var group = part.iteration().group();
                    Box box = Box.of((long) number * rows, rows);
                    group.createDataset("raw", DataType.FLOAT64, all.length).store(box, own);
                    group.createDataset("packed", DataType.FLOAT64, new long[] {all.length}, packed)
                            .store(box, own);
                    part.iteration()
                            .createSpecies("e")
                            .createRecord("position")
                            .createComponent("x", DataType.FLOAT64)
                            .append(own);
                    part.iteration().commit();
                }
                assertThatThrownBy(() -> shared.commit(4)).isInstanceOf(MisuseException.class);
            }
            shared.commit(3);
            assertThatThrownBy(() -> shared.token().createPart(0, Options.defaults()))
                    .hasMessageContaining("was published");
        }
        try (Series series = Series.open(path, options())) {
            for (String dataset : List.of("raw", "packed", "particles/e/position/x")) {
                assertThat(series.iteration(1).group().dataset(dataset).load().toDoubles())
                        .isEqualTo(all);
            }
        }
        assertThat(Repair.run(path, options())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void aConversionGoesThereAndBack(String name) {
        Path local = directory.resolve("local.h5");
        try (Series series = Series.create(local)) {
            series.root()
                    .createGroup("extra")
                    .createDataset("d", DataType.INT32, 2)
                    .store(new int[] {4, 5});
            Sample.write(series, 1, 2, 3);
        }
        Path path = home().resolve(name);
        Conversion there = Conversion.of(local, path).withOutputOptions(options());
        assertThat(there.withIterations(index -> index < 3).run().isComplete()).isTrue();
        assertThat(there.withIterations(index -> index == 3)
                        .withAppend(true)
                        .run()
                        .isComplete())
                .isTrue();
        assertThatThrownBy(there.withIterations(index -> false)
                        .withOutputOptions(options().withOverwrite(true))::run)
                .isInstanceOf(MisuseException.class);
        assertThat(whole(path)).containsExactly(1L, 2L, 3L);
        there.withIterations(index -> index > 1)
                .withOutputOptions(options().withOverwrite(true))
                .run();
        assertThat(Repair.run(path, options())).isEmpty();
        Path back = directory.resolve("back.h5");
        Conversion.of(path, back).withInputOptions(options()).run();
        assertThat(Sample.wholeIterations(back)).containsExactly(2L, 3L);
        try (Series series = Series.open(back)) {
            assertThat(series.root().dataset("extra/d").load().toInts()).containsExactly(4, 5);
        }
    }

    @Test
    void aReaderNoticesThatItsIterationWasWrittenAgainWithTheSameAttributes() {
        Path path = home().resolve("s.zarr");
        try (Series series = Series.create(path, options())) {
            Sample.write(series, 1, 2);
            try (Series reader = Series.open(path, options())) {
                Dataset held = reader.iteration(2).mesh("E").component("x");
                series.truncateAfter(1);
                assertThatThrownBy(held::load).hasMessageContaining("written again");
                Sample.write(series, 2);
                assertThatThrownBy(held::load).hasMessageContaining("written again");
            }
            try (Series reader = Series.open(path, options())) {
                Dataset held = reader.iteration(2).mesh("E").component("x");
                series.truncateAfter(1);
                Sample.write(series, 2);
                assertThatThrownBy(held::load).hasMessageContaining("written again");
            }
        }
    }

    @Test
    void aLargeFileIsUploadedAndCopiedInParts() {
        Path path = home().resolve("s_%T.h5");
        try (Series series = Series.create(path, options())) {
            Sample.write(series, 1, 2);
        }
        Path local = directory.resolve("local.h5");
        double[] values = Sample.values(1, 2_200_000);
        try (Series series = Series.create(local);
                Iteration iteration = series.createIteration(1)) {
            iteration
                    .group()
                    .createDataset("d", DataType.FLOAT64, values.length)
                    .store(values);
            iteration.commit();
        }
        Conversion.of(local, path)
                .withOutputOptions(options().withOverwrite(true))
                .run();
        try (Series series = Series.open(path, options())) {
            assertThat(series.iterations()).hasSize(1);
            assertThat(series.iteration(1).group().dataset("d").load().toDoubles())
                    .isEqualTo(values);
        }
    }
}
