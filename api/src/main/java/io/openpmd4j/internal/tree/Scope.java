package io.openpmd4j.internal.tree;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One of the trees of a series, in which paths are then given.
 *
 * @param index the iteration; 0 for {@link Kind#ROOT}
 */
public record Scope(Kind kind, long index) {
    public static final Scope ROOT = new Scope(Kind.ROOT, 0);

    /** Where a scope starts. */
    public enum Kind {
        /** The root of the series' container, or of its newest one. */
        ROOT,
        /** An iteration's group. */
        ITERATION,
        /** The root of the container that holds an iteration; only read. */
        ROOT_OF_ITERATION
    }

    public static Scope iteration(long index) {
        return new Scope(Kind.ITERATION, index);
    }

    public boolean isRoot() {
        return kind == Kind.ROOT;
    }

    // By hand, since the generated ones cost a fresh JVM tens of milliseconds.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scope that && kind == that.kind && index == that.index;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(index) + (isRoot() ? 1 << 30 : 0);
    }

    /** Names a place for a message, such as {@code run.h5, iteration 5, meshes/E}. */
    public String describe(Path file, String path) {
        if (kind == Kind.ITERATION) {
            return file + ", iteration " + Long.toUnsignedString(index) + (path.isEmpty() ? "" : ", " + path);
        }
        return path.isEmpty() ? file.toString() : file + ", /" + path;
    }
}
