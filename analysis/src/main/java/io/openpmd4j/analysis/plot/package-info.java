/** Pictures of fields, histograms and histories, as PNG or SVG. Start at {@link io.openpmd4j.analysis.plot.Picture}. */
@NullMarked
package io.openpmd4j.analysis.plot;

import org.jspecify.annotations.NullMarked;
