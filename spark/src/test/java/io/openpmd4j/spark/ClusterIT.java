package io.openpmd4j.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Constants;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Summary;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.WebServer;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on two executor processes, which have Spark's jars and get the bundle as {@code --jars} would send it. */
@Tag(Peers.TAG)
class ClusterIT {
    private static final String JAVA_OPTIONS = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 ";

    @TempDir
    static Path directory;

    private static String beam;
    private static SparkSession spark;

    @TempDir
    Path notes;

    @BeforeAll
    static void start() throws IOException {
        beam = Beam.write(directory.resolve("beam_%T.h5")).toString();
        String bundle = System.getProperty("bundle");
        linkSparkHome(bundle);
        compileTheManual();
        spark = SparkSession.builder()
                .master("local-cluster[2,1,512]")
                .config("spark.jars", bundle + "," + applicationJar())
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.master.rest.enabled", false)
                .config("spark.executor.memory", "512m")
                .config("spark.executor.extraJavaOptions", JAVA_OPTIONS + String.join(" ", ObjectServer.JVM_FLAGS))
                .config("spark.plugins", FailOnce.class.getName())
                .config("spark.scheduler.minRegisteredResourcesRatio", 1)
                .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
                .config("spark.cores.max", 2)
                .config("spark.network.timeout", "5min")
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.shuffle.partitions", 2)
                .config(
                        "spark.sql.warehouse.dir",
                        directory.resolve("warehouse").toString())
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        if (spark != null) {
            spark.stop();
        }
    }

    @BeforeEach
    void takeNotes() {
        spark.sparkContext().setLocalProperty(FailOnce.NOTES, notes.toString());
        spark.sparkContext().setLocalProperty(FailOnce.AT_END, null);
        spark.sparkContext().setLocalProperty(FailOnce.ON_BOTH, null);
    }

    @Test
    void aQueryOnTwoProcessesEqualsAnalysis() throws IOException {
        spark.sparkContext().setLocalProperty(FailOnce.ON_BOTH, "true");
        List<Row> rows = electrons("si")
                .where("uz >= 100 and z between 11000 and 29000")
                .groupBy("iteration")
                .agg(expr("count(*)"), expr("min(gamma)"), expr("max(gamma)"), expr("sum(w * gamma) / sum(w)"))
                .collectAsList();
        assertThat(rows).hasSameSizeAs(Beam.ITERATIONS);
        try (Series series = Series.open(beam)) {
            for (Row row : rows) {
                Summary gamma = Particles.of(series.iteration(row.getLong(0)).species("electrons"))
                        .above("uz", 100)
                        .between("z", 11_000, 29_000)
                        .statistics("gamma");
                assertThat(row.getLong(1)).isEqualTo(gamma.count()).isPositive();
                assertThat(row.getDouble(2)).isEqualTo(gamma.minimum());
                assertThat(row.getDouble(3)).isEqualTo(gamma.maximum());
                assertThat(row.getDouble(4)).isCloseTo(gamma.mean(), withinPercentage(1e-10));
            }
        }
        assertThat(noted("process-"))
                .hasSize(2)
                .doesNotContain("process-" + ProcessHandle.current().pid());
    }

