package io.openpmd4j.bp.internal.bp5;

/**
 * Where one writer's data of a step lies.
 *
 * @param flushes a position and a size for each flush inside the step, and then the position of the rest
 */
public record Placement(int subfile, long[] flushes) {
    /** Turns a location, which counts as if the flushes followed each other, into a position in the subfile. */
    long positionOf(long location) {
        long rest = location;
        int i = 0;
        for (; i + 1 < flushes.length && rest >= flushes[i + 1] && flushes[i + 1] >= 0; i += 2) {
            rest -= flushes[i + 1];
        }
        return rest < 0 || flushes[i] < 0 ? -1 : flushes[i] + rest;
    }
}
