package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.parallel.Balancer;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MergeTest {
    private static final Box ALL = Box.whole(7, 9);
    private static final Grid GRID = Grid.cartesian("y", "x").withSpacing(0.1, 0.3);
    private static final List<Box> BOXES = List.of(box(3, 4, 4, 5), box(0, 0, 3, 9), box(3, 0, 4, 4));

    /** The second rank has no particles. */
    private static final long[] FIRST_PARTICLE = {0, 5, 5, 16};

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        ".h5 .h5 .h5, all.h5",
        ".zarr .zarr .zarr, all_%T.zarr",
        "_%T.bp5 _%T.bp5 _%T.bp5, all.bp5",
        ".json .json .json, all.toml",
        ".h5 _%T.zarr .bp5, all.json"
    })
    void ranksAreJoined(String suffixes, String output) {
        Child merged = merge(ranks(suffixes.split(" ")), output);
        assertThat(merged.succeeded()).contains("2 iterations from 3 inputs");
        try (Series series = Series.open(directory.resolve(output).toString())) {
            assertThat(series.iterations()).extracting(Iteration::index).containsExactly(0L, 10L);
            for (Iteration iteration : series.iterations()) {
                double[] cells = cells(ALL, iteration.index());
                assertThat(iteration.mesh("global").scalar().load().toDoubles()).isEqualTo(cells);
                Mesh local = iteration.mesh("local");
                assertThat(local.grid()).isEqualTo(GRID.withOffset(-1, 2));
                assertThat(local.component("x").load().toDoubles()).isEqualTo(cells);
                assertThat(local.component("y").constant()).contains(Attribute.of(4.0));
                assertThat(local.component("y").box()).isEqualTo(ALL);

                ParticleSpecies species = iteration.species("e");
                assertThat(species.record("id").scalar().load().toLongs())
                        .isEqualTo(LongStream.range(0, 16).toArray());
                assertThat(species.record("charge").scalar().constant()).contains(Attribute.of(-1.0));
                assertThat(species.record("charge").scalar().attribute("shape").asLong())
                        .isEqualTo(16);
                assertThat(species.record("positionOffset")
                                .component("x")
                                .load(Box.of(3, 4))
                                .toDoubles())
                        .containsExactly(0, 0, 2, 2);
                assertThat(species.patches()).containsExactly(patch(0, 5, 0), patch(5, 11, 2));
                assertThat(species.attribute("numParticles").asLong()).isEqualTo(16);
            }
        }
    }

    @Test
    @Tag(Peers.TAG)
    void peersFindWhatOneWriterWouldHaveWritten() {
        merge(ranks(".h5", ".h5", ".h5"), "all.h5").succeeded();
        Path expected = write("expected.h5", iteration -> {
            storeMeshes(iteration, ALL, ALL);
            storeParticles(iteration, 0, 16)
                    .setPatches(List.of(patch(0, 5, 0), patch(5, 11, 2)))
                    .createRecord("positionOffset")
                    .createComponent("x", DataType.FLOAT64)
                    .store(LongStream.range(0, 16)
                            .mapToDouble(i -> i < 5 ? 0 : 2)
                            .toArray());
        });
        Peers.assertSame(expected, directory.resolve("all.h5"));
    }

    static Stream<Arguments> conflicts() {
        return Stream.of(
                conflict("the attribute time is 1.0, but 0.0 in", iteration -> iteration.setTime(1)),
                conflict("the merged element [1] is 5.0, but 2.0 in", iteration -> line(iteration, 0, 0, 5)),
                conflict("the merged element [1] is 0.0, but 2.0 in", iteration -> line(iteration, 1, 0, 3)),
                conflict("it starts 2.5 cells from", iteration -> line(iteration, 2.5, 3, 4)),
                conflict(
                        "the attribute unitSI is 2.0",
                        iteration -> line(iteration, 2, 3, 4).setUnitSI(2)),
                conflict(
                        "it is float32 of rank 1, but float64",
                        iteration -> iteration
                                .createMesh("line", Grid.cartesian("x"))
                                .createScalar(DataType.FLOAT32, 2)),
                conflict(
                        "its list of children is",
                        iteration -> storeParticles(iteration, 2, 4)
                                .createRecord("mass")
                                .setConstant(1)),
                conflict(
                        "it has particles but no patches",
                        iteration -> storeParticles(iteration, 2, 4).setPatches(List.of(patch(0, 2, 0)))));
    }

    @ParameterizedTest
    @MethodSource("conflicts")
    void aConflictIsAnErrorAndLeavesNothing(String message, Consumer<Iteration> second) throws IOException {
        List<Path> inputs = List.of(
                write("a.h5", iteration -> {
                    line(iteration, 0, 1, 2);
                    storeParticles(iteration, 0, 2);
                }),
                write("b.h5", second));
        Child refused = merge(inputs, "all.h5");
        assertThat(refused.status()).isEqualTo(ExitStatus.USAGE);
        assertThat(refused.err()).contains(message).hasLineCount(1);
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).containsExactlyInAnyOrderElementsOf(inputs);
        }
    }

    @Test
    void anIterationThatOneRankLacksMustBeDeselected() {
        List<Path> inputs = ranks(".h5", ".h5", ".h5");
        try (Series series = Series.append(inputs.get(2).toString())) {
            series.truncateAfter(0);
        }
        assertThat(merge(inputs, "all.h5").err()).contains("rank2.h5: it lacks iteration 10");
        assertThat(merge(inputs, "all.h5", "--iterations", "0").succeeded()).contains("1 iteration from");
    }

    @Test
    void anAttributeCalledSnapshotIsKeptUnlessItIsTheIndexOfAStep() {
        Consumer<Iteration> marked = iteration -> iteration.setAttribute("snapshot", "restart");
        merge(List.of(write("a.h5", marked), write("b.h5", marked)), "kept.h5").succeeded();
        try (Series series = Series.open(directory.resolve("kept.h5"))) {
            assertThat(series.iteration(10).attribute("snapshot").asString()).isEqualTo("restart");
        }
        Path other = write("c.h5", iteration -> iteration.setAttribute("snapshot", "final"));
        assertThat(merge(List.of(directory.resolve("a.h5"), other), "refused.h5")
                        .err())
                .contains("the attribute snapshot is");

        Path steps = Sketch.valid()
                .move(Sketch.ITERATION + "/meshes", "data/meshes")
                .remove(Sketch.ITERATION)
                .set("", "iterationEncoding", "variableBased")
                .set("data", "snapshot", Attribute.of(DataType.UINT64, 7))
                .write(directory.resolve("steps.h5"));
        merge(List.of(steps), "dropped.h5").succeeded();
        try (Series series = Series.open(directory.resolve("dropped.h5"))) {
            assertThat(series.iteration(7).attributes()).doesNotContainKey("snapshot");
        }
    }

    @Test
    void integersAgreeByValueWhateverTheirType() {
        Path signed = write("a.h5", iteration -> iteration.setAttribute("n", -1));
        Path narrow = write("b.h5", iteration -> iteration.setAttribute("n", Attribute.of(-1)));
        Path unsigned = write(
                "c.h5",
                iteration -> iteration.setAttribute(
                        "n",
                        Attribute.ofBytes(DataType.UINT64, Attribute.of(-1L).bytes())
                                .withShape()));
        merge(List.of(signed, narrow), "all.h5").succeeded();
        assertThat(merge(List.of(signed, unsigned), "refused.h5").err())
                .contains("the attribute n is 18446744073709551615");
    }

    @Test
    void inputsAreNeitherRepeatedNorReplaced() {
        Path input = write("a.h5", iteration -> line(iteration, 0, 1, 2));
        assertThat(merge(List.of(input, input), "all.h5").err()).contains("among the inputs twice");
        assertThat(merge(List.of(input), "a.h5", "--overwrite").err()).contains("overlaps the input");
    }

    @Test
    void readersShareAnIterationWithItsSpeciesMatched() {
        Path path = write("a.zarr", iteration -> {
            storeMeshes(iteration, ALL, ALL);
            storeParticles(iteration, 0, 1000 + iteration.index());
        });
        try (Series series = Series.open(path.toString())) {
            for (Iteration iteration : series.iterations()) {
                long particles = 0;
                long[] bytes = new long[5];
                List<List<Balancer.Piece>> shares = Balancer.BY_BYTES.divide(iteration, bytes.length);
                for (int reader = 0; reader < bytes.length; reader++) {
                    for (Balancer.Piece piece : shares.get(reader)) {
                        boolean species = piece.node() instanceof ParticleSpecies;
                        bytes[reader] += piece.box().count() * (species ? 32 : 8);
                        if (species) {
                            assertThat(piece.box().offset(0)).isEqualTo(particles);
                            particles = piece.box().end(0);
                        }
                    }
                }
                assertThat(particles).isEqualTo(1000 + iteration.index());
                long total = 32 * particles + 3 * 8 * ALL.count();
                assertThat(LongStream.of(bytes).sum()).isEqualTo(total);
                assertThat(LongStream.of(bytes).max().orElseThrow()).isLessThanOrEqualTo(total * 11 / 50);
            }
        }
    }

    private List<Path> ranks(String... suffixes) {
        List<Path> paths = new ArrayList<>();
        for (int i = 0; i < suffixes.length; i++) {
            int rank = i;
            paths.add(write("rank" + rank + suffixes[rank], iteration -> {
                Box own = BOXES.get(rank);
                Box withGuardCells = box(
                                Math.max(0, own.offset(0) - 1), own.offset(1), own.extent(0) + 1, own.extent(1) + 1)
                        .intersection(ALL);
                storeMeshes(iteration, own, withGuardCells);
                long count = FIRST_PARTICLE[rank + 1] - FIRST_PARTICLE[rank];
                if (count > 0) {
                    storeParticles(iteration, FIRST_PARTICLE[rank], FIRST_PARTICLE[rank + 1])
                            .setPatches(List.of(patch(0, count, rank)))
                            .createRecord("positionOffset")
                            .createConstant("x", Attribute.of((double) rank));
                }
            }));
        }
        return paths;
    }

    private Path write(String name, Consumer<Iteration> filler) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path.toString())) {
            series.root().setAttribute("date", "2026-01-01 00:00:00 +0000");
            for (long index : new long[] {0, 10}) {
                Iteration iteration = series.createIteration(index);
                filler.accept(iteration);
                iteration.commit();
            }
        }
        return path;
    }

    private Child merge(List<Path> inputs, String output, String... options) {
        return Cli.run(Stream.of(List.of("merge", "-o", directory.resolve(output)), inputs, List.of(options))
                .flatMap(List::stream)
                .toArray());
    }

    /** Stores one field in both ways: as a box of the global array, and as a local array with an offset. */
    private static void storeMeshes(Iteration iteration, Box global, Box local) {
        iteration
                .createMesh("global", GRID)
                .createScalar(DataType.FLOAT64, ALL.extent())
                .store(global, cells(global, iteration.index()));
        Mesh mesh =
                iteration.createMesh("local", GRID.withOffset(-1 + 0.1 * local.offset(0), 2 + 0.3 * local.offset(1)));
        mesh.createComponent("x", DataType.FLOAT64, local.extent()).store(cells(local, iteration.index()));
        mesh.createConstant("y", Attribute.of(4.0), local.extent());
    }

    private static ParticleSpecies storeParticles(Iteration iteration, long from, long to) {
        ParticleSpecies species = iteration.createSpecies("e", to - from);
        species.setAttribute("numParticles", to - from);
        species.createRecord("id")
                .createScalar(DataType.UINT64)
                .store(LongStream.range(from, to).toArray());
        species.createRecord("position")
                .createComponent("x", DataType.FLOAT64)
                .store(LongStream.range(from, to).mapToDouble(i -> i / 16.0).toArray());
        species.createRecord("charge").setConstant(-1);
        return species;
    }

    private static Component line(Iteration iteration, double offset, double... values) {
        Component line = iteration
                .createMesh("line", Grid.cartesian("x").withOffset(offset))
                .createComponent(BaseRecord.SCALAR, DataType.FLOAT64, values.length);
        line.store(values);
        return line;
    }

    private static double[] cells(Box box, long index) {
        return LongStream.range(0, box.count())
                .mapToDouble(i -> index + (box.offset(0) + i / box.extent(1)) * 100 + box.offset(1) + i % box.extent(1))
                .toArray();
    }

    private static Patch patch(long first, long count, double start) {
        return new Patch(first, count, Map.of("x", start), Map.of("x", 1.0));
    }

    private static Box box(long y, long x, long height, long width) {
        return Box.of(new long[] {y, x}, new long[] {height, width});
    }

    private static Arguments conflict(String message, Consumer<Iteration> second) {
        return Arguments.of(message, second);
    }
}