    @Test
    void countsShowPruningAndPushdown() {
        long rows = 3L * Beam.PARTICLES;
        Scanned all = scanned(electrons("si").selectExpr("sum(x + z + pz + w)"));
        Scanned pruned = scanned(electrons("si").selectExpr("sum(z)"));
        Scanned pushed = scanned(spark.read()
                .format("openpmd")
                .option("species", "electrons")
                .option("trustBounds", true)
                .load(beam)
                .where("iteration = 100 and z between 11000 and 12000")
                .selectExpr("sum(z)"));
        System.out.println("four columns: " + all + ", one: " + pruned + ", filtered: " + pushed);
        assertThat(List.of(all.rows(), pruned.rows(), pushed.rows())).containsExactly(rows, rows, rows / 12);
        assertThat(all.bytes()).isGreaterThanOrEqualTo(4 * 8 * rows);
        assertThat(pruned.bytes()).isBetween(8 * rows, all.bytes() / 3);
        assertThat(pushed.bytes()).isBetween(8 * rows / 12, pruned.bytes() / 4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy.zarr", "copy.bp5", "copy.h5"})
    void aConversionWithRepeatedTasksIsTheSameToThePeers(String name) throws IOException {
        spark.sparkContext().setLocalProperty(FailOnce.AT_END, "true");
        String input = beam;
        String output = directory.resolve(name).toString();
        Conversion.Result result = SparkConversion.run(spark, 3, () -> Conversion.of(Path.of(input), Path.of(output)));
        assertThat(result.iterations()).isEqualTo(3);
        assertThat(result.problems()).isEmpty();
        assertThat(noted("failed-")).hasSizeGreaterThanOrEqualTo(3);
        Peers.assertSame(input, output);
    }

    @Test
    void theManualsConversionsRun() throws Exception {
        URL[] classes = {directory.resolve("manual").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(classes, ClusterIT.class.getClassLoader())) {
            loader.loadClass("Manual").getMethod("run", SparkSession.class).invoke(null, spark);
        }
        try (Series all = Series.open(directory.resolve("beam.zarr"));
                Series field = Series.open(directory.resolve("beam_field.bp5"))) {
            for (long index : Beam.ITERATIONS) {
                assertThat(all.iteration(index).species("electrons").count()).isEqualTo(Beam.PARTICLES);
                assertThat(field.iteration(index).species()).isEmpty();
                assertThat(field.iteration(index)
                                .mesh("E")
                                .component("x")
                                .load()
                                .toDoubles())
                        .startsWith(0, 1, 2);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"raw", "si"})
    void aTaskThatFailsOnceLeavesNoDuplicate(String units) throws IOException {
        Path output = directory.resolve(units.equals("raw") ? "written.zarr" : "written_%T.bp5");
        // The failure comes after a whole batch of rows has gone into the part.
        Dataset<Row> particles = electrons(units, 1)
                .where("iteration = 100")
                .where(udf(new FailOnce.AtRow(70_000), DataTypes.LongType)
                        .apply(col("index"))
                        .geq(0));
        write(particles.union(electrons(units, 2).where("iteration = 100"))).save(output.toString());
        assertThat(noted("failed-")).hasSize(1);
        try (Series source = Series.open(beam);
                Series written = Series.open(output.toString())) {
            ParticleSpecies species = written.iteration(100).species("twice");
            assertThat(species.count()).isEqualTo(2L * Beam.PARTICLES);
            Particles expected = Particles.of(source.iteration(100).species("electrons"));
            for (Box half : species.record("id").scalar().box().split(Beam.PARTICLES)) {
                Particles found = Particles.of(species).within(half);
                assertThat(found.ids()).isEqualTo(expected.ids());
                for (String quantity : List.of("z", "pz", "w", "gamma")) {
                    assertThat(found.load(quantity)).isEqualTo(expected.load(quantity));
                    assertThat(found.unit(quantity)).isEqualTo(expected.unit(quantity));
                }
            }
        }
    }

    @Test
    void aSeriesGoesFromAWebServerToS3AndIsQueriedThere() {
        try (WebServer web = new WebServer(directory, true);
                ObjectServer s3 = new ObjectServer()) {
            String copy = "s3://bucket/copy_%T.bp5";
            assertThat(SparkConversion.run(spark, web.url() + "/beam_%T.h5", copy, s3.optionText())
                            .iterations())
                    .isEqualTo(3);
            DataFrameReader reader = spark.read().format("openpmd").option("config", s3.optionText());
            String[] summary = {"count(*)", "max(z)", "bit_xor(id)"};
            Row expected =
                    electrons("si").where("iteration = 100").selectExpr(summary).first();
            for (String output : List.of("s3://bucket/written.zarr", "s3://bucket/written_%T.h5")) {
                write(reader.option("species", "electrons").load(copy).where("iteration = 100"))
                        .mode("errorifexists")
                        .option("config", s3.optionText())
                        .save(output);
                assertThat(reader.option("species", "twice")
                                .load(output)
                                .selectExpr(summary)
                                .first())
                        .isEqualTo(expected);
                write(reader.load(output).where("index < 5"))
                        .mode("overwrite")
                        .option("config", s3.optionText())
                        .save(output);
                assertThat(reader.load(output).count()).isEqualTo(5);
            }
            assertThat(s3.keys()).noneMatch(key -> key.startsWith("."));
        }
    }

    @Test
    void aJobThatFailsPublishesNothingAndFreesTheSeries() {
        String output = directory.resolve("refused.zarr").toString();
        assertThatThrownBy(() -> write(electrons("raw")).save(output)).hasStackTraceContaining("a row is of iteration");
        try (Series series = Series.append(output)) {
            assertThat(series.iterations()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"kept.zarr, index", "kept_%T.h5, iteration"})
    void aRawRoundTripKeepsAttributesTimeAndLargeIds(String name, String dropped) {
        String input = directory.resolve("without_" + dropped + ".h5").toString();
        try (Series series = Series.create(input)) {
            for (int index : new int[] {100, 200}) {
                Iteration iteration =
                        series.createIteration(index).setTime(index).setTimeUnitSI(1e-15);
                ParticleSpecies bunch = iteration.createSpecies("bunch", 4);
                bunch.setAttribute("speciesType", "electron");
                bunch.setAttribute("totalCharge", 4 * index * Constants.ELEMENTARY_CHARGE);
                bunch.createRecord("position")
                        .createComponent("s", DataType.FLOAT64)
                        .store(new double[] {1, 2, 3, 4});
                bunch.createRecord("id")
                        .createScalar(DataType.UINT64)
                        .store(new long[] {1, Long.MAX_VALUE, Long.MIN_VALUE + 1, -1});
                iteration.commit();
            }
        }
        Dataset<Row> large = spark.read()
                .format("openpmd")
                .option("species", "bunch")
                .option("units", "raw")
                .load(input)
                .where("iteration = 100 and id > 9223372036854775808");
        assertThat(large.selectExpr("string(max(id))").first().getString(0)).isEqualTo("18446744073709551615");
        String output = directory.resolve(name).toString();
        write(large.drop(dropped).repartition(3)).save(output);
        try (Series written = Series.open(output)) {
            Particles found = Particles.of(written.iteration(100).species("twice"));
            assertThat(found.ids()).containsExactlyInAnyOrder(Long.MIN_VALUE + 1, -1);
            assertThat(found.load("position/s")).containsExactlyInAnyOrder(3, 4);
            assertThat(found.statistics().weight()).isCloseTo(200, withinPercentage(1e-10));
            assertThat(found.statistics().charge()).isNegative();
            assertThat(Timeline.seconds(written.iteration(100))).isEqualTo(100 * 1e-15);
        }
    }

    private record Scanned(long rows, long bytes) {}

    private static Scanned scanned(Dataset<Row> query) {
        query.collectAsList();
        SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
        return new Scanned(
                scan.metrics().apply("numOutputRows").value(),
                scan.metrics().apply("fileBytesRead").value());
    }

    private static DataFrameWriter<Row> write(Dataset<Row> particles) {
        return particles
                .write()
                .format("openpmd")
                .mode("append")
                .option("species", "twice")
                .option("iteration", 100);
    }

    private static Dataset<Row> electrons(String units) {
        return electrons(units, 3);
    }

    private static Dataset<Row> electrons(String units, int partitions) {
        return spark.read()
                .format("openpmd")
                .option("species", "electrons")
                .option("units", units)
                .option("partitions", partitions)
                .load(beam);
    }

    private List<String> noted(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(notes)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith(prefix))
                    .toList();
        }
    }

    /** Compiles the manual's Java block as the body of a method, with the beam in place of its series. */
    private static void compileTheManual() throws IOException {
        Matcher block = Pattern.compile("(?s)```java\n((?:import [^\n]*\n)*)(.*?)```")
                .matcher(Files.readString(Peers.inProject("docs/spark.md")));
        assertThat(block.find()).isTrue();
        String body =
                block.group(2).replace("/runs/sim", directory.resolve("beam").toString());
        String program = "%s public class Manual { public static void run(%s spark) {%s}}"
                .formatted(block.group(1), SparkSession.class.getName(), body);
        assertThat(block.find()).as("a second Java block, which nothing runs").isFalse();
        Path source = Files.writeString(directory.resolve("Manual.java"), program);
        String classes = directory.resolve("manual").toString();
        runTool("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes, source.toString());
    }

    private static String applicationJar() {
        String jar = directory.resolve("application.jar").toString();
        String classes = Peers.inProject("spark/target/test-classes").toString();
        runTool(
                "jar",
                "cf",
                jar,
                "-C",
                classes,
                ".",
                "-C",
                directory.resolve("manual").toString(),
                ".");
        return jar;
    }

    private static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    /** A worker starts its executor from an installation; links to the jars of the class path stand in for one. */
    private static void linkSparkHome(String bundle) throws IOException {
        Path jars = Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
        Files.writeString(jars.resolveSibling("RELEASE"), "");
        try (Stream<Path> old = Files.list(jars)) {
            for (Path link : old.toList()) {
                Files.delete(link);
            }
        }
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            // The fixtures provide a storage, and cannot see its interface from there.
            if (entry.endsWith(".jar") && !entry.equals(bundle) && !entry.contains("openpmd4j-testdata")) {
                Files.createSymbolicLink(jars.resolve(Path.of(entry).getFileName()), Path.of(entry));
            }
        }
    }
}
