/** Comparing two series. */
@NullMarked
package io.openpmd4j.internal.diff;

import org.jspecify.annotations.NullMarked;
