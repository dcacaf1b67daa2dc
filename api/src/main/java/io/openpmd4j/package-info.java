/** The object tree of an openPMD series. Start at {@link io.openpmd4j.Series}. */
@NullMarked
package io.openpmd4j;

import org.jspecify.annotations.NullMarked;
