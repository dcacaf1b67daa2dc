package io.openpmd4j.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.server.TestServer;
import io.openpmd4j.testdata.server.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
    private static final StorageOptions ONCE = StorageOptions.defaults().withRetries(0);
    private static final Options CONSOLIDATE = Options.defaults().withSetting("zarr.consolidate", "true");
    private static final int LARGE = 700_000;

    @TempDir
    Path directory;

    @AutoClose
    WebServer server;

    @BeforeEach
    void start() {
        server = new WebServer(directory, true);
    }

    private Series open(String name, StorageOptions storage) {
        return Series.open(server.url() + "/" + name, Options.defaults().withStorage(storage));
    }

    private void write(String name, Options options) {
        try (Series series = Series.create(directory.resolve(name), options)) {
            Sample.write(series, 1, 2);
        }
    }

    private void writeLarge(String name, long seed) {
        try (Series series = Series.create(
                        directory.resolve(name), Options.defaults().withOverwrite(true));
                Iteration iteration = series.createIteration(1)) {
            iteration.group().createDataset("d", DataType.FLOAT64, LARGE).store(Sample.values(seed, LARGE));
            iteration.commit();
        }
    }

    private double[] readLarge(String name, StorageOptions storage) {
        try (Series series = open(name, storage)) {
            return series.iteration(1).group().dataset("d").load().toDoubles();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s_%T.h5", "s_%T.bp5"})
    void onePlaneOfManyIterationsTakesFewRequests(String name) {
        int count = Integer.getInteger("remote.iterations", name.equals("s.h5") || name.equals("s.bp5") ? 1000 : 40);
        int side = Integer.getInteger("remote.side", 8);
        try (Series series =
                Series.create(directory.resolve(name), Options.defaults().withBatch(100))) {
            for (long index = 0; index < count; index++) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .createMesh("E", Grid.cartesian("z", "y", "x"))
                        .createComponent("x", DataType.FLOAT64, side, side, side)
                        .store(Sample.values(index, side * side * side));
                iteration.commit();
            }
        }
        try (Series series = open(name, ONCE)) {
            Box plane = Box.of(new long[3], new long[] {1, side, side});
            assertThat(series.iteration(count / 2)
                            .mesh("E")
                            .component("x")
                            .load(plane)
                            .toDoubles())
                    .isEqualTo(Sample.values(count / 2, side * side));
            assertThat(server.requests()).hasSizeLessThanOrEqualTo(20).noneMatch(request -> request.endsWith("/"));
            assertThat(server.bytesSent()).isLessThan(5_000_000);
            assertThat(series.iterations()).hasSize(count);
        }
    }

    @Test
    void aBusyServerIsAskedAgainWhenItSays() {
        write("s.h5", Options.defaults());
        List<Long> times = new CopyOnWriteArrayList<>();
        server.inject((number, exchange) -> {
            times.add(System.nanoTime());
            exchange.getResponseHeaders().set("Retry-After", number == 0 ? "1" : "0");
            return number == 2
                    ? TestServer.cutShort(number, exchange)
                    : number < 2 && TestServer.answer(exchange, number == 0 ? 429 : 503);
        });
        assertThat(Sample.wholeIterations(Series.pathOf(server.url() + "/s.h5")))
                .containsExactly(1L, 2L);
        assertThat(times.get(1) - times.get(0)).isGreaterThanOrEqualTo(1_000_000_000);

        server.inject((number, exchange) -> {
            exchange.getResponseHeaders().set("Retry-After", "Fri, 31 Dec 2100 23:59:59 GMT");
            return TestServer.answer(exchange, 429);
        });
        assertThatThrownBy(() -> Series.open(server.url() + "/s.h5")).hasMessageContaining("429, and asks to wait");
        assertThat(server.requests()).hasSize(1);
    }

    @Test
    void aChunkThatIsForbiddenOrNeverComesIsNotZero() {
        writeLarge("s.zarr", 1);
        CountDownLatch done = new CountDownLatch(1);
        Predicate<HttpExchange> isChunk =
                exchange -> exchange.getRequestURI().getPath().contains("/c.");
        try {
            server.inject((number, exchange) -> isChunk.test(exchange) && TestServer.answer(exchange, 403));
            assertThatThrownBy(() -> readLarge("s.zarr", ONCE)).hasMessageContaining("403");
            // On a very slow machine an earlier request may time out, with the same error.
            server.inject((number, exchange) ->
                    isChunk.test(exchange) && Uninterruptibles.awaitUninterruptibly(done, 1, TimeUnit.MINUTES));
            assertThatThrownBy(() -> readLarge("s.zarr", ONCE.withTimeout(Duration.ofSeconds(1))))
                    .hasMessageContaining("timed out");
        } finally {
            done.countDown();
        }
    }

    @Test
    void theRangesOfALoadAreFetchedSideBySide() {
        try (Series series = Series.create(directory.resolve("s.zarr"));
                Iteration iteration = series.createIteration(1)) {
            iteration
                    .group()
                    .createDataset(
                            "d",
                            DataType.FLOAT64,
                            new long[] {80},
                            DatasetOptions.defaults().withChunks(10))
                    .store(Sample.values(1, 80));
            iteration.commit();
        }
        CountDownLatch together = new CountDownLatch(8);
        server.inject((number, exchange) -> {
            if (exchange.getRequestURI().getPath().contains("/c.")) {
                together.countDown();
                return !Uninterruptibles.awaitUninterruptibly(together, 20, TimeUnit.SECONDS)
                        && TestServer.answer(exchange, 403);
            }
            return false;
        });
        assertThat(readLarge("s.zarr", ONCE)).isEqualTo(Sample.values(1, 80));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerThatIgnoresRangesIsReadThroughASpool(boolean statesTheLength) {
        writeLarge("s.h5", 1);
        server.inject((number, exchange) -> {
            byte[] whole = Files.readAllBytes(directory.resolve("s.h5"));
            exchange.sendResponseHeaders(200, statesTheLength ? whole.length : 0);
            exchange.getResponseBody().write(whole);
            return true;
        });
        assertThat(readLarge("s.h5", ONCE)).isEqualTo(Sample.values(1, LARGE));
        assertThat(server.requests()).hasSizeLessThanOrEqualTo(2);
        assertThatThrownBy(() -> readLarge("s.h5", ONCE.withSpoolBytes(1 << 20)))
                .hasMessageContaining("storage.spool_bytes");
    }

    @Test
    void aServerMaySendLessThanItWasAskedForButNothingElse() throws IOException {
        writeLarge("s.h5", 1);
        byte[] whole = Files.readAllBytes(directory.resolve("s.h5"));
        for (long shift : new long[] {0, 1}) {
            server.inject((number, exchange) -> {
                long first = shift
                        + Long.parseLong(
                                exchange.getRequestHeaders().getFirst("Range").split("[=-]")[1]);
                int end = (int) Math.min(whole.length, first + 300_000);
                exchange.getResponseHeaders()
                        .set("Content-Range", "bytes " + first + "-" + (end - 1) + "/" + whole.length);
                server.send(exchange, 200, Arrays.copyOfRange(whole, (int) first, end));
                return true;
            });
            if (shift == 0) {
                assertThat(readLarge("s.h5", ONCE)).isEqualTo(Sample.values(1, LARGE));
            } else {
                assertThatThrownBy(() -> readLarge("s.h5", ONCE)).hasMessageContaining("but was asked for");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void aSeriesThatChangesBetweenRequestsIsAnError(String name) {
        writeLarge(name, 1);
        try (Series series = open(name, ONCE)) {
            Dataset dataset = series.iteration(1).group().dataset("d");
            writeLarge(name, 2);
            assertThatThrownBy(dataset::load)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("open the series again");
        }
    }

    @Test
    void credentialsGoToTheirOwnServerOnlyAndIntoNoMessage() {
        write("s.h5", Options.defaults());
        List<String> sent = new CopyOnWriteArrayList<>();
        try (WebServer first = new WebServer(directory, false)) {
            first.inject((number, exchange) -> {
                sent.add(exchange.getRequestHeaders().getFirst("Authorization") + " " + exchange.getRequestURI());
                exchange.getResponseHeaders().set("Location", server.url() + "/s.h5");
                return TestServer.answer(exchange, 302);
            });
            server.inject((number, exchange) -> {
                sent.add(exchange.getRequestHeaders().getFirst("Authorization") + " " + exchange.getRequestURI());
                return false;
            });
            String url = first.url().replace("//", "//me:s%40cret@") + "/s.h5?token=cret";
            assertThat(Cli.run("ls", url).succeeded()).doesNotContain("cret");
            assertThat(sent).containsOnly("Basic bWU6c0BjcmV0 /s.h5?token=cret", "null /s.h5");

            server.inject((number, exchange) -> TestServer.answer(exchange, 401));
            assertThat(Throwables.getStackTraceAsString(catchThrowable(() -> Series.open(url))))
                    .contains("401")
                    .doesNotContain("cret");
            for (Child failed : List.of(Cli.run("ls", url, url), Cli.run("convert", "--debug", url, url))) {
                assertThat(failed.err()).contains("s.h5").doesNotContain("cret");
            }
        }
    }

    @Test
    void aRedirectIsFollowedAgainOnlyWhenItsAddressHasExpired() {
        writeLarge("s.h5", 1);
        AtomicInteger valid = new AtomicInteger();
        server.inject((number, exchange) -> {
            String signature = exchange.getRequestURI().getQuery();
            if (signature == null) {
                exchange.getResponseHeaders().set("Location", "/s.h5?" + valid);
                return TestServer.answer(exchange, 302);
            }
            return !signature.equals(valid.toString()) && TestServer.answer(exchange, 403);
        });
        try (Series series = open("download", ONCE)) {
            Dataset dataset = series.iteration(1).group().dataset("d");
            for (int at = 100_000; at < 600_000; at += 100_000) {
                assertThat(dataset.load(Box.of(at, 1)).toDoubles()).containsExactly(Sample.values(1, LARGE)[at]);
                valid.set(at / 300_000);
            }
        }
        assertThat(server.requests())
                .filteredOn(request -> request.startsWith("GET /download") && !request.contains("=0-"))
                .hasSize(1);
    }

    @Test
    void aDownloadScriptMayIgnoreWhatFollowsItsName() throws IOException {
        write("in/s.zarr", Options.defaults());
        Archives.pack(directory.resolve("in"), directory.resolve("s.zip"));
        server.inject((number, exchange) -> {
            exchange.getResponseHeaders().set("Location", "/s.zip");
            return exchange.getRequestURI().getPath().startsWith("/get.php") && TestServer.answer(exchange, 302);
        });
        assertThat(Sample.wholeIterations(Series.pathOf(server.url() + "/get.php?id=1")))
                .containsExactly(1L, 2L);
    }

    @Test
    void lsReadsIterationsSideBySide() {
        write("s.zarr", Options.defaults());
        CountDownLatch together = new CountDownLatch(2);
        server.inject((number, exchange) -> {
            if (exchange.getRequestURI().getPath().endsWith("/meshes/E/zarr.json")) {
                together.countDown();
                return !Uninterruptibles.awaitUninterruptibly(together, 1, TimeUnit.MINUTES)
                        && TestServer.answer(exchange, 403);
            }
            return false;
        });
        assertThat(Cli.run("ls", server.url() + "/s.zarr").succeeded())
                .containsSubsequence("iteration 1 ", "meshes/E/x", "iteration 2 ", "meshes/E/x");
    }

    @Test
    void threadsThatWantTheSameBytesShareARequest() {
        writeLarge("s.h5", 1);
        try (Series series = open("s.h5", ONCE)) {
            Dataset dataset = series.iteration(1).group().dataset("d");
            server.reset();
            IntStream.range(0, 8)
                    .mapToObj(unused -> CompletableFuture.runAsync(
                            () -> dataset.load(Box.of(300_000, 1)), work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            assertThat(server.requests())
                    .filteredOn(request -> !request.contains("=0-"))
                    .hasSize(1);
        }
    }

    @Test
    void aFileThatIsSentOnlyCompressedIsRefused() {
        write("s.h5", Options.defaults());
        server.inject((number, exchange) -> {
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            return false;
        });
        assertThatThrownBy(() -> open("s.h5", ONCE)).hasMessageContaining("Content-Encoding gzip");
    }

    @Test
    void httpsNeedsATrustedCertificateAndIsNeverLeftForHttp() throws Exception {
        write("s.bp5", Options.defaults());
        SSLContext tls = selfSigned();
        SSLSocketFactory usual = HttpsURLConnection.getDefaultSSLSocketFactory();
        try (WebServer secure = new WebServer(directory, true, tls)) {
            Path url = Series.pathOf(secure.url() + "/s.bp5");
            assertThatThrownBy(() -> Series.open(url))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("certif")
                    .hasMessageNotContaining("attempts");
            HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
            assertThat(Sample.wholeIterations(url)).containsExactly(1L, 2L);
            secure.inject((number, exchange) -> {
                exchange.getResponseHeaders().set("Location", server.url() + exchange.getRequestURI());
                return TestServer.answer(exchange, 307);
            });
            assertThatThrownBy(() -> Series.open(url)).hasMessageContaining("less secure");
            assertThat(server.requests()).isEmpty();
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(usual);
        }
    }

    /** Returns a context that has a new certificate for 127.0.0.1, and trusts it. */
    private SSLContext selfSigned() throws Exception {
        Path file = directory.resolve("keys.p12");
        List<Object> command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool")));
        command.addAll(List.of(
                "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass unused -keystore".split(" ")));
        command.add(file);
        Child.run(command).succeeded();
        KeyStore keys = KeyStore.getInstance(file.toFile(), "unused".toCharArray());
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, "unused".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        return tls;
    }

    @Test
    void withoutAnIndexPageNamesAndConsolidatedMetadataServe() {
        write("s_%06T.bp5", Options.defaults());
        write("plain.zarr", Options.defaults());
        write("all.zarr", CONSOLIDATE);
        try (WebServer bare = new WebServer(directory, false)) {
            for (String name : List.of("/s_%06T.bp5", "/plain.zarr")) {
                try (Series series = Series.open(bare.url() + name)) {
                    assertThat(series.iteration(2)
                                    .mesh("E")
                                    .component("x")
                                    .load()
                                    .toDoubles())
                            .isEqualTo(Sample.values(2, 6));
                    assertThat(series.root().attributes()).containsKey("openPMD");
                    assertThatThrownBy(series::iterations).hasMessageContainingAll("%06T", "consolidated");
                }
            }
            bare.reset();
            Cli.run("convert", bare.url() + "/all.zarr", directory.resolve("copy.h5"))
                    .succeeded();
            assertThat(Sample.wholeIterations(directory.resolve("copy.h5"))).containsExactly(1L, 2L);
            assertThat(bare.requests()).allMatch(request -> request.matches(".*(all.zarr/(data/)?zarr.json|/c\\.0).*"));
        }
    }

    @Test
    void aFollowerSeesNewFilesAndEndsAtItsTimeout() {
        write("s_%T.h5", Options.defaults());
        List<Long> seen = new ArrayList<>();
        Path url = Series.pathOf(server.url() + "/s_%T.h5");
        try (Follower follower = Follower.open(url, Options.defaults(), Duration.ofMillis(1))) {
            for (Iteration iteration : follower) {
                seen.add(iteration.index());
                if (iteration.index() == 2) {
                    try (Series series = Series.append(directory.resolve("s_%T.h5"))) {
                        Sample.write(series, 3);
                    }
                }
            }
            assertThat(follower.timedOut()).isTrue();
        }
        assertThat(seen).containsExactly(1L, 2L, 3L);
    }

    @Test
    void everyCommandThatReadsTakesAUrlAndNoneWritesToOne() {
        write("s.bp5", Options.defaults());
        String url = server.url() + "/s.bp5";
        Cli.run("ls", url).succeeded();
        assertThat(Cli.run("ls", server.url()).succeeded()).contains(url);
        Cli.run("check", url).succeeded();
        Cli.run("diff", url, directory.resolve("s.bp5")).succeeded();
        assertThat(Cli.run("dump", url, "meshes/E/x").succeeded())
                .isEqualTo(Cli.run("dump", directory.resolve("s.bp5"), "meshes/E/x")
                        .succeeded());
        Cli.run("stats", url, "meshes/E/x").succeeded();
        Cli.run("merge", url, "-o", directory.resolve("merged.h5")).succeeded();
        server.reset();
        assertThatThrownBy(() -> Series.create(server.url() + "/new.zarr"))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("s3://");
        assertThat(Cli.run("repair", url).err()).contains("only read");
        assertThat(server.requests()).isEmpty();
    }
}
