/** Rounding values to within a stated error before they are stored, and recording that error. */
@NullMarked
package io.openpmd4j.internal.rounding;

import org.jspecify.annotations.NullMarked;
