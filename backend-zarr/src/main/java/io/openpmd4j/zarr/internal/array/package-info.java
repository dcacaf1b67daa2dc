/** Array metadata, chunk keys and the decoding of chunks. Only this package uses Zarr-Java. */
@NullMarked
package io.openpmd4j.zarr.internal.array;

import org.jspecify.annotations.NullMarked;
