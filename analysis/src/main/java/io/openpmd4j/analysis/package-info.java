/**
 * Physical answers from a series, in SI units and in bounded memory. Start at {@link io.openpmd4j.analysis.Field},
 * {@link io.openpmd4j.analysis.Particles} or {@link io.openpmd4j.analysis.Timeline}.
 */
@NullMarked
package io.openpmd4j.analysis;

import org.jspecify.annotations.NullMarked;
