package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Capabilities;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiAdditionsTest {
    @TempDir
    Path directory;

    @Test
    void viewsOfOnePathAreEqualAndLookUpsMayMiss() {
        try (Series series = Series.create(directory.resolve("s.h5"))) {
            Sample.write(series, 0, 1);
            Iteration iteration = series.iteration(0);
            assertThat(series.iterations()).contains(iteration).doesNotHaveDuplicates();
            assertThat(iteration.findMesh("E"))
                    .contains(series.iteration(0).mesh("E"))
                    .isNotEqualTo(series.iteration(1).findMesh("E"));
            assertThat(iteration.findMesh("B")).isEmpty();
            assertThat(iteration.findSpecies("ions")).isEmpty();
            assertThat(iteration.findSpecies("e").orElseThrow().findRecord("position"))
                    .isPresent();
            assertThat(iteration.species("e").findRecord("mass")).isEmpty();
            assertThat(iteration.mesh("E").component("x").load())
                    .isEqualTo(Values.of(DataType.FLOAT64, Sample.values(0, 6)))
                    .hasToString("float64[6] 0.5, 1.5, 2.5, 3.5, 4.5, 5.5");
        }
    }

    @Test
    void aNullArrayIsMisuse() {
        try (Series series = Series.create(directory.resolve("s.h5"))) {
            Iteration iteration = series.createIteration(0);
            Dataset dataset = iteration.group().createDataset("a", DataType.FLOAT64, 1);
            assertThatThrownBy(() -> dataset.store((double[]) null))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("iteration 0, a: the array of float64 elements is null");
            iteration.discard();
        }
    }

    @Test
    void optionsAreSerializableValues() throws Exception {
        Options options = Options.defaults()
                .withBatch(3)
                .withDatasets("meshes/.*", DatasetOptions.defaults().withCompression(Compression.zstd(2)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(options);
        }
        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isEqualTo(options)
                .hasSameHashCodeAs(options)
                .isNotEqualTo(options.withBatch(4))
                .hasToString("Options{batch=3, dataset=[['meshes/.*': {compression=zstd:2}] else {}]}");
    }

    @Test
    void backendsSayWhatTheyCanWrite() {
        assertThat(Capabilities.all())
                .map(Capabilities::backend)
                .containsExactly("adios2", "hdf5", "json", "toml", "zarr");
        assertThat(Capabilities.of("adios2").encodings())
                .containsExactly(Encoding.VARIABLE, Encoding.GROUP, Encoding.FILE);
        assertThat(Capabilities.of("adios2").datasetTypes())
                .contains(DataType.COMPLEX64, DataType.STRING)
                .doesNotContain(DataType.FLOAT16);
        assertThat(Capabilities.of("hdf5").attributeTypes()).contains(DataType.FLOAT16, DataType.STRING);
        assertThat(Capabilities.of("hdf5").compressions())
                .contains(Compression.Algorithm.ZSTD)
                .doesNotContain(Compression.Algorithm.BZIP2);
        assertThat(Capabilities.of("zarr").writesInParallel()).isTrue();
        assertThat(Capabilities.of("json").writesInParallel()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.bp5", "s.zarr", "s.json"})
    void anotherFileSystemIsReadAndNotWritten(String name) throws IOException {
        Path source = directory.resolve("source");
        try (Series series = Series.create(source.resolve(name))) {
            Sample.write(series, 1, 2);
        }
        try (FileSystem zip = FileSystems.newFileSystem(directory.resolve("runs.zip"), Map.of("create", "true"));
                Stream<Path> files = Files.walk(source)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, zip.getPath("/" + source.relativize(file)));
            }
            assertThat(Sample.wholeIterations(zip.getPath("/" + name))).containsExactly(1L, 2L);
            assertThatThrownBy(() -> Series.append(zip.getPath("/" + name)))
                    .isInstanceOf(UnsupportedFeatureException.class);
        }
    }
}
