/** Follows links: to objects in the same file, and to the other files that links and virtual datasets name. */
@NullMarked
package io.openpmd4j.hdf5.internal.link;

import org.jspecify.annotations.NullMarked;
