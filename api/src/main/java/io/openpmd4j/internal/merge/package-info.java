/** Joining the series that the ranks of a run wrote separately. */
@NullMarked
package io.openpmd4j.internal.merge;

import org.jspecify.annotations.NullMarked;
