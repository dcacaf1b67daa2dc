package io.openpmd4j.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.OpenPmdSource;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes the calls that Spark makes for a query, with no session. */
class ScanTest {
    private static final Filter MIDDLE = new EqualTo("iteration", 100L);

    @TempDir
    static Path directory;

    private static Path beam;

    /** All that a scan gives Spark, before Spark applies the filters again. */
    private record Scanned(Map<String, List<Object>> columns, List<Long> partitionRows, long bytesRead, int batches) {
        List<Object> get(String column) {
            return columns.getOrDefault(column, List.of());
        }
    }

    @BeforeAll
    static void writeBeam() {
        beam = Beam.write(directory.resolve("beam_%T.h5"));
    }

    @Test
    void particlesHaveTheValuesOfAnalysis() {
        Scanned scanned = scan(options(beam, "species", "electrons"), "id z gamma w iteration_time", MIDDLE);
        try (Series series = Series.open(beam.toString())) {
            Particles particles = Particles.of(series.iteration(100).species("electrons"));
            for (String quantity : List.of("z", "gamma", "w")) {
                assertThat(scanned.get(quantity)).isEqualTo(boxed(particles.load(quantity)));
            }
            assertThat(scanned.get("id"))
                    .isEqualTo(LongStream.of(particles.ids()).boxed().toList());
            assertThat(scanned.get("iteration_time").get(0)).isEqualTo(100 * 1e-15);
        }
    }

    @Test
    void partitionsAreEvenAcrossIterations() {
        Scanned scanned = scan(options(beam, "species", "electrons", "partitions", "7"), "index");
        assertThat(scanned.partitionRows()).hasSize(7).allMatch(rows -> rows <= 1.1 * 3 * Beam.PARTICLES / 7);
        assertThat(scanned.get("index"))
                .isEqualTo(LongStream.range(0, 3 * Beam.PARTICLES)
                        .mapToObj(row -> row % Beam.PARTICLES)
                        .toList());
    }

    @Test
    void onlyTheColumnsAndRegionsOfAQueryAreRead() {
        Map<String, String> options = options(beam, "species", "electrons");
        long column = 8L * Beam.PARTICLES;
        assertThat(scan(options, "x z w", MIDDLE).bytesRead()).isBetween(3 * column, 3 * column + column / 4);
        assertThat(scan(options, "z", MIDDLE).bytesRead()).isBetween(column, column + column / 4);

        Filter[] secondPatch = {MIDDLE, new GreaterThan("z", 11_000.0), new LessThan("z", 12_000.0)};
        assertThat(scan(options, "z", secondPatch).get("z")).hasSize(Beam.PARTICLES);
        Scanned slice = scan(options(beam, "species", "electrons", "trustBounds", "true"), "z", secondPatch);
        assertThat(slice.get("z")).hasSize(Beam.PARTICLES / 4).contains(11_000.5, 11_999.5);
        assertThat(slice.bytesRead()).isLessThan(column / 2);
        assertThat(scan(options(beam, "species", "electrons", "skipping", "false"), "z", secondPatch)
                        .get("z"))
                .hasSize(Beam.PARTICLES);
    }

    @Test
    void iterationsAreChosenByRangesAndLists() {
        Map<String, String> options = options(beam, "mesh", "E");
        assertThat(scan(options, "iteration", new In("iteration", new Object[] {0L, 200L}))
                        .get("iteration"))
                .containsOnly(0L, 200L);
        assertThat(scan(options, "iteration", new GreaterThan("iteration", 100L))
                        .get("iteration"))
                .containsOnly(200L);
        assertThat(scan(options, "iteration x", new Or(MIDDLE, new LessThan("x", 0.0)))
                        .get("iteration"))
                .containsOnly(0L, 100L, 200L);
        assertThat(scan(options, "iteration", new EqualTo("iteration", 5L)).partitionRows())
                .isEmpty();
    }

