/** The errors that the library throws, and the problems that it reports without throwing. */
@NullMarked
package io.openpmd4j.error;

import org.jspecify.annotations.NullMarked;
