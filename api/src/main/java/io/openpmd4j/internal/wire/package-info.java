/** Messages between the processes that write one series. */
@NullMarked
package io.openpmd4j.internal.wire;

import org.jspecify.annotations.NullMarked;
