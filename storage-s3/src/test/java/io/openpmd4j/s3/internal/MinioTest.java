package io.openpmd4j.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.server.Minio;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.TestServer;
import io.openpmd4j.testdata.server.WebServer;
import io.openpmd4j.validate.Diff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/** The contracts on a real server, and beside zarr-python. */
@Tag(Peers.TAG)
class MinioTest extends S3Contract {
    private static final int ITERATIONS = 4;

    /** The size of the series that is converted with a small heap. */
    private static final long MEBIBYTES = Long.getLong("s3.mebibytes", 72);

    private static final long PATIENCE_SECONDS = 300 + MEBIBYTES;

    private static Minio minio;
    private static TestServer front;

    @Nested
    @ParameterizedClass
    @ValueSource(strings = {"run.zarr", "run_%T.h5"})
    class Backends extends BackendsInS3 {
        @Override
        TestServer server() {
            return front;
        }
    }

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        minio = new Minio(home);
        front = minio.front();
    }

    @AfterAll
    static void stop() {
        front.close();
        minio.close();
    }

    @Override
    StorageOptions server() {
        return minio.options();
    }

    @Test
    void zarrPythonReadsOursAndWeReadIts() {
        for (String name : List.of("ours.zarr", "ours_%T.h5")) {
            try (Series series = Series.create(home().resolve(name), options())) {
                Sample.write(series, 1, 2);
            }
        }
        String values = Arrays.toString(Sample.values(1, 6));
        assertThat(Peers.run(
                                Minio.ENVIRONMENT,
                                "python",
                                Peers.inProject("testdata/peers/remote/s3_store.py"),
                                minio.url(),
                                home())
                        .succeeded())
                .isEqualTo("zarr ['1', '2'] " + values + "\nhdf5 " + values + "\n");
        double[] expected = new double[24];
        Arrays.setAll(expected, i -> i < 16 ? i + 10 : 0);
        for (String name : List.of("v2.zarr", "v3.zarr")) {
            for (String consolidated : List.of("true", "false")) {
                try (Series series =
                        Series.open(home().resolve(name), options().withSetting("zarr.consolidate", consolidated))) {
                    var rho = series.iteration(10).group().dataset("meshes/rho");
                    assertThat(rho.load().toDoubles()).isEqualTo(expected);
                    assertThat(rho.blocks()).hasSize(4);
                    assertThat(series.iterations()).extracting(Iteration::index).containsExactly(5L, 10L);
                }
            }
        }
    }

    @Test
    void withoutCredentialsAPrivateBucketIsForbidden() {
        Options anonymous = Options.defaults().withStorage(server().withS3Anonymous(true));
        assertThatThrownBy(() -> Series.open(home().resolve("s.zarr"), anonymous))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("403 AccessDenied");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5"})
    void aConversionFromHttpIsKilledRepairedAndFinishedWithASmallHeap(String name) throws Exception {
        Path input = writeLargeSeries();
        Path output = home().resolve(name);
        try (WebServer web = new WebServer(input.getParent(), false)) {
            String url = web.url() + "/in.h5";
            killInIteration2(url, output);
            try (Series series = Series.open(output, options())) {
                assertThat(series.iterations())
                        .allMatch(Iteration::isWhole)
                        .extracting(Iteration::index)
                        .containsExactly(0L, 1L);
            }
            assertThat(unfinishedUploads()).hasSize(name.endsWith(".h5") ? 1 : 0);
            expireClaims();
            assertThat(Repair.run(output, options())).hasSize(1);
            assertThat(keys()).noneMatch(key -> key.matches(".*(/2|_2\\.h5)[/~].*"));
            assertThat(unfinishedUploads()).isEmpty();
            Process rest = convert(url, output, minio.url());
            try {
                assertThat(rest.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)).isTrue();
                assertThat(rest.exitValue())
                        .as(Files.readString(directory.resolve("log")))
                        .isZero();
            } finally {
                rest.destroyForcibly().waitFor();
            }
        }
        try (Series original = Series.open(input);
                Series copy = Series.open(output, options())) {
            assertThat(copy.iterations()).hasSize(ITERATIONS);
            List<Object> differences = new ArrayList<>();
            Diff.of(original, copy).run(differences::add);
            assertThat(differences).isEmpty();
        }
    }

    private Path writeLargeSeries() {
        Path input = directory.resolve("web/in.h5");
        int row = 1 << 17;
        long rows = MEBIBYTES / ITERATIONS;
        try (Series series = Series.create(input)) {
            double[] values = new Random(1).doubles(row).toArray();
            for (long index = 0; index < ITERATIONS; index++) {
                Iteration iteration = series.createIteration(index);
                var dataset = iteration.group().createDataset("d", DataType.FLOAT64, rows, row);
                for (long at = 0; at < rows; at++) {
                    values[0] = index * rows + at;
                    dataset.store(Box.of(new long[] {at, 0}, new long[] {1, row}), values);
                }
                iteration.commit();
            }
        }
        return input;
    }

    /** Kills a conversion in the middle of an upload, and returns once MinIO has ended the requests that it had. */
    private void killInIteration2(String input, Path output) throws Exception {
        CountDownLatch uploads = new CountDownLatch(2);
        Semaphore passing = new Semaphore(Integer.MAX_VALUE);
        try (TestServer gate = minio.front()) {
            gate.inject((number, exchange) -> {
                passing.acquireUninterruptibly();
                try {
                    if (exchange.getRequestURI().toString().matches(".*(/2/d/|_2\\.h5\\?).*")) {
                        uploads.countDown();
                    }
                    if (uploads.getCount() > 0) {
                        gate.serve(exchange);
                    }
                    return true;
                } finally {
                    passing.release();
                }
            });
            Process process = convert(input, output, gate.url());
            try {
                for (long waited = 0; !uploads.await(1, TimeUnit.SECONDS); waited++) {
                    assertThat(process.isAlive() && waited < PATIENCE_SECONDS)
                            .as(Files.readString(directory.resolve("log")))
                            .isTrue();
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
            passing.acquire(Integer.MAX_VALUE);
            passing.release(Integer.MAX_VALUE);
        }
    }

    private Process convert(String input, Path output, String endpoint) throws IOException {
        List<String> flags = new ArrayList<>(ObjectServer.JVM_FLAGS);
        flags.addAll(List.of("-Xmx128m", "-Djava.io.tmpdir=" + directory));
        return new ProcessBuilder(Child.java(flags, Convert.class, input, output, endpoint).stream()
                        .map(String::valueOf)
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("log").toFile())
                .start();
    }

    /** MinIO lists them only by their exact key. */
    private List<MultipartUpload> unfinishedUploads() {
        return Clients.of(server())
                .listMultipartUploads(
                        list -> list.bucket(ObjectServer.BUCKET).prefix(directory.getFileName() + "/s_2.h5"))
                .uploads();
    }

    /** Converts what the output lacks. */
    static final class Convert {
        public static void main(String[] arguments) {
            StorageOptions storage =
                    StorageOptions.defaults().withS3Endpoint(arguments[2]).withS3Region("us-east-1");
            Conversion.of(Series.pathOf(arguments[0]), Series.pathOf(arguments[1]))
                    .withOutputOptions(Options.defaults().withStorage(storage))
                    .withAppend(true)
                    .run();
        }
    }
}
