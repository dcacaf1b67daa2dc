package io.openpmd4j.hdf5.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.Compression;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** libhdf5 judges what the writer makes. */
@Tag(Peers.TAG)
class WriterPeerTest {
    @TempDir
    Path directory;

    @Test
    void libhdf5ReadsAndThenChangesEveryStructure() {
        List<Path> files = new ArrayList<>();
        List<Set<String>> expected = new ArrayList<>();
        for (Scenario scenario : Scenario.values()) {
            Path file = directory.resolve(scenario + ".h5");
            files.add(file);
            expected.add(scenario.write(file));
            Peers.run(Peers.CURRENT, "h5dump", "--enable-error-stack", "--header", "--properties", file)
                    .succeeded();
            // This follows the pointers between neighbouring nodes.
            assertThat(Peers.run(Peers.CURRENT, "h5stat", file).succeeded())
                    .contains("Total space: " + file.toFile().length());
        }
        assertH5pySees(files, expected);
        Peers.python("testdata/peers/hdf5/modify.py", files.toArray());
    }

    @Test
    void thePluginsOfLibhdf5ReadZstdAndLz4() {
        Path file = directory.resolve("plugins.h5");
        assertH5pySees(List.of(file), List.of(Scenario.writeWithPluginFilters(file)));
    }

    @Test
    void continuesAndShortensTheFilesOfLibhdf5() throws IOException {
        Peers.python("testdata/peers/hdf5/append_cases.py", directory);
        List<Path> files = new ArrayList<>();
        for (String name : Storages.LOCAL.list(directory)) {
            Path file = directory.resolve(name);
            if (name.startsWith("refused-")) {
                byte[] before = Files.readAllBytes(file);
                assertThatThrownBy(() -> Hdf5Writer.append(ModelledFile.context(), file))
                        .isInstanceOf(UnsupportedFeatureException.class)
                        .hasMessageContaining(name.substring("refused-".length(), name.length() - ".h5".length()));
                assertThat(file).hasBinaryContent(before);
            } else if (name.endsWith(".h5")) {
                assertThat(Hdf5Writer.repair(ModelledFile.context(), file)).isEmpty();
                files.add(file);
            }
        }
        assertThat(files).hasSize(8);
        List<Set<String>> expected = Listings.byH5py(files);
        for (int i = 0; i < files.size(); i++) {
            try (ModelledFile file = ModelledFile.append(files.get(i), expected.get(i))) {
                for (long index = 1; index < 300; index += 2) {
                    file.publish(file.smallIteration(index));
                }
                file.root.top().attributes().put("root3", Attribute.of("replaced"));
                file.root.obtain("data").attributes().put("joined", Attribute.of(new double[9000]));
                file.root.obtain("custom/new").attributes().put("a", Attribute.of(true));
                file.root.obtain("custom/table").attributes().put("joined", Attribute.of(3));
                Draft draft = file.smallIteration(1001);
                file.fill(
                        draft,
                        "chunks",
                        new DatasetSpec(DataType.INT8, Box.whole(200), true, new long[] {2}, Compression.NONE));
                file.publishRoot(draft);
                if (i % 2 == 0) {
                    file.remove(299, 2);
                }
                expected.set(i, file.expected());
            }
            try (ModelledFile file = ModelledFile.append(files.get(i), expected.get(i))) {
                file.root.obtain("custom/new/newer");
                file.publishRoot(file.smallIteration(301));
                expected.set(i, file.expected());
            }
        }
        assertH5pySees(files, expected);
        Peers.python("testdata/peers/hdf5/modify.py", files.toArray());
    }

    @Test
    void libhdf5SeesTheLastCommitAfterAKillAndCanDeleteAfterARepair() {
        KillStates states = KillStates.in(directory);
        assertH5pySees(states.files(), states.listings());
        List<Path> relinked = states.files().stream()
                .filter(file -> Hdf5Writer.repair(ModelledFile.context(), file).stream()
                        .anyMatch(done -> done.startsWith("corrected ")))
                .toList();
        assertThat(relinked).isNotEmpty();
        Peers.python("testdata/peers/hdf5/modify.py", relinked.toArray());
    }

    private static void assertH5pySees(List<Path> files, List<Set<String>> expected) {
        List<Set<String>> seen = Listings.byH5py(files);
        for (int i = 0; i < files.size(); i++) {
            Listings.assertSame(seen.get(i), expected.get(i));
        }
    }
}
