/**
 * Array metadata, chunk keys and the decoding of chunks.
 *
 * <p>Zarr-Java supplies only the codecs that a program has registered with it. Its metadata model refuses valid documents
 * and needs netCDF-Java, its stores report a failed read as an absent chunk, and its arrays lose elements of unaligned
 * regions. {@code ZarrJavaFaultsTest} shows these faults.
 */
@NullMarked
package io.openpmd4j.zarr.internal.array;

import org.jspecify.annotations.NullMarked;
