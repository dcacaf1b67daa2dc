/** Temporary files for content that can only be read from its start. */
@NullMarked
package io.openpmd4j.internal.spool;

import org.jspecify.annotations.NullMarked;
