/** The Zarr format. Its layout is specified in {@code docs/zarr.md}. */
@NullMarked
package io.openpmd4j.zarr.internal;

import org.jspecify.annotations.NullMarked;
