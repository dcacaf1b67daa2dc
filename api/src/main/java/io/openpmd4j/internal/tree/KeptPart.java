package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Box;

/**
 * A region of a stored dataset that its overwritten successor takes over without a copy.
 *
 * @param position where its bytes are, for a format whose writer does not look that up itself
 * @param length the number of those bytes
 */
public record KeptPart(Box box, long position, int length) {
    public KeptPart(Box box) {
        this(box, -1, 0);
    }
}
