package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.parallel.Balancer;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.ThreadRanks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RankTableTest {
    private static final String SCRIPT = "testdata/peers/parallel/rank_table.py";
    private static final List<String> HOSTS = List.of("a", "nöde-12", "a", "c");
    private static final int ROWS = 10;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"run.h5", "run_%T.h5", "run.bp5", "run_%T.bp5", "run.zarr"})
    void aRestartOnOtherHostsReplacesTheTable(String name) {
        Path path = write(name, 1, HOSTS);
        write(name, 2, HOSTS);
        assertThat(tableOf(path)).isEqualTo(HOSTS);
        List<String> later = List.of("a longer name than before", "y");
        write(name, 3, later);
        try (Series series = Series.open(path)) {
            assertThat(series.rankTable()).isEqualTo(later);
            assertThat(series.iteration(3).rankTable()).isEqualTo(later);
            assertThat(series.iteration(1).rankTable()).isEqualTo(name.contains("%") ? HOSTS : later);
            for (Iteration iteration : series.iterations()) {
                double[] values = iteration.mesh("rho").scalar().load().toDoubles();
                assertThat(values)
                        .isEqualTo(LongStream.range(iteration.index(), iteration.index() + values.length)
                                .asDoubleStream()
                                .toArray());
            }
            assertThat(series.problems()).isEmpty();
        }
        Cli.run("check", path).succeeded();
    }

    @Test
    void rankZeroDecidesAndTasksAreNotListed() {
        Path path = directory.resolve("run.bp5");
        Options asking = Options.defaults().withRankTable("first");
        ThreadRanks.run(2, rank -> {
            try (Series series =
                    Series.create(path, (rank.number() == 0 ? asking : Options.defaults()).withRank(rank))) {
                series.createIteration(1).commit();
            }
        });
        try (Series series = Series.append(path);
                SharedIteration shared = series.shareIteration(2)) {
            try (Part part = shared.token().createPart(0, asking)) {
                part.iteration().commit();
            }
            shared.commit(1);
        }
        assertThat(tableOf(path)).containsExactly("first", Rank.hostName());
    }

    @Test
    void aConversionCopiesTheTableUnlessItIsAskedForItsOwn() {
        Path input = write("run_%T.h5", 1, HOSTS);
        write("run_%T.h5", 2, HOSTS);
        Cli.run("convert", input, directory.resolve("copy.json")).succeeded();
        assertThat(tableOf(directory.resolve("copy.json"))).isEqualTo(HOSTS);
        Cli.run("convert", input, directory.resolve("own.h5"), "--outconfig", "rank_table = 'hostname'")
                .succeeded();
        assertThat(tableOf(directory.resolve("own.h5"))).containsExactly(Rank.hostName());
    }

    @Test
    void otherDataOfThatNameIsNoTable() {
        Path path = directory.resolve("run.h5");
        try (Series series = Series.create(path)) {
            assertThat(series.rankTable()).isEmpty();
            series.root().createDataset("rankTable", DataType.FLOAT64, 2, 2);
        }
        assertThatThrownBy(() -> tableOf(path)).hasMessageContaining("/rankTable: it is no rank table");
        assertThatThrownBy(() -> Series.append(path, Options.defaults().withRankTable("a")))
                .hasMessageContaining("/rankTable: it is no rank table, and so is not replaced");
    }

    @ParameterizedTest
    @EnumSource(Balancer.class)
    void readersGetTheBlocksOfTheirOwnHostAndShareTheRest(Balancer balancer) {
        write("run.bp5", 0, List.of("z", "z", "z"));
        try (Series series = Series.open(write("run.bp5", 1, HOSTS))) {
            List<List<Long>> rows =
                    rowsOf(balancer.divideByHost(series.iteration(1), List.of("nöde-12", "a", "a", "z")));
            assertThat(rows.stream().flatMap(List::stream))
                    .containsExactlyInAnyOrderElementsOf(rowsOfRanks(0, 1, 2, 3));
            assertThat(rows.get(0)).containsAll(rowsOfRanks(1));
            assertThat(rows.get(1)).containsAll(rowsOfRanks(0));
            assertThat(rows.get(2)).containsAll(rowsOfRanks(2));
        }
    }

    @Test
    void blocksThatNameNoWriterAreSharedByAll() {
        try (Series series = Series.open(write("run.h5", 1, HOSTS))) {
            assertThat(rowsOf(Balancer.BY_BYTES.divideByHost(series.iteration(1), List.of("a", "c"))))
                    .containsExactly(rowsOfRanks(0, 1), rowsOfRanks(2, 3));
        }
    }

    @Test
    @Tag(Peers.TAG)
    void openPmdApiReadsOurTablesAndWeReadItsOwn() {
        List<String> names = List.of("run.h5", "run_%T.h5", "run.bp5", "run_%T.bp5");
        List<Object> arguments = new ArrayList<>(List.of("read"));
        for (String name : names) {
            write(name, 1, List.of("earlier"));
            arguments.add(write(name, 2, HOSTS));
        }
        Path json = directory.resolve("run.json");
        try (Series series = Series.create(json, Options.parse("rank_table = 'hostname'"))) {
            series.createIteration(1).commit();
        }
        arguments.add(json);
        String ours = "a n\\xf6de-12 a c";
        assertThat(Peers.python(SCRIPT, arguments.toArray()).lines())
                .containsExactly(ours, ours, ours, ours, Rank.hostName());

        List<Path> theirs = Stream.concat(names.stream(), Stream.of("run.json"))
                .map(name -> directory.resolve("theirs").resolve(name))
                .toList();
        Peers.python(SCRIPT, Stream.concat(Stream.of("write"), theirs.stream()).toArray());
        assertThat(theirs).allSatisfy(path -> assertThat(tableOf(path)).containsExactly(Rank.hostName()));
    }

    private Path write(String name, long index, List<String> hosts) {
        Path path = directory.resolve(name);
        ThreadRanks.run(hosts.size(), rank -> {
            Options options = Options.defaults().withRank(rank).withRankTable(hosts.get(rank.number()));
            try (Series series = Series.append(path, options)) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .createMesh("rho", Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT64, (long) ROWS * rank.count())
                        .store(
                                Box.of((long) ROWS * rank.number(), ROWS),
                                LongStream.range(0, ROWS)
                                        .mapToDouble(row -> index + ROWS * rank.number() + row)
                                        .toArray());
                iteration.commit();
            }
        });
        return path;
    }

    private static List<String> tableOf(Path path) {
        try (Series series = Series.open(path)) {
            return series.rankTable();
        }
    }

    private static List<List<Long>> rowsOf(List<List<Balancer.Piece>> shares) {
        return shares.stream()
                .map(share -> share.stream()
                        .flatMapToLong(piece -> LongStream.range(
                                piece.box().offset(0), piece.box().end(0)))
                        .boxed()
                        .toList())
                .toList();
    }

    private static List<Long> rowsOfRanks(long... ranks) {
        return LongStream.of(ranks)
                .flatMap(rank -> LongStream.range(ROWS * rank, ROWS * (rank + 1)))
                .boxed()
                .toList();
    }
}
