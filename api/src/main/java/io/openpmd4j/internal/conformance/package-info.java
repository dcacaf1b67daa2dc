/** Holding nodes to the standard, be they stored or about to be committed. */
@NullMarked
package io.openpmd4j.internal.conformance;

import org.jspecify.annotations.NullMarked;
