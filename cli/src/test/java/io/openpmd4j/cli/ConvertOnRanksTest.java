package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.PartToken;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertOnRanksTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "in_%T.h5, out.zarr",
        "in.zarr, out.bp5",
        "in.bp5, out_%T.zarr",
        "in.h5, out_%T.bp5",
        "in.bp5, out.h5",
        "in_%T.h5, out_%T.h5"
    })
    void ranksCopyEvenSharesOfAllValues(String inputName, String outputName) {
        Path input = write(inputName);
        Path output = directory.resolve(outputName);
        for (Child rank : convert(3, input, output)) {
            assertThat(rank.succeeded()).containsPattern("2 iterations, (1\\d|2[0-3])\\.\\d KiB of arrays on rank");
        }
        assertSame(input, output);
    }

    @Test
    void ranksSelectAndStandardizeAsOneProcessDoes() {
        Path input = write("in.h5");
        Path alone = directory.resolve("alone.zarr");
        Path output = directory.resolve("out.zarr");
        Cli.run("convert", input, alone, "--standardize", "--exclude", "meshes/E", "--iterations", "7")
                .succeeded();
        convert(2, input, output, "--standardize", "--exclude", "meshes/E", "--iterations", "7")
                .forEach(Child::succeeded);
        assertSame(alone, output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.zarr", "out.bp5", "out.h5", "out_%T.h5"})
    void tasksMayRepeatTheirParts(String name) {
        Path input = write("in.h5");
        Path output = directory.resolve(name);
        Function<Path, Conversion> to =
                path -> Conversion.of(input, path).withInclude("meshes/rho").withInclude("particles");
        Path alone = directory.resolve("alone.zarr");
        Conversion.Result result = to.apply(output).runInParts(iteration -> {
            PartToken token = iteration.token();
            to.apply(output).runPart(token, 2, 5);
            List<Conversion.Result> parts = IntStream.range(0, 5)
                    .mapToObj(number -> to.apply(output).runPart(token, number, 5))
                    .toList();
            long total = parts.stream().mapToLong(Conversion.Result::bytes).sum();
            assertThat(parts).allMatch(part -> part.bytes() <= 1.1 * total / 5);
            iteration.commit(5);
            return parts;
        });
        assertThat(result).isEqualTo(to.apply(alone).run());
        assertSame(alone, output);
    }

    @Test
    void damageInOneShareStopsAllRanks() throws IOException {
        Path input = write("in.zarr");
        try (Stream<Path> files = Files.walk(input.resolve("data/7/meshes/rho"))) {
            Path chunk = files.filter(file -> file.getFileName().toString().matches("[c\\d.]+"))
                    .filter(Files::isRegularFile)
                    .findFirst()
                    .orElseThrow();
            Files.writeString(chunk, "no chunk");
        }
        Path output = directory.resolve("out.bp5");
        assertThat(convert(3, input, output)).extracting(Child::status).containsOnly(ExitStatus.FAILED);
        assertThat(Sample.wholeIterations(output)).containsExactly(3L);
    }

    @Test
    void aRankNeedsTheCount() {
        Child refused = Cli.run("convert", "in.h5", directory.resolve("out.zarr"), "--rank", 1);
        assertThat(refused.status()).isEqualTo(ExitStatus.USAGE);
        assertThat(refused.err()).contains("--rank R --ranks N");
    }

    @ParameterizedTest
    @CsvSource({"in.h5, out.bp5", "in.h5, out.h5", "in_%T.h5, out_%T.h5"})
    @Tag(Peers.TAG)
    void peersFindAllThatTheRanksCopied(String inputName, String outputName) {
        Path input = write(inputName);
        Path output = directory.resolve(outputName);
        convert(4, input, output).forEach(Child::succeeded);
        Peers.assertSame(input, output);
    }

    private static void assertSame(Path expected, Path output) {
        Cli.run("diff", expected, output).succeeded();
    }

    private Path write(String name) {
        Path path = directory.resolve(name);
        DatasetOptions chunked = name.endsWith(".bp5")
                ? DatasetOptions.defaults()
                : DatasetOptions.defaults().withChunks(16, 50).withCompression(Compression.parse("deflate"));
        try (Series series = Series.create(path.toString())) {
            for (long index : new long[] {3, 7}) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                iteration.species("e").setPatches(List.of(new Patch(0, 4, Map.of("x", 0.0), Map.of("x", 1e4))));
                iteration
                        .createMesh("rho", Grid.cartesian("y", "x"))
                        .createComponent("", DataType.FLOAT64, new long[] {61, 67}, chunked)
                        .store(Box.whole(61, 67), Sample.values(index, 61 * 67));
                iteration.commit();
            }
        }
        return path;
    }

    private static List<Child> convert(int ranks, Object... arguments) {
        List<CompletableFuture<Child>> running = IntStream.range(0, ranks)
                .mapToObj(rank -> Stream.concat(
                                Stream.of("convert", "--rank", rank, "--ranks", ranks), Stream.of(arguments))
                        .toArray())
                .map(words -> CompletableFuture.supplyAsync(() -> Cli.run(words), task -> new Thread(task).start()))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