    @Test
    void cellsHaveTheValuesAndPlacesOfAnalysis() {
        Scanned scanned = scan(options(beam, "mesh", "E/x"), "y x E_x", MIDDLE);
        try (Series series = Series.open(beam.toString())) {
            Field field = Field.of(series.iteration(100).mesh("E"), "x");
            assertThat(scanned.get("E_x")).isEqualTo(boxed(field.load()));
            for (String axis : List.of("y", "x")) {
                assertThat(scanned.get(axis).stream().distinct().toList())
                        .isEqualTo(boxed(field.axis(axis).coordinates()));
            }
        }
        Scanned window = scan(
                options(beam, "mesh", "E", "units", "raw"),
                "y_index x E_x E_y",
                MIDDLE,
                new In("y_index", new Object[] {3L, 4L}),
                new GreaterThan("x", 25.0));
        assertThat(window.get("E_x")).containsExactly(38, 39, 0, 0);
        assertThat(window.get("x")).containsExactly(26.0, 28.0, 26.0, 28.0);
        assertThat(window.get("E_y")).containsOnly(7.0);
    }

    @Test
    void cellsThatNobodyWroteAreNullAndSmallBlocksAreReadTogether() {
        Path path = directory.resolve("patch.bp5");
        try (Series series = Series.create(path.toString());
                Iteration iteration = series.createIteration(0)) {
            iteration
                    .createMesh("rho", Grid.cartesian("x"))
                    .createScalar(DataType.FLOAT64, 4)
                    .store(Box.of(1, 2), new double[] {5, 0});
            iteration.commit();
        }
        Scanned scanned = scan(options(path, "mesh", "rho"), "rho");
        assertThat(scanned.get("rho")).containsExactly(null, 5.0, 0.0, null);
        assertThat(scanned.batches()).isOne();
    }

    @Test
    void rawColumnsKeepEveryValueAndMissingOnesAreNull() {
        Path path = directory.resolve("types.zarr");
        try (Series series = Series.create(path.toString())) {
            for (long index = 0; index < 2; index++) {
                Iteration iteration = series.createIteration(index);
                ParticleSpecies species = iteration.createSpecies("e", 1);
                scalar(species, "position", DataType.FLOAT32).store(new float[] {1.5f});
                scalar(species, "index", DataType.UINT8).store(new byte[] {-1});
                scalar(species, "cell", DataType.UINT32).store(new int[] {-1});
                scalar(species, "field", DataType.COMPLEX64).store(new float[] {2, 3});
                if (index == 1) {
                    scalar(species, "alive", DataType.BOOL).store(new boolean[] {true});
                }
                iteration.commit();
            }
        }
        Scanned scanned =
                scan(options(path, "species", "e", "units", "raw"), "position index index_ cell field_imaginary alive");
        assertThat(scanned.columns())
                .isEqualTo(Map.of(
                        "position", List.of(1.5f, 1.5f),
                        "index", List.of(0L, 0L),
                        "index_", List.of(255, 255),
                        "cell", List.of(0xffffffffL, 0xffffffffL),
                        "field_imaginary", List.of(3f, 3f),
                        "alive", Arrays.asList(null, true)));
    }

    @Test
    void blocksAreSkippedByTheirExtremesUnlessANaNCouldPass() {
        Path path = directory.resolve("extremes.bp5");
        try (Series series = Series.create(path.toString())) {
            for (long index = 0; index < 2; index++) {
                Iteration iteration = series.createIteration(index);
                scalar(iteration.createSpecies("e", 2), "position", DataType.FLOAT64)
                        .store(new double[] {10 * index, Double.NaN});
                iteration.commit();
            }
        }
        for (String units : List.of("raw", "si")) {
            Map<String, String> options = options(path, "species", "e", "units", units);
            assertThat(scan(options, "position", new LessThan("position", 5.0)).get("position"))
                    .containsExactly(0.0, Double.NaN);
            assertThat(scan(options, "position", new GreaterThan("position", 5.0))
                            .get("position"))
                    .hasSize(4);
        }
    }

