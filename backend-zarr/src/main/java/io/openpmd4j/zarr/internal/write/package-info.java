/** Writes a Zarr store, alone or in parts. */
@NullMarked
package io.openpmd4j.zarr.internal.write;

import org.jspecify.annotations.NullMarked;
