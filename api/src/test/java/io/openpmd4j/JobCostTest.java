package io.openpmd4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.validate.Check;
import io.openpmd4j.validate.Diff;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Counts what look-ups and jobs ask of a backend. */
class JobCostTest {
    private static final Grid PLANE = Grid.cartesian("y", "x");

    @TempDir
    Path directory;

    private Series written(String name, Consumer<Iteration> fill) {
        Path path = directory.resolve(name + ".mem");
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            fill.accept(iteration);
            iteration.commit();
        }
        return Series.open(path);
    }

    @Test
    void aLookUpListsNoSiblings() {
        try (Series series = written("many", iteration -> {
            Mesh wide = iteration.createMesh("wide", PLANE);
            ParticleSpecies e = iteration.createSpecies("e", 1);
            for (int i = 0; i < 500; i++) {
                iteration.createMesh("m" + i, PLANE).createScalar(DataType.FLOAT64, 1, 1);
                wide.createComponent("c" + i, DataType.FLOAT64, 1, 1);
                e.createRecord(i == 0 ? "position" : "r" + i).createComponent("x", DataType.FLOAT64);
                iteration.createSpecies("s" + i, 1).createRecord("position").createComponent("x", DataType.FLOAT64);
            }
        })) {
            Iteration iteration = series.iteration(0);
            MemoryFormat.LISTED.set(0);
            assertThat(iteration.mesh("m7").scalar().shape()).containsExactly(1, 1);
            assertThat(iteration.mesh("wide").component("c7").shape()).containsExactly(1, 1);
            assertThat(iteration.species("e").record("r7").component("x").shape())
                    .containsExactly(1);
            assertThat(iteration.species("e").count()).isEqualTo(1);
            assertThat(MemoryFormat.LISTED.get()).isLessThan(20);
            for (String name : List.of("", ".", "..", "wide/c7", "absent")) {
                assertThat(iteration.findMesh(name)).isEmpty();
                assertThat(iteration.findSpecies(name)).isEmpty();
                assertThat(iteration.species("e").findRecord(name)).isEmpty();
            }
        }
    }

    private Series sparse(String name, double last) {
        return written(name, iteration -> {
            Component rho = iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, 100_000, 100_000);
            for (long i = 0; i < 200; i++) {
                rho.store(
                        Box.of(new long[] {i * 480, i * 480}, new long[] {2, 2}),
                        new double[] {1, 2, 3, i == 199 ? last : 4});
            }
        });
    }

    @Test
    void aDiffOfSparseMeshesLoadsLittleButTheirBlocks() {
        try (Series left = sparse("left", 4);
                Series right = sparse("right", 5)) {
            MemoryFormat.LOADED.set(0);
            assertThat(Diff.of(left, right)
                            .withIgnoredAttributes(List.of("date"))
                            .run())
                    .singleElement()
                    .asString()
                    .contains("1 of 10000000000 elements differs", "[95521, 95521]");
            assertThat(MemoryFormat.LOADED.get()).isLessThan(200 * 10_000);
        }
    }

    @Test
    void smallBlocksAreLoadedInAFewBoundedBatches() {
        int blocks = 5000;
        try (Series source = written("scattered", iteration -> {
            Component rho = iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, 2 * blocks, 64);
            for (int i = 0; i < blocks; i++) {
                double[] row = new double[64];
                row[i % 64] = i;
                rho.store(rho.box().withRange(0, 2L * i, 1), row);
            }
        })) {
            Check.of(source).withData(true).run();
            long checking = source.statistics().flushes();
            assertThat(checking).isBetween(2L, 10L);
            ConversionReport report = new ConversionReport(false);
            MutableTree tree = MutableTree.read(source.iteration(0).group(), path -> true, report);
            try (Series copy =
                    written("copy", iteration -> new TreeCopy(report, null).write(tree, iteration.group(), false))) {
                assertThat(source.statistics().flushes() - checking).isBetween(2L, 10L);
                assertThat(copy.iteration(0).mesh("rho").scalar().load())
                        .isEqualTo(source.iteration(0).mesh("rho").scalar().load());
            }
        }
    }

    @Test
    void aTreeToCopyHoldsRepeatedAttributesOnce() {
        try (Series series = written("repeated", iteration -> {
            for (int i = 0; i < 100; i++) {
                Attribute note = Attribute.of("the same");
                iteration
                        .group()
                        .createGroup("g" + (100 + i))
                        .setAttribute("note", i < 50 ? note : note.withVariableLength());
            }
        })) {
            Set<Attribute> held = Collections.newSetFromMap(new IdentityHashMap<>());
            MutableTree.read(series.iteration(0).group(), path -> true, new ConversionReport(false))
                    .walk()
                    .filter(node -> node.attributes.containsKey("note"))
                    .forEach(node -> held.add(node.attributes.get("note")));
            assertThat(held).extracting(Attribute::isVariableLength).containsExactlyInAnyOrder(false, true);
        }
    }
}
