/** Shows a Zarr store as a tree. */
@NullMarked
package io.openpmd4j.zarr.internal.read;

import org.jspecify.annotations.NullMarked;
