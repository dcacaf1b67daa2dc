/** Finds iterations, meshes, species and grids in a plain tree: the one place that understands files which bend the standard. */
@NullMarked
package io.openpmd4j.internal.layout;

import org.jspecify.annotations.NullMarked;
