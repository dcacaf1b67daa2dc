/** The arrays of samples that fields are windows on: stored ones, and those that are computed from them. */
@NullMarked
package io.openpmd4j.analysis.internal.mesh;

import org.jspecify.annotations.NullMarked;
