/** Validating a series against the standard. */
@NullMarked
package io.openpmd4j.internal.check;

import org.jspecify.annotations.NullMarked;
