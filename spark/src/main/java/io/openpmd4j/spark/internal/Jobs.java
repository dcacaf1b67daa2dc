package io.openpmd4j.spark.internal;

import io.openpmd4j.AssemblyTask;
import io.openpmd4j.SharedIteration;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.SparkSession;

/** Runs Spark jobs. Their objects travel as bytes, since Kryo, which many clusters use, cannot serialize records. */
public final class Jobs {
    private Jobs() {}

    /** Returns what a task makes of each partition, given its number and its rows. */
    public static <T, R> List<R> run(JavaRDD<T> rows, Function2<Integer, Iterator<T>, R> task) {
        return run(rows, IntStream.range(0, rows.getNumPartitions()).toArray(), task);
    }

    /** Computes only these partitions. */
    public static <T, R> List<R> run(JavaRDD<T> rows, int[] partitions, Function2<Integer, Iterator<T>, R> task) {
        JavaRDD<byte[]> results = rows.mapPartitionsWithIndex(
                (number, each) -> List.of(encode(task.call(number, each))).iterator(), false);
        return Stream.of(results.collectPartitions(partitions))
                .map(one -> Jobs.<R>decode(one.get(0)))
                .toList();
    }

    /** Commits an iteration with its assembly on the executors, so that no bulk data passes through the driver. */
    public static void commit(SharedIteration iteration, int parts, SparkSession spark) {
        iteration.commit(
                parts,
                tasks -> JavaSparkContext.fromSparkContext(spark.sparkContext())
                        .parallelize(tasks.stream().map(Jobs::encode).toList(), tasks.size())
                        .foreach(bytes -> Jobs.<AssemblyTask>decode(bytes).run()));
    }

    private static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Commons Lang has this too, but its class loader does not see the jars of an application. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The job has encoded that type.
    private static <R> R decode(byte[] bytes) {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return (R) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
