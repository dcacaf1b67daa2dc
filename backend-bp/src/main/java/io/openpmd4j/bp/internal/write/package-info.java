/** Writes, continues and repairs BP5 containers. */
@NullMarked
package io.openpmd4j.bp.internal.write;

import org.jspecify.annotations.NullMarked;
