package io.openpmd4j.spark.internal.read;

import org.apache.spark.sql.connector.catalog.SupportsRead;

/** A table of Spark's that shows series. */
public interface SourceTable extends SupportsRead {
    Source source();
}
