package io.openpmd4j.internal.resource;

import org.jspecify.annotations.Nullable;

/** Runs every step of a closing, whichever of them fail, and then throws the first failure with the others attached. */
public final class Cleanup {
    private @Nullable RuntimeException first;

    public Cleanup run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            if (first == null) {
                first = e;
            } else if (first != e) {
                first.addSuppressed(e);
            }
        }
        return this;
    }

    public void finish() {
        if (first != null) {
            throw first;
        }
    }

    /** Runs a step on account of {@code failure}, and returns that failure for the caller to throw. */
    public static RuntimeException after(RuntimeException failure, Runnable step) {
        Cleanup cleanup = new Cleanup();
        cleanup.first = failure;
        cleanup.run(step);
        return failure;
    }
}
