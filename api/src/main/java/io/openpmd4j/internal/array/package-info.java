/** Arrays in memory: the box copy and the chunk grid. */
@NullMarked
package io.openpmd4j.internal.array;

import org.jspecify.annotations.NullMarked;
