/** Conversion of a whole series: its root, its iterations, and the output that is built beside its place. */
@NullMarked
package io.openpmd4j.internal.conversion;

import org.jspecify.annotations.NullMarked;
