/** The JSON documents of a store, and the typed attributes in them. */
@NullMarked
package io.openpmd4j.zarr.internal.document;

import org.jspecify.annotations.NullMarked;
