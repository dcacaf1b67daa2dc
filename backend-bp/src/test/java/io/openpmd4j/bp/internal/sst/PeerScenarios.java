package io.openpmd4j.bp.internal.sst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@link StreamPeerTest} runs inside a network namespace, since we must share that with the peer. */
final class PeerScenarios {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Options DEFAULTS = Options.defaults();

    /** As in {@code ranks.py}. A rank's rows are more than one transfer buffer, and a column takes a request for each. */
    private static final int COLUMNS = 50_000;

    private final Path directory;
    private final Path stream;
    private final String environment;
    private final List<String> choices;

    private PeerScenarios(Path directory, String environment, List<String> choices) {
        this.directory = directory;
        this.environment = environment;
        this.choices = choices;
        stream = directory.resolve("s.sst");
    }

    /** Takes the scenario, a directory, the peers' environment, and further words for the peer. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        var scenarios = new PeerScenarios(
                Path.of(arguments[1]), arguments[2], List.of(arguments).subList(3, arguments.length));
        try {
            PeerScenarios.class.getDeclaredMethod(arguments[0]).invoke(scenarios);
        } finally {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        }
    }

    void receive() {
        var writer = start("write", stream, choices);
        Path copy = directory.resolve("copy_%T.bp5");
        Conversion.Result result =
                Conversion.of(stream, copy).withFollow(PATIENCE).run();
        writer.join().succeeded();
        boolean keepsLists = choices.contains("UseOneTimeAttributes=true");
        assertThat(result.problems())
                .hasSize(keepsLists ? 0 : 1)
                .allMatch(problem -> problem.message().contains("axisLabels"));
        String expected = listing(reference());
        assertThat(listing(copy))
                .isEqualTo(keepsLists ? expected : expected.replaceAll("@axisLabels .*", "@axisLabels ['']"));
    }

    void send() {
        Path reference = reference();
        var readers = List.of(start("list", stream, List.of()), start("list", stream, List.of("--steps", "3")));
        sendToTwoReaders(reference);
        String expected = listing(reference);
        assertThat(readers.get(0).join().succeeded()).isEqualTo(expected);
        assertThat(readers.get(1).join().succeeded()).isEqualTo(expected.substring(0, expected.indexOf("35 author")));
    }

    void sendDiscarding() {
        Path reference = reference();
        var reader = start("list", stream, List.of("--delay", "0.2"));
        Options options = Options.parse("adios2.engine.parameters = {QueueLimit = '1', QueueFullPolicy = 'Discard'}");
        List<Problem> problems = Conversion.of(reference, stream)
                .withOutputOptions(options)
                .run()
                .problems();
        String received = reader.join().succeeded();
        long count = received.lines().filter(line -> line.contains(" author ")).count();
        assertThat(problems).singleElement().asString().contains((12 - count) + " of 12 iterations were discarded");
        assertThat(listing(reference).lines())
                .containsSubsequence(received.lines().toList());
    }

    /** openPMD-api's reader fails if it gets no step at all, so each holds its first until the other has one. */
    void sendToTwoInTurn() {
        Path reference = reference();
        List<Path> pauses = List.of(directory.resolve("first"), directory.resolve("second"));
        var readers = pauses.stream()
                .map(pause -> start("list", stream, pauseIn(0, pause)))
                .toList();
        var resuming = Streams.run(() -> {
            pauses.forEach(PeerScenarios::await);
            pauses.forEach(PeerScenarios::resume);
        });
        sendToTwoReaders(reference);
        resuming.join();
        assertThat(readers.stream().flatMap(reader -> reader.join().succeeded().lines()))
                .containsExactlyInAnyOrderElementsOf(listing(reference).lines().toList());
    }

    void receiveDiscarding() throws InterruptedException {
        var writer = start("write", stream, List.of("QueueLimit=1", "QueueFullPolicy=Discard", "--steps", "200"));
        try (Follower follower = Follower.open(stream, DEFAULTS, PATIENCE)) {
            List<Long> indices = new ArrayList<>();
            List<Double> times = new ArrayList<>();
            for (Iteration iteration : follower) {
                indices.add(iteration.index());
                times.add(iteration.time());
                assertThat(iteration.meshes())
                        .hasSize(4)
                        .allMatch(mesh -> mesh.grid().axisLabels().contains("axis0"));
                iteration.meshes().forEach(mesh -> mesh.components().forEach(Component::load));
                Thread.sleep(50);
            }
            assertThat(indices).isSorted().doesNotHaveDuplicates();
            assertThat(times).doesNotHaveDuplicates();
            assertThat(follower.series().discardedIterations()).isPositive().isEqualTo(200 - indices.size());
            assertThat(follower.series().problems())
                    .filteredOn(problem -> problem.message().contains("axisLabels"))
                    .hasSize(1);
        }
        writer.join().succeeded();
    }

    void peersDie() {
        var writer = start("write", stream, List.of("--die-after", "4"));
        assertThatThrownBy(() ->
                        Conversion.of(stream, directory.resolve("copy.bp5")).run())
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("has died");
        assertThat(writer.join().status()).isNotZero();

        // Its contact file is still there.
        try (Series series = Series.create(stream)) {
            var reader = start("list", stream, List.of("--die-after", "2"));
            Sample.write(series.setAuthor("us"), LongStream.range(0, 10).toArray());
            assertThat(reader.join().status()).isNotZero();
            assertThat(series.problems()).singleElement().asString().contains("went away");
        }
    }

