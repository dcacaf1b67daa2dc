/** Shows series as DataFrames. */
@NullMarked
package io.openpmd4j.spark.internal.read;

import org.jspecify.annotations.NullMarked;
