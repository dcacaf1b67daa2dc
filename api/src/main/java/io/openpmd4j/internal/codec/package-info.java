/** The compressors and byte filters that the formats share. */
@NullMarked
package io.openpmd4j.internal.codec;

import org.jspecify.annotations.NullMarked;
