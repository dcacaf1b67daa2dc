/** Turns a path as people type it into the files and the format of a series. */
@NullMarked
package io.openpmd4j.internal.locate;

import org.jspecify.annotations.NullMarked;
