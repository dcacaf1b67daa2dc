package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimelineTest extends Fixtures {
    /** A double cannot tell this id from the next. */
    private static final long ID = (1L << 60) + 1;

    private Timeline timeline;

    /** Two particles swap their places in the file; the last iteration is empty. */
    @BeforeEach
    void writeThreeIterations() {
        timeline = Timeline.of(write(".h5", 3, iteration -> {
            long n = iteration.index();
            iteration.setTime(n).setTimeUnitSI(2);
            if (n < 2) {
                iteration
                        .createMesh("rho", Grid.cartesian("x"))
                        .setTimeOffset(0.25)
                        .createScalar(DataType.FLOAT64, 2)
                        .store(new double[] {n, n + 10});
                ParticleSpecies e = iteration.createSpecies("e", 2);
                store(e, "position/x", n, n + 10);
                create(e, "id", DataType.UINT64).store(new long[] {ID + n, ID + 1 - n});
            }
        }));
    }

    @Test
    void theNearestIterationIsFoundInSeconds() {
        assertThat(timeline.nearest(2.9).index()).isEqualTo(1);
        assertThat(timeline.nearest(99).index()).isEqualTo(2);
    }

    @Test
    void aProbeIncludesTheTimeOffsetOfItsMesh() {
        History probe = timeline.probe("rho", "", Map.of("x", 0.5));
        assertThat(probe.times()).containsExactly(0.5, 2.5, 4);
        assertThat(probe.values("rho")).isEqualTo(new double[] {5, 6, Double.NaN});
        assertThatThrownBy(() -> timeline.probe("E", "x", Map.of())).hasMessageContaining("no iteration has the mesh");
    }

    @Test
    void particlesAreTrackedByExactIds() {
        Map<Long, History> tracks = timeline.track("e", new long[] {ID, ID + 1}, "x");
        assertThat(tracks.get(ID).values("x")).isEqualTo(new double[] {0, 11, Double.NaN});
        assertThat(tracks.get(ID + 1).values("x")).isEqualTo(new double[] {10, 1, Double.NaN});
    }

    @Test
    void tracksKeepTheOrderOfTheirIdsAndRefuseOneThatIsRepeated() {
        assertThat(timeline.track("e", new long[] {ID + 1, -7, ID, -7}, "x").keySet())
                .containsExactly(ID + 1, -7L, ID);
        Timeline twins = Timeline.of(write(".h5", 1, iteration -> {
            ParticleSpecies e = iteration.createSpecies("e", 3);
            store(e, "position/x", 1, 2, 3);
            create(e, "id", DataType.UINT64).store(new long[] {5, 6, 5});
        }));
        assertThat(twins.track("e", new long[] {6}, "x").get(6L).values("x")).containsExactly(2);
        assertThatThrownBy(() -> twins.track("e", new long[] {5, 6}, "x"))
                .hasMessageContaining("the id 5 occurs more than once");
    }

    @Test
    void figuresAreGatheredThroughTime() {
        History history = timeline.ofSpecies("e", e -> e.statistics().figures());
        assertThat(history.values("x.mean")).isEqualTo(new double[] {5, 6, Double.NaN});
        assertThat(history.unit("x.mean")).isEqualTo("m");
    }

    @Test
    void thePathLengthThatImpactxStoresAsTheTimeIsNotTakenForSeconds() {
        Iteration iteration = iteration(created -> {
            ParticleSpecies beam = created.setTime(4).createSpecies("beam", 1);
            store(beam, "position/x", 0);
            beam.setAttribute("s_ref", 4.0);
            beam.setAttribute("t_ref", 5.0);
        });
        assertThat(Timeline.seconds(iteration)).isEqualTo(5 / Constants.SPEED_OF_LIGHT);
        assertThat(Timeline.assumptionOfTime(iteration)).isPresent();
    }
}
