/** The contract that a file format implements. */
@NullMarked
package io.openpmd4j.internal.format;

import org.jspecify.annotations.NullMarked;
