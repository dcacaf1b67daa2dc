package io.openpmd4j.internal.backend;

import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.layout.IndexSet;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A whole series in storage. Reading is thread-safe; batches that change something come one at a time. */
public interface Backend extends AutoCloseable {
    /** The name of the format. */
    String name();

    /** The container, or the pattern. */
    Path path();

    Encoding encoding();

    /** The value that {@code iterationFormat} must have. */
    String iterationFormat();

    /** The published iterations. */
    IndexSet iterations();

    /**
     * Asks about stored metadata. The view is valid only during the call.
     *
     * @param path where in the scope the question is aimed, for the place in an error
     */
    <T> T inspect(Scope scope, String path, Function<ScopeView, T> question);

    /** Runs a batch in order: the one door for changes and loads. */
    void execute(List<Task> batch);

    /** The paths outside the iterations that a continued series holds already, and that stay as they are. */
    Set<String> keptPaths();

    /** What cannot be written. */
    Limits limits();

    /** Whether other processes write to the same iterations, so that each one here is a part. */
    default boolean writesParts() {
        return false;
    }

    /** Removes the iterations above {@code index}, newest first. */
    void truncateAfter(long index);

    /** Looks for iterations that another process has published, and returns whether a writer may add more. */
    boolean refresh();

    @Override
    void close();
}
