package io.openpmd4j.hdf5.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.hdf5.internal.jhdf.JhdfComparison;
import io.openpmd4j.testdata.BackendContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract suite for both encodings, with jhdf as a second reader of every file that it writes. */
abstract class Hdf5Contract extends BackendContract {
    @AfterEach
    void jhdfReadsWhatTheTestLeft() throws IOException {
        JhdfComparison.assertSameInAll(directory);
    }

    /** The crash tests write to a simulated disk, so they leave nothing in the directory. */
    @Test
    void jhdfReadsWhatAKillAtAnyOperationLeaves(@TempDir Path exported) throws IOException {
        for (Wreck wreck : kills()) {
            Path folder = Files.createTempDirectory(exported, "killed");
            wreck.disk().exportTo(folder);
            assertThat(JhdfComparison.assertSameInAll(folder))
                    .as(wreck.when())
                    .isGreaterThanOrEqualTo(Math.min(1, wreck.promised().size()));
        }
    }
}
