/** Stores DataFrames as meshes and species. */
@NullMarked
package io.openpmd4j.spark.internal.write;

import org.jspecify.annotations.NullMarked;