    @Test
    void wrongOptionsAreNamed() {
        Map.of(
                        options(beam, "species", "ions"), "no iteration has the species ions; there are: [electrons]",
                        options(beam), "either the option species or the option mesh",
                        options(beam, "mesh", "E", "unit", "raw"), "no option unit",
                        options(beam, "mesh", "E", "units", "cgs"), "si or raw, not cgs",
                        options(directory.resolve("run[1.h5"), "mesh", "E"), "it is no glob",
                        options(directory.resolve("live.sst"), "mesh", "E"), "the name of a stream",
                        options("hdfs:///run.h5", "mesh", "E"), "all executors have mounted")
                .forEach((options, message) -> assertThatThrownBy(() -> scan(options, "x"))
                        .isInstanceOf(MisuseException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void largeIdsAreShownAsTheyAreOrRefused() {
        Path path = directory.resolve("ids.h5");
        try (Series series = Series.create(path.toString())) {
            for (long index = 0; index < 2; index++) {
                Iteration iteration = series.createIteration(index);
                for (String name : List.of("late", "early")) {
                    ParticleSpecies species = iteration.createSpecies(name, 1);
                    scalar(species, "position", DataType.FLOAT64).store(new double[] {0});
                    scalar(species, "id", DataType.UINT64)
                            .store(new long[] {name.equals("late") == (index == 1) ? -1 : 7});
                }
                iteration.commit();
            }
        }
        assertThat(scan(options(path, "species", "late"), "id").get("id")).hasToString("[7, 18446744073709551615]");
        assertThatThrownBy(() -> scan(options(path, "species", "early"), "id"))
                .hasMessageContaining("set the option uint64 to decimal");
        assertThat(scan(options(path, "species", "early", "uint64", "decimal"), "id")
                        .get("id"))
                .hasToString("[18446744073709551615, 7]");
        assertThat(scan(options(path, "species", "early", "uint64", "bits"), "id")
                        .get("id"))
                .containsExactly(-1L, 7L);
    }

    @Test
    @Tag(Peers.TAG)
    void foreignBoundsLoseNoRow() {
        Path path = directory.resolve("misleading.bp5");
        Peers.python("testdata/peers/analysis/misleading.py", path);
        for (String column : List.of("x", "position_x")) {
            String units = column.equals("x") ? "si" : "raw";
            Filter[] filters = {new GreaterThan(column, 8.1), new LessThan(column, 9.0)};
            List<Object> all = scan(options(path, "species", "e", "units", units, "skipping", "false"), column, filters)
                    .get(column);
            assertThat(scan(options(path, "species", "e", "units", units), column, filters)
                            .get(column))
                    .isEqualTo(all);
            assertThat(scan(options(path, "species", "e", "units", units, "trustBounds", "true"), column, filters)
                            .get(column))
                    .hasSizeLessThan(all.size());
        }
    }

    private static Component scalar(ParticleSpecies species, String name, DataType type) {
        return species.createRecord(name).createScalar(type);
    }

    private static List<Double> boxed(double[] values) {
        return DoubleStream.of(values).boxed().toList();
    }

    private static Map<String, String> options(Object path, String... pairs) {
        Map<String, String> options = new HashMap<>(Map.of("path", path.toString()));
        for (int i = 0; i < pairs.length; i += 2) {
            options.put(pairs[i], pairs[i + 1]);
        }
        return options;
    }

    private static Scanned scan(Map<String, String> given, String names, Filter... filters) {
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(given);
        OpenPmdSource source = new OpenPmdSource();
        StructType all = source.inferSchema(options);
        StructField[] fields = Arrays.stream(names.split(" ")).map(all::apply).toArray(StructField[]::new);
        ScanBuilder builder = ((SupportsRead) source.getTable(all, new Transform[0], given)).newScanBuilder(options);
        assertThat(((SupportsPushDownFilters) builder).pushFilters(filters)).isEqualTo(filters);
        ((SupportsPushDownRequiredColumns) builder).pruneColumns(new StructType(fields));
        Batch scan = builder.build().toBatch();

        Map<String, List<Object>> columns = new HashMap<>();
        List<Long> partitionRows = new ArrayList<>();
        long bytesRead = 0;
        int batches = 0;
        for (InputPartition partition : scan.planInputPartitions()) {
            try (PartitionReader<ColumnarBatch> reader =
                    scan.createReaderFactory().createColumnarReader(partition)) {
                long rows = 0;
                while (reader.next()) {
                    batches++;
                    rows += reader.get().numRows();
                    reader.get().rowIterator().forEachRemaining(row -> {
                        for (int i = 0; i < fields.length; i++) {
                            columns.computeIfAbsent(fields[i].name(), name -> new ArrayList<>())
                                    .add(row.isNullAt(i) ? null : row.get(i, fields[i].dataType()));
                        }
                    });
                }
                partitionRows.add(rows);
                bytesRead += reader.currentMetricsValues()[0].value();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Scanned(columns, partitionRows, bytesRead, batches);
    }
}
