/** Reads the groups, attributes and datasets of an HDF5 file, in the notation of the package {@code structure}. */
@NullMarked
package io.openpmd4j.hdf5.internal.read;

import org.jspecify.annotations.NullMarked;
