/**
 * Lets many processes write the values of one HDF5 file. Each takes ranges of the file from its {@link
 * io.openpmd4j.hdf5.internal.parts.SharedEnd} and writes into them. Headers and indices are left to the publisher's
 * ordinary writer.
 */
@NullMarked
package io.openpmd4j.hdf5.internal.parts;

import org.jspecify.annotations.NullMarked;
