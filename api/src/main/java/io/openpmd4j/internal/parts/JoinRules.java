package io.openpmd4j.internal.parts;

import io.openpmd4j.data.Attribute;
import java.nio.LongBuffer;
import java.util.Arrays;

/** The rules for joining what several writers have of one iteration, during a run or in a later merge. */
public final class JoinRules {
    private JoinRules() {}

    /** Returns whether two values of an attribute agree. Backends differ in the shapes and integer widths that they keep. */
    public static boolean agree(Attribute a, Attribute b) {
        if (a.rank() > 1 && b.rank() > 1 && !Arrays.equals(a.shape(), b.shape())) {
            return false;
        } else if (a.type().isInteger() && b.type().isInteger()) {
            // The longs are exact, and the doubles tell -1 from the largest uint64.
            return Arrays.equals(a.asLongs(), b.asLongs()) && Arrays.equals(a.asDoubles(), b.asDoubles());
        }
        return a.withShape(a.count()).equals(b.withShape(b.count()));
    }

    /** Moves the starts of one writer's patches past the particles of the writers before it. */
    public static void shiftPatchStarts(LongBuffer starts, long particlesBefore) {
        for (int patch = 0; patch < starts.limit(); patch++) {
            starts.put(patch, starts.get(patch) + particlesBefore);
        }
    }
}
