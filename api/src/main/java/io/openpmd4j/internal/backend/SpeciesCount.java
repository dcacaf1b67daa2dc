package io.openpmd4j.internal.backend;

/**
 * How many particles a species has in one part of an iteration.
 *
 * @param own whether they are the part's own, which follow those of the parts before, or those of all parts together
 */
public record SpeciesCount(String path, long count, boolean own) {}
