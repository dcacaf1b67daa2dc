/** The data source {@code openpmd}, which Spark finds by that name. */
@NullMarked
package io.openpmd4j.spark.internal;

import org.jspecify.annotations.NullMarked;
