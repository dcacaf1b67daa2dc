package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.ParallelContract;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.SplitSample;
import io.openpmd4j.testdata.ThreadRanks;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ParallelTest {
    @Nested
    class VariableEncoding extends ParallelContract {
        @Override
        protected String name() {
            return "run.bp5";
        }

        @Test
        @Tag(Peers.TAG)
        void openPmdApiFollowsDataThatMovesBetweenRanksAndRuns() {
            wander(5, 0, 6, false);
            wander(2, 4, 7, true);
            wander(3, 6, 9, false);
            wander(2, 8, 8, true);
            View.assertPeerAgrees(Peers.CURRENT, List.of(path()), "linear", "random");
            try (Series series = open()) {
                assertThat(series.iterations()).hasSize(8);
                assertThat(series.root().dataset("table7").load().toInts()).containsExactly(7);
                assertThat(series.root().dataset("table8").load().toInts()).containsExactly(8);
            }
        }

        /** Each mesh is on another rank in each iteration, and a dataset of the root joins the last step at the close. */
        private void wander(int ranks, long checkpoint, int last, boolean withTable) {
            ThreadRanks.run(ranks, rank -> {
                try (Series series = Series.append(path(), options().withRank(rank))) {
                    series.truncateAfter(checkpoint);
                    for (long index = checkpoint + 1; index <= last; index++) {
                        Iteration iteration = series.createIteration(index);
                        for (int mesh = 0; mesh < 3; mesh++) {
                            if ((index + mesh) % ranks == rank.number()) {
                                iteration
                                        .createMesh("m" + mesh, Grid.cartesian("x"))
                                        .createScalar(DataType.INT64, index)
                                        .store(LongStream.range(mesh, mesh + index)
                                                .toArray());
                            }
                        }
                        iteration.commit();
                    }
                    if (withTable && rank.number() == 0) {
                        series.root()
                                .createDataset("table" + last, DataType.INT32, 1)
                                .store(new int[] {last});
                    }
                }
            });
        }

        @Test
        void boxesThatOverlapAcrossRanksGiveAWarning() {
            ThreadRanks.run(2, rank -> {
                try (Series series = Series.create(path(), options().withRank(rank))) {
                    Iteration iteration = series.createIteration(0);
                    Dataset apart = iteration.group().createDataset("apart", DataType.INT32, 4);
                    apart.store(Box.of(2L * rank.number(), 2), new int[2]);
                    apart.store(Box.of(2L * rank.number(), 1), new int[1]);
                    iteration
                            .group()
                            .createDataset("ghosts", DataType.INT32, 4)
                            .store(Box.of(rank.number(), 3), new int[3]);
                    iteration.commit();
                    assertThat(series.problems())
                            .extracting(Problem::path)
                            .isEqualTo(rank.number() == 0 ? List.of("ghosts") : List.of());
                }
            });
        }

        @Test
        void aRankKeepsOneSubfileAndIsTheWriterOfItsBlocks() {
            ThreadRanks.run(3, rank -> {
                try (Series series = Series.create(path(), options().withRank(rank))) {
                    for (long index = 0; index < 3; index++) {
                        SplitSample.fill(series.createIteration(index), rank.number(), 3)
                                .commit();
                    }
                }
            });
            assertThat(Storages.LOCAL.list(path()))
                    .containsExactlyInAnyOrder("md.idx", "md.0", "mmd.0", "data.0", "data.1", "data.2", "data.3");
            try (Series series = open()) {
                assertThat(series.iteration(2).mesh("E").component("x").blocks())
                        .extracting(Block::writer)
                        .containsExactly(0, 1, 2);
            }
        }
    }

    @Nested
    class GroupEncoding extends VariableEncoding {
        @Override
        protected Options options() {
            return Options.defaults().withEncoding(Encoding.GROUP);
        }
    }

    @Nested
    class FileEncoding extends ParallelContract {
        @Override
        protected String name() {
            return "run_%03T.bp5";
        }
    }
}
