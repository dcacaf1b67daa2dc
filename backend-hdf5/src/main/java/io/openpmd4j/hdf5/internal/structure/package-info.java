/**
 * Parses what holds an HDF5 file together: the superblock, object headers, heaps, B-trees and links.
 * Section numbers refer to the HDF5 File Format Specification, version 3.0. In the byte layouts,
 * {@code address} and {@code length} have the widths that the superblock gives, and all numbers are little-endian.
 *
 * <p>jhdf supplies the checksum. Its structure parsers are not used: they start SLF4J, which prints warnings in
 * a program without a logging provider, and they allocate and recurse as far as a damaged file tells them to. Each
 * class here names what else stood in the way.
 */
@NullMarked
package io.openpmd4j.hdf5.internal.structure;

import org.jspecify.annotations.NullMarked;
