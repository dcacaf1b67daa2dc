/** TCP for streams, with a bound on every wait. */
@NullMarked
package io.openpmd4j.internal.net;

import org.jspecify.annotations.NullMarked;
