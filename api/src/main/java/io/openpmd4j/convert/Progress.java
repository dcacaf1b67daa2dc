package io.openpmd4j.convert;

import java.util.OptionalLong;

/**
 * How far a {@link Conversion} is.
 *
 * @param iterations the number of iterations that it has dealt with
 * @param total the number that it will deal with; empty if that is not known, as when following a writer
 * @param bytes the size of the values that it has read so far
 */
public record Progress(long iterations, OptionalLong total, long bytes) {}
