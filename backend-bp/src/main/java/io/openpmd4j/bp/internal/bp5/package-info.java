/** The records of BP5, each with its reader and its writer. */
@NullMarked
package io.openpmd4j.bp.internal.bp5;

import org.jspecify.annotations.NullMarked;
