/** Threads that share work, and waiting for other processes. */
@NullMarked
package io.openpmd4j.internal.concurrent;

import org.jspecify.annotations.NullMarked;
