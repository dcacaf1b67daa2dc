/** Validates a series against the standard, and compares two series. */
@NullMarked
package io.openpmd4j.validate;

import org.jspecify.annotations.NullMarked;
