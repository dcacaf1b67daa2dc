package io.openpmd4j.hdf5.internal.filter;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.filter.Filter;
import io.jhdf.filter.FilterManager;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jhdf writes chunks through a filter that this library does not have. Its registry is global, so each test has its own id. */
class RegisteredFilterTest {
    private static final Options PLAIN = Options.defaults().withPlainTree(true);
    private static final int[] VALUES = IntStream.range(0, 1000).toArray();
    private static final int KEY = 0x5A;

    @TempDir
    Path directory;

    /** Puts a byte before the data, and flips the bits that its client value has. Listed in META-INF/services. */
    public static class Xor implements Filter {
        @Override
        public int getId() {
            return 50_000;
        }

        @Override
        public String getName() {
            return "xor";
        }

        @Override
        public byte[] encode(byte[] raw, int[] clientValues) {
            byte[] encoded = new byte[raw.length + 1];
            for (int i = 0; i < raw.length; i++) {
                encoded[i + 1] = (byte) (raw[i] ^ clientValues[0]);
            }
            return encoded;
        }

        @Override
        public byte @Nullable [] decode(byte[] encoded, int[] clientValues) {
            byte[] raw = new byte[encoded.length - 1];
            for (int i = 0; i < raw.length; i++) {
                raw[i] = (byte) (encoded[i + 1] ^ clientValues[0]);
            }
            return raw;
        }
    }

    private interface Afterwards {
        byte @Nullable [] apply(byte[] decoded);
    }

    /** Reads the dataset of a file, in a JVM whose loaded classes are logged. */
    static final class Read {
        private Read() {}

        public static void main(String[] arguments) {
            try (Series series =
                    Series.open(Path.of(arguments[0]), Options.defaults().withPlainTree(true))) {
                System.out.println("sum "
                        + Arrays.stream(series.root().dataset("d").load().toInts())
                                .sum());
            }
        }
    }

    @Test
    void aFilterServesOnceItIsRegistered() {
        Filter filter = xor(50_001, decoded -> decoded);
        Path path = write(VALUES, chunked().filter(filter, KEY));
        assertThatThrownBy(() -> load(path))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("filter 50001", "FilterManager");
        FilterManager.addFilter(filter);
        assertThat(load(path)).isEqualTo(VALUES);
    }

    @Test
    void aFilterThatIsAServiceWorksBetweenBuiltInOnes() {
        assertThat(load(write(VALUES, chunked().shuffle().filter(new Xor(), KEY).deflate())))
                .isEqualTo(VALUES);
    }

    @Test
    void aFilterMayShrinkAChunkByAnyFactor() {
        Filter constant = new Xor() {
            @Override
            public int getId() {
                return 50_002;
            }

            @Override
            public byte[] encode(byte[] raw, int[] clientValues) {
                return new byte[] {raw[0]};
            }

            @Override
            public byte[] decode(byte[] encoded, int[] clientValues) {
                byte[] raw = new byte[clientValues[0]];
                Arrays.fill(raw, encoded[0]);
                return raw;
            }
        };
        FilterManager.addFilter(constant);
        int[] values = new int[100_000];
        Arrays.fill(values, -1);
        Path path = write(values, DatasetCreationOptions.builder().filter(constant, 4 * values.length));
        assertThat(load(path)).isEqualTo(values);
    }

    @Test
    void failuresAndWrongSizesBecomeOurErrors() {
        assertFails(
                50_010, decoded -> Arrays.copyOf(decoded, 1199), DamagedDataException.class, "decodes to 1199 bytes");
        assertFails(50_011, decoded -> Arrays.copyOf(decoded, 1201), DamagedDataException.class, "returned 1201 bytes");
        assertFails(50_012, decoded -> null, DamagedDataException.class, "returned null");
        assertFails(
                50_013,
                decoded -> {
                    throw new IllegalStateException("bad frame");
                },
                DamagedDataException.class,
                "bad frame");
        assertFails(
                50_014,
                decoded -> {
                    throw new UnsatisfiedLinkError("no libxor");
                },
                UnsupportedFeatureException.class,
                "no libxor");
        assertFails(
                50_015, decoded -> new byte[Integer.MAX_VALUE], UnsupportedFeatureException.class, "OutOfMemoryError");
    }

    @Test
    void builtInFiltersLoadNothingOfJhdfButItsChecksum() {
        String log = readInAnotherJvm(write(VALUES, chunked().shuffle().deflate()), "-Xlog:class+load")
                .succeeded();
        assertThat(log).contains("sum 499500").doesNotContain(" org.slf4j.", " com.ning.", "filter.RegisteredFilter ");
        assertThat(log.lines().filter(line -> line.contains(" io.jhdf.")))
                .isNotEmpty()
                .allMatch(line -> line.contains(" io.jhdf.checksum."));
    }

    @Test
    void aRegistryThatCannotBeLoadedIsOurError() throws IOException {
        Path extra = directory.resolve("extra");
        Path services = Files.createDirectories(extra.resolve("META-INF/services"));
        Files.writeString(services.resolve(Filter.class.getName()), "no.such.Filter");
        Child child = readInAnotherJvm(write(VALUES, chunked().filter(new Xor(), KEY)), "-Xbootclasspath/a:" + extra);
        assertThat(child.err().lines().findFirst().orElseThrow())
                .contains(UnsupportedFeatureException.class.getName(), "could not be loaded");
    }

    private void assertFails(int id, Afterwards fault, Class<?> error, String reason) {
        Filter filter = xor(id, fault);
        FilterManager.addFilter(filter);
        Path path = write(VALUES, chunked().filter(filter, KEY));
        assertThatThrownBy(() -> load(path)).isInstanceOf(error).hasMessageContainingAll(path.toString(), reason);
    }

    private static Filter xor(int id, Afterwards afterwards) {
        return new Xor() {
            @Override
            public int getId() {
                return id;
            }

            @Override
            public byte @Nullable [] decode(byte[] encoded, int[] clientValues) {
                return afterwards.apply(requireNonNull(super.decode(encoded, clientValues)));
            }
        };
    }

    private static DatasetCreationOptions.Builder chunked() {
        return DatasetCreationOptions.builder().chunkDimensions(300);
    }

    private Path write(int[] values, DatasetCreationOptions.Builder options) {
        Path path = directory.resolve(requireNonNull(directory.toFile().list()).length + ".h5");
        try (WritableHdfFile file = HdfFile.write(path)) {
            file.putDataset("d", values, options.build());
        }
        return path;
    }

    private static int[] load(Path path) {
        try (Series series = Series.open(path, PLAIN)) {
            return series.root().dataset("d").load().toInts();
        }
    }

    private static Child readInAnotherJvm(Path path, String jvmOption) {
        return Child.run(Child.java(List.of(jvmOption), Read.class, path));
    }
}
