package io.openpmd4j.hdf5.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Hdf5GroupBasedTest extends Hdf5Contract {
    @Override
    protected String name() {
        return "run.h5";
    }

    @Test
    @Tag(Peers.TAG)
    void openPmdApiReadsWhatAKillAtAnyOperationLeaves(@TempDir Path exported) throws IOException {
        List<Wreck> wrecks = new ArrayList<>();
        List<Path> files = new ArrayList<>();
        for (Wreck wreck : kills()) {
            Path folder = Files.createTempDirectory(exported, "wreck");
            wreck.disk().exportTo(folder);
            if (Files.exists(folder.resolve(name()))) {
                wrecks.add(wreck);
                files.add(folder.resolve(name()));
            } else {
                assertThat(wreck.promised()).as(wreck.when()).isEmpty();
            }
        }
        List<String> seen = Peers.python("testdata/peers/hdf5/load_all.py", files.toArray())
                .lines()
                .toList();
        assertThat(seen).hasSameSizeAs(files).contains("[]", "[0, 10, 20]", "[0, 10]");
        for (int i = 0; i < files.size(); i++) {
            List<Long> whole = Sample.wholeIterations(files.get(i));
            assertThat(whole).containsAll(wrecks.get(i).promised());
            assertThat(seen.get(i)).as(wrecks.get(i).when()).isEqualTo(whole.toString());
        }
    }
}
