package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.read.BpReader;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForeignFilesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"steps.bp5", "ranks.bp5", "blosc.bp4", "groups.bp"})
    void readsWhatOpenPmdApiReads(String name) throws IOException {
        assertThat(View.of(Fixtures.path(name))).isEqualTo(Fixtures.expected());
    }

    @Test
    void blocksGiveTheirWritersAndExtremes() {
        try (Series series = Series.open(Fixtures.path("ranks.bp5"), Options.defaults())) {
            assertThat(series.iteration(20).group().dataset("meshes/rho").blocks())
                    .containsExactly(
                            new Block(Box.of(0, 1), 0, -20, -20),
                            new Block(Box.of(1, 1), 1, -19, -19),
                            new Block(Box.of(2, 2), 2, -18, -17));
            assertThat(series.iteration(20).attribute("even").type()).isEqualTo(DataType.BOOL);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"steps.bp5", "ranks.bp5"})
    void aRestartContinuesTheFileOfAnotherWriter(String name) throws IOException {
        Path path = Fixtures.copy(name, directory);
        Options bzip2 = Options.defaults()
                .withDatasets("meshes/E/x", DatasetOptions.defaults().withCompression(Compression.parse("bzip2")));
        try (Series series = Series.append(path, bzip2)) {
            series.truncateAfter(10);
            Sample.write(series, 15);
        }
        List<String> kept = Fixtures.expected().stream()
                .filter(line -> !line.startsWith("/data/20"))
                .toList();
        assertThat(View.of(path).stream().filter(line -> !line.startsWith("/data/15")))
                .isEqualTo(kept);
        try (Series series = Series.open(path, Options.defaults())) {
            Sample.assertWhole(series.iteration(15));
            assertThat(series.iteration(15).attributes()).doesNotContainKey("even");
        }
    }

    @Test
    void aLossyOperatorIsRefusedByNameForItsDatasetOnly() throws IOException {
        Path path = Fixtures.copy("steps.bp5", directory);
        try (Steps steps = BpReader.stepsOf(Fixtures.context(), path)) {
            steps.refresh();
            Fixtures.setByte(
                    path.resolve("data.0"),
                    (int) steps.step(0)
                            .variable("/data/meshes/E/x")
                            .blocks()
                            .get(0)
                            .position(),
                    6);
        }
        try (Series series = Series.open(path, Options.defaults())) {
            Group group = series.iteration(0).group();
            assertThatThrownBy(group.dataset("meshes/E/x")::load)
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("operator sz");
            assertThat(group.dataset("particles/e/position/x").load().toDoubles())
                    .startsWith(0, 0.2);
        }
    }

    @Test
    void bp4IsNotWritten() throws IOException {
        Path existing = Fixtures.copy("blosc.bp4", directory);
        assertThatThrownBy(() -> Series.append(existing, Options.defaults()))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(".bp5");
        for (String name : List.of("new.bp4", "new_%T.bp4")) {
            assertThatThrownBy(() -> {
                        try (Series series = Series.create(directory.resolve(name), Options.defaults())) {
                            Sample.write(series, 1);
                        }
                    })
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining(".bp5");
        }
    }

    @ParameterizedTest
    @CsvSource({"steps.bp5, 39", "blosc.bp4, 38"})
    void repairClearsAStaleFlagAndCutsTornTails(String name, int flag) throws IOException {
        Path path = Fixtures.copy(name, directory);
        Fixtures.setByte(path.resolve("md.idx"), flag, 1);
        Fixtures.resize(path.resolve("md.idx"), 11);
        Fixtures.resize(path.resolve("md.0"), 100);
        try (ContainerReader reader = new BpFormat().open(Fixtures.context(), path)) {
            assertThat(reader.writerActive()).isTrue();
        }
        assertThat(View.of(path)).isEqualTo(Fixtures.expected());

        assertThat(new BpFormat().repair(Fixtures.context(), path)).hasSize(3);
        for (String file : List.of("md.idx", "md.0", "data.0")) {
            assertThat(path.resolve(file))
                    .hasSameBinaryContentAs(Fixtures.path(name).resolve(file));
        }
        assertThat(new BpFormat().repair(Fixtures.context(), path)).isEmpty();
    }

    @Test
    void aWriterThatClosesWhileTheSeriesIsOpenedHasRewrittenNothing() throws IOException {
        Path path = Fixtures.copy("steps.bp5", directory);
        Path index = path.resolve("md.idx");
        Fixtures.setByte(index, 39, 1);
        Files.setLastModifiedTime(index, FileTime.fromMillis(0));
        AtomicBoolean writing = new AtomicBoolean(true);
        ForwardingStorage closing = new ForwardingStorage(Storages.of(directory)) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                if (file.path().equals(index) && writing.getAndSet(false)) {
                    assertThatCode(() -> Fixtures.setByte(index, 39, 0)).doesNotThrowAnyException();
                }
                return new ForwardingFile(file) {};
            }
        };
        try (Mounts.Mount unused = Mounts.mount(directory, closing);
                Series series = Series.open(path)) {
            assertThat(writing).isFalse();
            assertThat(series.iterations()).isNotEmpty().allMatch(Iteration::isWhole);
        }
    }
}
