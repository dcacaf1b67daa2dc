/** Changes that are given as text, such as {@code meshes/E/x@unitSI=1e9}, and the job that makes them to a whole series. */
@NullMarked
package io.openpmd4j.internal.change;

import org.jspecify.annotations.NullMarked;
