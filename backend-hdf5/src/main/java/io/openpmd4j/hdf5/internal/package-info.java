/** openPMD series in HDF5 files. */
@NullMarked
package io.openpmd4j.hdf5.internal;

import org.jspecify.annotations.NullMarked;