    /** No way of leaving is proof against all races of ADIOS2 at the end of a step, so the writer pauses inside one. */
    void refuse() {
        Path pause = directory.resolve("pause");
        var writer = start(
                "write",
                stream,
                Stream.concat(choices.stream(), pauseIn(0, pause).stream()).toList());
        assertThatThrownBy(() -> Follower.open(stream, DEFAULTS, PATIENCE))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("MarshalMethod=BP5");
        await(pause);
        resume(pause);
        writer.join().succeeded();
    }

    /** See {@link #refuse}. */
    void leaveHoldingSteps() {
        Path pause = directory.resolve("pause");
        var writer = start("write", stream, pauseIn(2, pause));
        try (Follower follower = Follower.open(stream, DEFAULTS, PATIENCE)) {
            assertThat(follower.iterator().next().index()).isEqualTo(5);
            await(pause);
        }
        resume(pause);
        writer.join().succeeded();
    }

    private static List<String> pauseIn(int step, Path pause) {
        return List.of("--pause-in", Integer.toString(step), "--pause-file", pause.toString());
    }

    private static void resume(Path pause) {
        assertThat(pause.toFile().delete()).isTrue();
    }

    private static void await(Path file) {
        for (Backoff wait = new Backoff(Duration.ofMillis(10)); !Files.exists(file); ) {
            assertThat(wait.pause(PATIENCE)).as("%s appears", file).isTrue();
        }
    }

    /**
     * Makes a file of {@code testdata/fixtures/sst}: what a writer sends to a reader that releases each step unread. The first
     * choice is the file's name. With the environment {@code ours}, we are the writer.
     */
    void record() throws IOException {
        List<String> words = new ArrayList<>(choices.subList(1, choices.size()));
        words.addAll(List.of("--steps", "3"));
        var writer = environment.equals("ours") ? Streams.run(this::sendSamples) : start("write", stream, words);
        await(stream);
        try (MockPeer reader = MockPeer.greet(stream)) {
            long id = reader.register(MockPeer.contactOf(stream).streamId(), Contact.NONE);
            for (Incoming step = reader.next(); step.message() == Message.STEP; step = reader.next()) {
                reader.send(new Outgoing(Message.RELEASE)
                        .number("WSR_Stream", id)
                        .number("Timestep", step.number("timestep")));
            }
            Files.write(Peers.inProject("testdata/fixtures/sst/" + choices.get(0)), reader.received.toArray());
        }
        writer.join();
    }

    private void sendSamples() {
        try (Series series = Series.create(stream)) {
            Sample.write(series, 5, 15, 25);
        }
    }

    void receiveFromRanks() {
        var writer = startRanks("send");
        List<Long> indices = new ArrayList<>();
        try (Follower follower = Follower.open(stream, DEFAULTS, PATIENCE)) {
            for (Iteration iteration : follower) {
                Component rho = iteration.mesh("rho").scalar();
                assertThat(rho.blocks()).map(Block::writer).containsExactly(0, 1);
                double[] all = rows(indices.size());
                assertThat(Arrays.mismatch(rho.load().toDoubles(), all)).isEqualTo(-1);
                assertThat(rho.load(Box.of(new long[] {0, 7}, new long[] {6, 1}))
                                .toDoubles())
                        .isEqualTo(IntStream.range(0, 6)
                                .mapToDouble(row -> all[row * COLUMNS + 7])
                                .toArray());
                assertThat(rho.unitSI()).isEqualTo(indices.size() + 0.5);
                indices.add(iteration.index());
            }
        }
        assertThat(indices).containsExactly(0L, 10L, 20L, 30L);
        writer.join().succeeded();
    }

    void sendToRanks() {
        var reader = startRanks("receive");
        try (Series series = Series.create(stream)) {
            for (int step = 0; step < 4; step++) {
                Iteration iteration = series.createIteration(10L * step);
                iteration
                        .createMesh("rho", Grid.cartesian("y", "x"))
                        .createScalar(DataType.FLOAT64, 6, COLUMNS)
                        .store(rows(step));
                iteration.commit();
            }
        }
        reader.join().succeeded();
    }

    private static double[] rows(int step) {
        return IntStream.range(0, 6 * COLUMNS)
                .mapToDouble(i -> 1000.0 * step + i)
                .toArray();
    }

    /** Has the peer write the same random series to files. */
    private Path reference() {
        Path files = directory.resolve("reference_%T.bp5");
        start("write", files, List.of()).join().succeeded();
        return files;
    }

    private String listing(Path files) {
        String listing = start("list", files, List.of()).join().succeeded();
        assertThat(listing).contains("115 particles/");
        return listing;
    }

    private CompletableFuture<Child> start(String action, Path series, List<String> words) {
        List<Object> command = new ArrayList<>(List.of(
                Peers.program(environment, "python"), Peers.inProject("testdata/peers/sst/series.py"), action, series));
        command.addAll(words);
        command.addAll(
                List.of("--seed", Integer.getInteger("sst.seed", 1), "--edge", Integer.getInteger("sst.edge", 20)));
        return Streams.aside(() -> Child.run(command));
    }

    private CompletableFuture<Child> startRanks(String action) {
        return Streams.aside(() -> Child.run(List.of(
                "env",
                "MPIR_CVAR_CH4_NETMOD=ucx",
                "UCX_TLS=self,sm",
                Peers.program(environment, "mpiexec.gforker"),
                "-n",
                2,
                Peers.program(environment, "python"),
                Peers.inProject("testdata/peers/sst/ranks.py"),
                action,
                directory.resolve("s"))));
    }

    private void sendToTwoReaders(Path reference) {
        Options options = Options.parse(String.join("\n", choices)).withSetting("adios2.sst.readers", "2");
        assertThat(Conversion.of(reference, stream)
                        .withOutputOptions(options)
                        .run()
                        .problems())
                .isEmpty();
    }
}
