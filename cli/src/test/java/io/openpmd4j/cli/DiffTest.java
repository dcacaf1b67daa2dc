package io.openpmd4j.cli;

import static io.openpmd4j.cli.Sketch.ITERATION;
import static io.openpmd4j.cli.Sketch.MESH;
import static io.openpmd4j.cli.Sketch.SPECIES;
import static io.openpmd4j.cli.Sketch.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Diff;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DiffTest {
    private static final String X = MESH + "/x";

    @TempDir
    Path folder;

    private int files;

    @Test
    void seesThroughBackendsAndEncodings() {
        List<Path> paths = Stream.of("a.h5", "a_%T.h5", "a.zarr", "a_%03T.zarr")
                .map(folder::resolve)
                .toList();
        for (Path path : paths) {
            try (Series series = Series.create(path, Options.defaults())) {
                Sample.write(series, 0, 5);
            }
        }
        for (Path left : paths) {
            for (Path right : paths) {
                assertThat(compare(
                                left, right, diff -> diff.withStrictTypes(true).withIgnoredAttributes(List.of("date"))))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(value = DataType.class, mode = EnumSource.Mode.EXCLUDE, names = "STRING")
    void findsAnyOneChangedBit(DataType type) {
        Sketch left = Sketch.valid();
        Sketch right = Sketch.valid();
        int bits = type == DataType.BOOL
                ? 1
                : 8 * Math.min(type.size(), type.partType().size() == 16 ? 10 : 16);
        for (int bit = 0; bit < bits; bit++) {
            byte[] bytes = new byte[3 * type.size()];
            if (type.partType() == DataType.LONG_DOUBLE) {
                // An exponent has no effect on a zero of this type.
                bytes[type.size() + 7] = (byte) 0xc0;
                bytes[type.size() + 8] = (byte) 0xff;
                bytes[type.size() + 9] = 0x3e;
            }
            left.array("bit" + bit, Attribute.ofBytes(type, ByteBuffer.wrap(bytes)));
            bytes[type.size() + bit / 8] ^= (byte) (1 << (bit % 8));
            right.array("bit" + bit, Attribute.ofBytes(type, ByteBuffer.wrap(bytes)));
        }
        assertThat(compare(left, right, diff -> diff))
                .hasSize(bits)
                .allMatch(line -> line.contains("1 of 3 elements differs; the first, at [1], is "));
    }

    @Test
    void saysWhatIsMissingAndWhatDiffers() {
        Sketch right = Sketch.valid()
                .component(X, list(1, 2, 3, 4, 7, 8).withShape(2, 3))
                .set(ITERATION, "dt", 0.25)
                .unset(MESH, "dataOrder")
                .remove(SPECIES + "/positionOffset")
                .array("notes/table", list(1))
                .group("data/8");
        assertThat(compare(Sketch.valid(), right, diff -> diff))
                .containsExactly(
                        "/notes: is only on the right",
                        "iteration 7: the attribute dt is 0.5 on the left and 0.25 on the right",
                        "iteration 7, meshes/E: the attribute dataOrder is only on the left",
                        "iteration 7, meshes/E/x: 2 of 6 elements differ; the first, at [1, 1], is 5.0 on the left and"
                                + " 7.0 on the right",
                        "iteration 7, particles/e/positionOffset: is only on the left",
                        "iteration 8: is only on the right");
    }

    @Test
    void takesAConstantForTheArrayThatItStandsFor() {
        Sketch array = Sketch.valid().unset(MESH + "/y", "value", "shape");
        assertThat(compare(
                        Sketch.valid(),
                        array.array(MESH + "/y", list(9, 9, 9, 9, 9, 9).withShape(2, 3)),
                        d -> d))
                .isEmpty();
        assertThat(compare(
                        Sketch.valid(),
                        array.array(MESH + "/y", list(9, 9, 9, 9, 9, 1).withShape(2, 3)),
                        d -> d))
                .singleElement()
                .asString()
                .contains("1 of 6 elements differs; the first, at [1, 2], is 9.0 on the left and 1.0");
        assertThat(compare(Sketch.valid(), Sketch.valid().constant(MESH + "/y", 9, 3, 2), diff -> diff))
                .singleElement()
                .asString()
                .contains("its shape is [2, 3] on the left and [3, 2]");
    }

    @Test
    void comparesAttributesByValueUnlessTypesAreStrict() {
        Sketch left = Sketch.valid().set("", "n", Attribute.of(3)).set("", "f", Attribute.of(0.1f));
        Sketch right = Sketch.valid().set("", "n", list(3)).set("", "f", 0.1);
        assertThat(compare(left, right, diff -> diff)).isEmpty();
        assertThat(compare(left, right, diff -> diff.withStrictTypes(true))).hasSize(2);
        assertThat(compare(left, right.set("", "f", 0.1000000001), diff -> diff))
                .hasSize(1);
    }

    @Test
    void appliesTolerancesAndTakesNanForNan() {
        double otherNan = Double.longBitsToDouble(0xfff8000000000001L);
        Sketch left = Sketch.valid().array("a", list(1000, 0, Double.NaN, Double.POSITIVE_INFINITY));
        Sketch right = Sketch.valid().array("a", list(1001, 0.01, otherNan, Double.POSITIVE_INFINITY));
        assertThat(compare(left, right, diff -> diff).get(0)).contains("2 of 4");
        assertThat(compare(left, right, diff -> diff.withTolerance(0.1, 0)).get(0))
                .contains("1 of 4", "at [0]");
        assertThat(compare(left, right, diff -> diff.withTolerance(0, 1e-3)).get(0))
                .contains("1 of 4", "at [1]");
        assertThat(compare(left, right, diff -> diff.withTolerance(0.1, 1e-3))).isEmpty();
        right.array("a", Attribute.of(DataType.FLOAT32, new double[] {1000, 0, 0, 1e30}));
        assertThat(compare(left, right, diff -> diff).get(0)).contains("its type is float64 on the left and float32");
        assertThat(compare(left, right, diff -> diff.withTolerance(1, 1)).get(0))
                .contains("2 of 4", "at [2]");
    }

    @Test
    void printsDifferencesAndExitsWithOne() {
        Path left = Sketch.valid().set("", "date", "now").write(folder.resolve("left.h5"));
        Path right = Sketch.valid()
                .component(Sketch.SPECIES + "/position/x", Sketch.list(10, Math.nextUp(20.0), 30))
                .write(folder.resolve("right.zarr"));
        Child exact = Cli.run("diff", left, right);
        assertThat(exact.status()).isEqualTo(1);
        assertThat(exact.out())
                .contains("date is only on the left", "position/x: ", "20.000000000000004")
                .endsWith("2 differences\n");
        assertThat(Cli.run("diff", left, right, "--ignore", "date", "--rtol", "1e-17")
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("diff", left, right, "--ignore", "date", "--rtol", "1e-15")
                        .succeeded())
                .isEqualTo("0 differences\n");
        Cli.run("diff", left, right, "--ignore", "date", "--atol", "1e-14").succeeded();
        assertThat(Cli.run("diff", left, right, "--atol", "-1").status()).isEqualTo(2);
    }

    @Test
    void keepsAllBitsOfLargeIntegers() {
        Sketch left = Sketch.valid().array("id", Attribute.of(DataType.UINT64, new long[] {1L << 60, -1}));
        Sketch right = Sketch.valid().array("id", Attribute.of(DataType.INT64, new long[] {(1L << 60) + 1, -1}));
        assertThat(compare(left, right, diff -> diff.withTolerance(0.5, 0)).get(0))
                .contains("2 of 2", "1152921504606846976 on the left and 1152921504606846977");
        assertThat(compare(left, right, diff -> diff.withTolerance(1, 0)).get(0))
                .contains("1 of 2", "18446744073709551615 on the left and -1");
    }

    @Test
    void readsOnlyWhatAHugeSparseArrayStores() {
        Path left = sparse("left.zarr", 64, 1);
        Path right = sparse("right.zarr", 100, 2);
        assertThat(compare(left, right, diff -> diff.withIgnoredAttributes(List.of("date"))))
                .containsExactly("iteration 0, sparse: 2 of 1000000000000 elements differ; the first, at [500000,"
                        + " 999999], is 1.0 on the left and 2.0 on the right");
    }

    private Path sparse(String name, long chunk, double value) {
        Path path = folder.resolve(name);
        try (Series series = Series.create(path, Options.defaults())) {
            Iteration iteration = series.createIteration(0);
            Dataset dataset = iteration
                    .group()
                    .createDataset(
                            "sparse",
                            DataType.FLOAT64,
                            new long[] {1_000_000, 1_000_000},
                            DatasetOptions.defaults().withChunks(chunk, chunk));
            dataset.store(Box.of(new long[] {500_001, 0}, new long[] {1, 1}), new double[] {value});
            dataset.store(Box.of(new long[] {500_000, 999_999}, new long[] {1, 1}), new double[] {value});
            iteration.commit();
        }
        return path;
    }

    private List<String> compare(Sketch left, Sketch right, UnaryOperator<Diff> settings) {
        files++;
        return compare(
                left.write(folder.resolve("left" + files + ".h5")),
                right.write(folder.resolve("right" + files + ".h5")),
                settings);
    }

    /** Returns the differences without their files' names. */
    static List<String> compare(Path left, Path right, UnaryOperator<Diff> settings) {
        try (Series a = Series.open(left, Options.defaults());
                Series b = Series.open(right, Options.defaults())) {
            return settings.apply(Diff.of(a, b)).run().stream()
                    .map(found ->
                            found.path().replace(left + ", ", "").replace(right + ", ", "") + ": " + found.message())
                    .toList();
        }
    }
}
