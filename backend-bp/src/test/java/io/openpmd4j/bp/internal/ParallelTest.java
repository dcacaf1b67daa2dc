package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.data.Block;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.ParallelContract;
import io.openpmd4j.testdata.SplitSample;
import io.openpmd4j.testdata.ThreadRanks;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class ParallelTest {
    @Nested
    class VariableEncoding extends ParallelContract {
        @Override
        protected String name() {
            return "run.bp5";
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
