/** Taking meshes and species, whole or cut down, out of one iteration and into another. */
@NullMarked
package io.openpmd4j.internal.extract;

import org.jspecify.annotations.NullMarked;
