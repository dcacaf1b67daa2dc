package io.openpmd4j.spark;

import io.openpmd4j.PartToken;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import io.openpmd4j.spark.internal.Jobs;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a {@link Conversion} to HDF5, BP5 or Zarr on a cluster's executors, which must see both series under the driver's paths.
 *
 * <pre>{@code
 * SparkConversion.run(spark, 64, () -> Conversion.of(Path.of("/runs/sim_%T.h5"), Path.of("/runs/sim.zarr")));
 * }</pre>
 *
 * <p>Each iteration is one job, whose tasks copy even shares of its bytes. Spark may repeat any of them.
 */
public final class SparkConversion {
    /** Prepares the same conversion on the driver and in every task. */
    @FunctionalInterface
    public interface Recipe extends Serializable {
        /** Returns the conversion, whose input has an absolute path. */
        Conversion prepare();
    }

    private SparkConversion() {}

    /** Converts a whole series, with a task for each core. The options for writing are text for {@link Options#parse};
     * their section {@code storage} serves for the input too. */
    public static Conversion.Result run(SparkSession spark, String input, String output, String outputOptions) {
        // The text of a URL's path lacks its credentials.
        Path given = Series.pathOf(input);
        String absolute = given.isAbsolute() ? input : given.toAbsolutePath().toString();
        return run(
                spark,
                spark.sparkContext().defaultParallelism(),
                () -> Conversion.of(Series.pathOf(absolute), Series.pathOf(output))
                        .withInputOptions(Options.defaults()
                                .withStorage(Options.parse(outputOptions).storage()))
                        .withOutputOptions(Options.parse(outputOptions)));
    }

    /** Runs any conversion, with {@code parts} tasks for each iteration. */
    public static Conversion.Result run(SparkSession spark, int parts, Recipe recipe) {
        if (parts < 1) {
            throw new MisuseException("a conversion needs at least one part, not " + parts);
        }
        JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
        List<Integer> numbers = IntStream.range(0, parts).boxed().toList();
        return recipe.prepare().runInParts(iteration -> {
            PartToken token = iteration.token();
            List<Conversion.Result> results = Jobs.run(
                    context.parallelize(numbers, parts),
                    (number, unused) -> recipe.prepare().runPart(token, number, parts));
            Jobs.commit(iteration, parts, spark);
            return results;
        });
    }
}
