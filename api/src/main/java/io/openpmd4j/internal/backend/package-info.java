/** The task queue, and the backends that map a series' iterations to containers. */
@NullMarked
package io.openpmd4j.internal.backend;

import org.jspecify.annotations.NullMarked;
