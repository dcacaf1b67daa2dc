/** A whole series in storage: one container, or one for each iteration. */
@NullMarked
package io.openpmd4j.internal.backend;

import org.jspecify.annotations.NullMarked;
