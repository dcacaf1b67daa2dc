/**
 * Writes the HDF5 1.8 file format as a stream. jhdf's writer holds a whole file in memory and cannot append, so only its
 * checksum is used. Section numbers are those of the HDF5 File Format Specification, version 3.0. All numbers are
 * little-endian; addresses and lengths have 8 bytes.
 */
@NullMarked
package io.openpmd4j.hdf5.internal.write;

import org.jspecify.annotations.NullMarked;
