/** The numerics of laser pulses: Fourier transforms, envelopes and fits. */
@NullMarked
package io.openpmd4j.analysis.internal.laser;

import org.jspecify.annotations.NullMarked;
