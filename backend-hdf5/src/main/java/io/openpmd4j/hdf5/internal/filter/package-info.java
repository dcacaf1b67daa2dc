/**
 * The filters of HDF5 chunks, as codecs. jhdf's own pipeline ignores the mask of a chunk, never verifies Fletcher-32 and
 * puts no bound on what a chunk expands to, so only its LZF decoder is used.
 */
@NullMarked
package io.openpmd4j.hdf5.internal.filter;

import org.jspecify.annotations.NullMarked;
