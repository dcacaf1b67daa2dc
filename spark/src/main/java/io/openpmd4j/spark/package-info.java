/** Series on Apache Spark. Reading and writing need no class from here: they are {@code format("openpmd")}. */
@NullMarked
package io.openpmd4j.spark;

import org.jspecify.annotations.NullMarked;
