/** The indices of BP4 and BP3, which are only read. */
@NullMarked
package io.openpmd4j.bp.internal.bp4;

import org.jspecify.annotations.NullMarked;
