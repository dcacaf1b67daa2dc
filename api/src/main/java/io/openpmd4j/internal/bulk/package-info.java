/** Moves bulk data between memory and files, in parallel and in bounded memory. */
@NullMarked
package io.openpmd4j.internal.bulk;

import org.jspecify.annotations.NullMarked;
