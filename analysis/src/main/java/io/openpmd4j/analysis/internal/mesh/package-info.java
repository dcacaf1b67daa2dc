/** What fields are built from: the order of their reads, the parts of complex values, and the units of axes. */
@NullMarked
package io.openpmd4j.analysis.internal.mesh;

import org.jspecify.annotations.NullMarked;
