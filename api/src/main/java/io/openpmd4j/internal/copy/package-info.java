/** Copying a plain tree, and reporting what is left out. */
@NullMarked
package io.openpmd4j.internal.copy;

import org.jspecify.annotations.NullMarked;
