/** The one queue of a series: changes and loads wait here as tasks until a flush. */
@NullMarked
package io.openpmd4j.internal.queue;

import org.jspecify.annotations.NullMarked;
