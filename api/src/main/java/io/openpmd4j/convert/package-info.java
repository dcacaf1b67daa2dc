/** Copies a series to another backend or encoding. Start at {@link io.openpmd4j.convert.Conversion}. */
@NullMarked
package io.openpmd4j.convert;

import org.jspecify.annotations.NullMarked;
