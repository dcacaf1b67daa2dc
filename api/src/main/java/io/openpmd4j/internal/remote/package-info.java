/** Storage that is reached by requests: a cache of blocks, retries, and HTTP. */
@NullMarked
package io.openpmd4j.internal.remote;

import org.jspecify.annotations.NullMarked;
