/**
 * The filters of HDF5 chunks, as codecs. jhdf supplies those that a user has registered with it, but none of its own is
 * used. Its deflate, LZF, LZ4 and bitshuffle allocate as much as a damaged chunk tells them to, and its Fletcher-32 checks
 * nothing. Its shuffle is right, but the other backends need ours anyway. Its pipeline is used for one filter at a time,
 * because it also undoes the filters that a writer skipped for a chunk.
 */
@NullMarked
package io.openpmd4j.hdf5.internal.filter;

import org.jspecify.annotations.NullMarked;
