package io.openpmd4j.analysis.plot;

/** How values turn into the colours of a map, or into the heights of a line. */
public enum Scale {
    /** Symmetric for a map with sizeable values of both signs, and otherwise linear. */
    AUTO,
    /** Evenly, from the smallest value to the largest. */
    LINEAR,
    /** Evenly, with zero in the middle. */
    SYMMETRIC,
    /** By the logarithm of the magnitude. */
    LOG,
    /** By the logarithm over four decades of either sign, and evenly near zero. */
    SYMLOG
}
