package io.openpmd4j.analysis;

/**
 * One named result, for a table or a plot.
 *
 * @param name such as {@code x.mean} or {@code emittance.x}
 * @param value the SI value; NaN if it is not defined
 * @param unit its unit; empty for a pure number
 */
public record Figure(String name, double value, String unit) {}
