package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Peers.TAG)
class AgainstPeersTest extends Fixtures {
    private static final int COUNT = 500;

    private final Random random = new Random(7);

    @Test
    void fieldsAndParticlesAgreeWithOpenPmdViewer() {
        Path path = directory.resolve("run_%T.h5");
        try (Series created = Series.create(path, Options.defaults())) {
            created.root().setAttribute("openPMDextension", Attribute.of(DataType.UINT32, 1));
            for (int index : new int[] {10, 20}) {
                try (Iteration iteration = created.createIteration(index)) {
                    iteration.setTime(index).setTimeUnitSI(1e-15);
                    writeMeshes(iteration);
                    writeElectrons(iteration.createSpecies("electrons", COUNT));
                    iteration.commit();
                }
            }
        }
        assertAgreement("viewer", directory, 230);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaserAgreesWithOpenPmdViewer(boolean thetaMode) {
        try (Series created = Series.create(directory.resolve("run_%T.h5"));
                Iteration iteration = created.createIteration(5)) {
            if (thetaMode) {
                LaserTest.writeModes(iteration);
            } else {
                LaserTest.writeVolume(iteration, 0);
            }
            iteration.commit();
        }
        assertAgreement("laser", directory, 6);
    }

    @Test
    void aBunchAgreesWithOpenPmdBeamphysics() {
        assertAgreement("new-bunch", directory.resolve("bunch.h5"), 43);
    }

    private static void assertAgreement(String peer, Path path, int leastAnswers) {
        List<String> answers = Peers.run(
                        "analysis", "python", Peers.inProject("testdata/peers/analysis/answers.py"), peer, path)
                .succeeded()
                .lines()
                .toList();
        assertThat(answers.size()).isGreaterThanOrEqualTo(leastAnswers);
        try (Series read = Series.open(path, Options.defaults())) {
            assertThat(PeerAnswers.disagreements(read, answers)).isEmpty();
        }
    }

    private void writeMeshes(Iteration iteration) {
        Mesh e = iteration.createMesh(
                "E",
                Grid.cartesian("x", "y", "z")
                        .withSpacing(1, 2, 3)
                        .withOffset(-4, 5, 60)
                        .withUnitSI(1e-6, 1e-6, 1e-6));
        e.createComponent("x", DataType.FLOAT64, 3, 4, 5)
                .setPosition(0.5, 0, 0)
                .setUnitSI(1e9)
                .store(noise(60, 0, 1));
        e.createComponent("z", DataType.FLOAT64, 3, 4, 5).setPosition(0, 0, 0.5).store(noise(60, 0, 1));
        Mesh b = iteration.createMesh(
                "B", Grid.thetaMode(3).withSpacing(0.1, 0.2).withOffset(0, -3));
        for (String name : List.of("r", "t", "z")) {
            b.createComponent(name, DataType.FLOAT64, 5, 4, 6)
                    .setPosition(0.5, 0.5)
                    .setUnitSI(3)
                    .store(noise(120, 0, 1));
        }
    }

    private void writeElectrons(ParticleSpecies e) {
        double[] weights = noise(COUNT, 100, 10);
        store(e, "weighting", weights);
        for (String axis : List.of("x", "y", "z")) {
            double[] u = noise(COUNT, axis.equals("z") ? 20 : 0, 2);
            store(e, "position/" + axis, values(COUNT, i -> u[i] + random.nextGaussian()))
                    .setUnitSI(1e-6);
            create(e, "positionOffset/" + axis, DataType.INT32)
                    .setUnitSI(2e-6)
                    .store(random.ints(COUNT, 0, 9).toArray());
            store(e, "momentum/" + axis, values(COUNT, i -> u[i] * weights[i])).setUnitSI(MC);
        }
        // Each iteration has its own order, and some ids that the other lacks.
        long first = random.nextInt(100);
        create(e, "id", DataType.UINT64)
                .store(LongStream.range(0, COUNT)
                        .map(i -> first + (7 * i + first) % COUNT)
                        .toArray());
        makeElectrons(e);
        List.of("position", "positionOffset", "id")
                .forEach(name -> e.record(name).setWeighting(false, 0));
        List.of("mass", "charge").forEach(name -> e.record(name).setWeighting(false, 1));
        List.of("momentum", "weighting").forEach(name -> e.record(name).setWeighting(true, 1));
    }

    private double[] noise(int count, double mean, double spread) {
        return values(count, i -> random.nextGaussian(mean, spread));
    }
}
