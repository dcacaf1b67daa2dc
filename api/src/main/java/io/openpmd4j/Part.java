package io.openpmd4j;

import io.openpmd4j.internal.resource.Cleanup;

/** A task's attempt at one part of a {@link SharedIteration}. It must be closed. */
public final class Part implements AutoCloseable {
    private final Series series;
    private final Iteration iteration;

    Part(Series series, Iteration iteration) {
        this.series = series;
        this.iteration = iteration;
    }

    /**
     * Returns the part as an open iteration. Its {@link Iteration#commit} finishes the part, which readers see once the
     * driver has committed too, and its {@link Iteration#discard} gives up the attempt. Changes to the root are not kept.
     */
    public Iteration iteration() {
        return iteration;
    }

    /** Frees the part's files. If its iteration is still open, it discards that and throws, as {@link Iteration#close} does. */
    @Override
    public void close() {
        new Cleanup().run(iteration::close).run(series::close).finish();
    }
}
