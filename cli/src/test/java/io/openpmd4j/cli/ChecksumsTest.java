package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Capabilities;
import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.ThreadRanks;
import io.openpmd4j.validate.Check;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumsTest {
    private static final int FLIPS = Integer.getInteger("checksums.flips", 200);
    private static final int ROWS = 24;
    private static final int COLUMNS = 101;
    private static final String CHECKSUMS = "checksums = true";

    @TempDir
    Path folder;

    /** Noise in the low bytes, which compressors store as they are, and a pattern in the high ones. */
    private final double[] values =
            new Random(1).doubles(ROWS * COLUMNS, 1, 1.01).toArray();

    /** A run of a file that holds nothing but array data. */
    private record Span(Path file, long start, long end) {}

    static Stream<String> everyBackendAndCodec() {
        List<String> cases = new ArrayList<>(List.of(
                "s.json checksums = true",
                "s.toml checksums = true",
                "s.bp5 compression = 'bzip2'",
                "s.zarr compression = 'zstd', shards = [24, 101]"));
        for (String name : List.of("s.h5", "s.bp5", "s.zarr")) {
            cases.add(name + " " + CHECKSUMS);
            for (String codec : List.of("deflate", "zstd", "lz4")) {
                cases.add(name + " compression = '" + codec + "'");
                cases.add(name + " compression = '" + codec + ":noshuffle'");
            }
        }
        return cases.stream();
    }

    @ParameterizedTest
    @MethodSource("everyBackendAndCodec")
    void noFlippedBitGivesOtherValues(String setting) throws IOException {
        String[] parts = setting.split(" ", 2);
        Path series = write(parts[0], "chunks = [12, 101], " + parts[1]);
        assertThat(verify(series)).isEqualTo(new Check.Verification(8L * values.length, 8L * values.length));
        // Text has digits to spare, so that some flips change no value.
        assertThat(outcomesOfFlips(series))
                .doesNotContain("wrong")
                .filteredOn("refused"::equals)
                .hasSizeGreaterThan(FLIPS * 9 / 10);
    }

    /** Shows that the flips above hit the data. */
    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void withoutChecksumsFlipsGoUnnoticed(String name) throws IOException {
        Path series = write(name, "chunks = [12, 101], compression = 'zstd', checksums = false");
        assertThat(verify(series).verifiedBytes()).isZero();
        assertThat(outcomesOfFlips(series)).filteredOn("wrong"::equals).hasSizeGreaterThan(FLIPS / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json"})
    void boxesThatAreStoredAgainOrAppendedKeepTheirChecksums(String name) {
        int count = 300_000;
        double[] expected = new Random(2).doubles(count).toArray();
        Path file = folder.resolve(name);
        try (Series series = Series.create(file, options(CHECKSUMS))) {
            Dataset inRoot = series.root().createDataset("log", DataType.FLOAT64, 0);
            Iteration iteration = series.createIteration(0);
            Dataset again = iteration.group().createDataset("again", DataType.FLOAT64, count);
            Dataset grown = iteration.group().createDataset("grown", DataType.FLOAT64, 0);
            double[] first = expected.clone();
            Arrays.fill(first, 1000, 140_000, -1);
            again.store(first);
            for (Box piece : again.box().split(110_000)) {
                grown.append(Source.of(expected).region(piece));
                inRoot.append(Source.of(expected).region(piece));
                series.flush();
            }
            Box middle = again.box().withRange(0, 1000, 139_000);
            again.store(middle, Source.of(expected).region(middle));
            inRoot.store(middle, Source.of(expected).region(middle));
            iteration.commit();
        }
        try (Series series = Series.open(file)) {
            for (Dataset dataset : List.of(
                    series.root().dataset("log"),
                    series.iteration(0).group().dataset("again"),
                    series.iteration(0).group().dataset("grown"))) {
                assertThat(Arrays.mismatch(dataset.load().toDoubles(), expected))
                        .as(dataset.path())
                        .isNegative();
                assertThat(dataset.load(dataset.box().withRange(0, 131_071, 2)).toDoubles())
                        .containsExactly(expected[131_071], expected[131_072]);
                assertThat(dataset.hasChecksums(dataset.box()))
                        .as(dataset.path())
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json", "s.toml"})
    void anyBitsOfAnyTypeMatchTheirChecksum(String name) {
        Path file = folder.resolve(name);
        Random random = new Random(3);
        try (Series series = Series.create(file, options(CHECKSUMS));
                Iteration iteration = series.createIteration(0)) {
            for (DataType type : Capabilities.of(series.backend()).datasetTypes()) {
                if (type != DataType.STRING) {
                    byte[] bytes = new byte[41 * type.size()];
                    random.nextBytes(bytes);
                    Arrays.fill(bytes, 0, type.size(), (byte) -1);
                    iteration.group().createDataset(type.toString(), type, 41).store(ByteBuffer.wrap(bytes));
                }
            }
            iteration.commit();
        }
        Check.Verification found = verify(file);
        assertThat(found.verifiedBytes()).isEqualTo(found.totalBytes()).isGreaterThan(2_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void ranksWriteChecksumsAndARestartKeepsThem(String name) throws IOException {
        Path file = folder.resolve(name);
        ThreadRanks.run(2, rank -> {
            try (Series series = Series.create(
                    file, options("chunks = [8, 101], " + CHECKSUMS).withRank(rank))) {
                for (int index = 0; index < 3; index++) {
                    Iteration iteration = series.createIteration(index);
                    Component rho = rho(iteration);
                    Box half = rho.box().withRange(0, rank.number() * ROWS / 2L, ROWS / 2);
                    rho.store(half, Source.of(values, ROWS, COLUMNS).region(half));
                    iteration.commit();
                }
            }
        });
        try (Series series = Series.append(file)) {
            series.removeIteration(0);
            Iteration plain = series.createIteration(3);
            rho(plain).store(values);
            plain.commit();
        }
        assertThat(verify(file)).isEqualTo(new Check.Verification(24L * values.length, 16L * values.length));
        if (name.endsWith(".zarr")) {
            Files.delete(file.resolve("data/1/meshes/rho/c.1.0"));
            assertThat(Cli.run("check", "--data", file).out()).contains("c.1.0: its file is missing");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "checksums = true | c.2.1",
                "compression = \"zstd\" | c.0.0",
                "compression = \"lz4\", shards = [16, 50] | c.1.1"
            })
    void aMissingZarrChunkIsToldFromOneThatNobodyWrote(String setting, String lost) throws IOException {
        Box left = Box.of(new long[] {0, 0}, new long[] {ROWS, 100});
        Path file = write(
                "s.zarr",
                "chunks = [8, 50], " + setting,
                rho -> rho.store(left, Source.of(values, ROWS, COLUMNS).region(left)));
        assertThat(Cli.run("check", "--data", file).succeeded()).contains("checksums verify 100% of");
        assertThat(load(file).toDoubles()[100]).isZero();

        Files.delete(file.resolve("data/0/meshes/rho").resolve(lost));
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(lost + ": its file is missing");
        Child check = Cli.run("check", "--data", file);
        assertThat(check.status()).isEqualTo(1);
        assertThat(check.out()).contains("1 error").containsPattern("checksums verify 83.3%");
        assertThat(Cli.run("convert", file, folder.resolve("copy.h5")).status()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json"})
    void editsKeepChecksums(String name) throws IOException {
        Path file = write(name, "chunks = [8, 101], " + CHECKSUMS);
        values[3 * COLUMNS + 7] = 9;
        try (Series series = Series.edit(file);
                Iteration iteration = series.editIteration(0)) {
            iteration.mesh("rho").scalar().store(Box.of(new long[] {3, 7}, new long[] {1, 1}), new double[] {9});
            iteration.commit();
        }
        Cli.run("edit", file, "--set", "meshes/rho@unitSI=2").succeeded();
        assertThat(load(file).toDoubles()).isEqualTo(values);
        assertThat(verify(file)).isEqualTo(new Check.Verification(8L * values.length, 8L * values.length));
        if (name.endsWith(".zarr")) {
            Files.delete(file.resolve("data/0/meshes/rho/c.2.0"));
            assertThatThrownBy(() -> load(file)).hasMessageContaining("its file is missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void anEditNeverGivesDamageAFreshChecksum(String name) throws IOException {
        Path file = write(name, "chunks = [12, 101], " + CHECKSUMS);
        Span span = dataOf(file).get(0);
        flip(span.file, span.start + 1000, 1);
        assertThatThrownBy(() -> {
                    try (Series series = Series.edit(file);
                            Iteration iteration = series.editIteration(0)) {
                        iteration
                                .mesh("rho")
                                .scalar()
                                .store(Box.of(new long[] {3, 7}, new long[] {1, 1}), new double[] {9});
                        iteration.commit();
                    }
                })
                .hasMessageContaining("checksum");
    }

    @Test
    void aListOfFilesThatCannotBeTrueIsDamage() throws IOException {
        Path file = write("s.zarr", CHECKSUMS);
        Path document = file.resolve("data/0/meshes/rho/zarr.json");
        Files.writeString(
                document,
                Files.readString(document).replaceFirst("\"runs\": ?\\[[^]]*]", "\"runs\":[0,4000000000000]"));
        assertThatThrownBy(() -> load(file))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining("list of files");
    }

    @ParameterizedTest
    @CsvSource({
        "out.h5, --compress=none, 0%",
        "out.h5, --checksums, 100%",
        "out.h5, --outconfig=hdf5.dataset.permanent_filters.id=3, 100%",
        "out.bp5, --compress=lz4, 100%",
        "out.bp5, --compress=lz4 --no-checksums, 0%",
        "out.bp5, --compress=bzip2 --no-checksums, 100%",
        "out.h5, --compress=deflate --no-checksums, 100%",
        "out_%T.json, --compress=zstd, 0%",
        "out_%T.json, --compress=zstd --checksums, 100%"
    })
    void checkSaysWhatShareItCouldVerify(String name, String flags, String share) {
        Path output = folder.resolve(name);
        Cli.run(Stream.concat(Stream.of("convert", write("in.zarr", ""), output), Stream.of(flags.split(" ")))
                        .toArray())
                .succeeded();
        assertThat(Cli.run("check", "--data", output).succeeded())
                .contains("checksums verify " + share + " of 18.9 KiB of arrays");
        assertThat(Cli.run("check", "--data", "--json", output).succeeded())
                .containsPattern("\"totalBytes\" ?: ?19392");
    }

    @Test
    @Tag(Peers.TAG)
    void peersReadTheValuesAndRefuseAFlippedBit() throws IOException {
        List<Object> arguments = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (String setting : everyBackendAndCodec().toList()) {
            String[] parts = setting.split(" ", 2);
            Path whole = write(expected.size() + parts[0], "chunks = [12, 101], " + parts[1]);
            arguments.add(whole);
            expected.add(whole.getFileName() + " same");
            if (parts[0].endsWith(".h5") || parts[0].endsWith(".zarr")) {
                Path damaged = write(expected.size() + parts[0], "chunks = [12, 101], " + parts[1]);
                Span span = dataOf(damaged).get(0);
                flip(span.file, span.start + 1000, 1);
                arguments.add(damaged);
                expected.add(damaged.getFileName() + " refused");
            }
        }
        ByteBuffer bytes = ByteBuffer.allocate(8 * values.length);
        bytes.asDoubleBuffer().put(values);
        Path reference = Files.write(folder.resolve("values.bin"), bytes.array());
        List<String> found = new ArrayList<>();
        // Plugins for HDF5, and Blosc for ADIOS2, are in environments of their own.
        for (String[] peer :
                new String[][] {{"hdf5-filters", "h5"}, {"previous", "bp5"}, {Peers.CURRENT, "zarr|json|toml"}}) {
            Stream<Object> files =
                    arguments.stream().filter(file -> file.toString().matches(".*\\.(" + peer[1] + ")"));
            Object[] words = Stream.concat(
                            Stream.of(Peers.inProject("testdata/peers/integrity/verify.py"), reference), files)
                    .toArray();
            Peers.run(peer[0], "python", words).succeeded().lines().forEach(found::add);
        }
        assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Tag(Peers.TAG)
    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5"})
    void theCurrentReferenceReadsUncompressedDataWithChecksums(String name) {
        Peers.assertSame(write("plain-" + name, ""), write(name, CHECKSUMS));
    }

    private List<String> outcomesOfFlips(Path series) throws IOException {
        List<Span> spans = dataOf(series);
        Values expected = Values.of(DataType.FLOAT64, values);
        Random random = new Random(4);
        List<String> outcomes = new ArrayList<>();
        for (int i = 0; i < FLIPS; i++) {
            Span span = spans.get(random.nextInt(spans.size()));
            // Headers and trailers are short, and would hardly be hit by chance.
            long position = switch (i % 20) {
                case 0, 1 -> span.start + random.nextInt(40);
                case 2 -> span.end - 1 - random.nextInt(12);
                default -> random.nextLong(span.start, span.end);
            };
            int bit = 1 << random.nextInt(8);
            flip(span.file, position, bit);
            try {
                outcomes.add(load(series).equals(expected) ? "same" : "wrong");
            } catch (OpenPmdException e) {
                outcomes.add("refused");
            }
            flip(span.file, position, bit);
        }
        return outcomes;
    }

    private static List<Span> dataOf(Path series) throws IOException {
        String name = series.toString();
        if (Files.isDirectory(series)) {
            try (Stream<Path> files = Files.walk(series)) {
                return files.filter(file -> file.getFileName().toString().matches("c\\..*|data\\.0"))
                        .sorted()
                        .map(file -> new Span(file, 0, file.toFile().length()))
                        .toList();
            }
        }
        byte[] bytes = Files.readAllBytes(series);
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        if (!name.endsWith(".h5")) {
            int start = text.indexOf("[1.0", text.indexOf(name.endsWith(".json") ? "\"data\":[" : "\ndata = ["));
            return List.of(new Span(series, start, text.lastIndexOf(']', text.indexOf("crc32c", start))));
        }
        // The one leaf of the chunk index: a header of 24 bytes, and then size, mask, three offsets and address of each
        // chunk.
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int leaf = text.indexOf("TREE\1\0\2\0");
        return Stream.of(leaf + 24, leaf + 64)
                .map(key -> new Span(series, file.getLong(key + 32), file.getLong(key + 32) + file.getInt(key)))
                .toList();
    }

    private static void flip(Path file, long position, int bit) throws IOException {
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            bytes.seek(position);
            int old = bytes.read();
            bytes.seek(position);
            bytes.write(old ^ bit);
        }
    }

    private static Options options(String dataset) {
        return Options.parse("dataset = {" + dataset + "}");
    }

    private static Component rho(Iteration iteration) {
        return iteration.createMesh("rho", Grid.cartesian("y", "x")).createScalar(DataType.FLOAT64, ROWS, COLUMNS);
    }

    private Path write(String name, String dataset) {
        return write(name, dataset, rho -> rho.store(values));
    }

    private Path write(String name, String dataset, Consumer<Component> storing) {
        try (Series series = Series.create(folder.resolve(name), options(dataset));
                Iteration iteration = series.createIteration(0)) {
            series.root().setAttribute("date", "2026-01-01 00:00:00 +0000");
            storing.accept(rho(iteration));
            iteration.commit();
        }
        return folder.resolve(name);
    }

    private static Values load(Path file) {
        try (Series series = Series.open(file)) {
            return series.iteration(0).mesh("rho").scalar().load();
        }
    }

    private static Check.Verification verify(Path file) {
        try (Series series = Series.open(file)) {
            return Check.of(series)
                    .verify(problem ->
                            assertThat(problem.severity()).as("%s", problem).isEqualTo(Problem.Severity.WARNING));
        }
    }
}
