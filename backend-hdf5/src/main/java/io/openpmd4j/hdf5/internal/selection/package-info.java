/** The mappings of a virtual dataset: which elements they select, and how those get from a source to their place. */
@NullMarked
package io.openpmd4j.hdf5.internal.selection;

import org.jspecify.annotations.NullMarked;
