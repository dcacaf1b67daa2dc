/** The process' memory budget, and the caches and buffers that draw on it. */
@NullMarked
package io.openpmd4j.internal.memory;

import org.jspecify.annotations.NullMarked;
