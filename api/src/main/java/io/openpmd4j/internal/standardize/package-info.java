/** Rewriting a tree as valid openPMD 1.1.0. */
@NullMarked
package io.openpmd4j.internal.standardize;

import org.jspecify.annotations.NullMarked;
