package io.openpmd4j.spark.internal;

import io.openpmd4j.AssemblyTask;
import io.openpmd4j.SharedIteration;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Commits an iteration with its assembly on the executors, so that no bulk data passes through the driver. */
public final class Assembly {
    private Assembly() {}

    public static void commit(SharedIteration iteration, int parts, SparkSession spark) {
        iteration.commit(parts, tasks -> run(tasks, spark));
    }

    private static void run(List<AssemblyTask> tasks, SparkSession spark) {
        JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(tasks, tasks.size())
                .foreach(AssemblyTask::run);
    }
}
