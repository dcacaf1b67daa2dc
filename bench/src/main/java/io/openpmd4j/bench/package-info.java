/** Programs that measure the library through its public API. */
@NullMarked
package io.openpmd4j.bench;

import org.jspecify.annotations.NullMarked;
