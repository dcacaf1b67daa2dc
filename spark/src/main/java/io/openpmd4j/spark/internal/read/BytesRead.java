package io.openpmd4j.spark.internal.read;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The bytes that a scan's tasks take from the file system. Public, since Spark makes it by reflection. */
public final class BytesRead extends CustomSumMetric {
    private static final String NAME = "fileBytesRead";

    record OfTask(long value) implements CustomTaskMetric {
        @Override
        public String name() {
            return NAME;
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "bytes read from files";
    }
}
