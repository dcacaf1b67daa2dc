package io.openpmd4j.internal.backend;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.queue.TaskRunner;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** A whole series in storage. Reading is thread-safe; batches that change something come one at a time. */
public interface Backend extends TaskRunner, AutoCloseable {
    /** The name of the format. */
    String name();

    Encoding encoding();

    /** The value that {@code iterationFormat} must have. */
    String iterationFormat();

    /** Returns whether there is an iteration. On a remote storage it lists the others only if it must. */
    default boolean has(long index) {
        return iterations().contains(index);
    }

    /**
     * Runs a query on stored metadata. The view is valid only during the call.
     *
     * @param path where in the scope it is aimed, for the place in an error
     */
    <T> T inspect(Scope scope, String path, Function<ScopeView, T> query);

    /** Looks up the {@linkplain StoredGroup#identity identity} that an iteration has now; nothing if it is gone. */
    default OptionalLong identityOf(long index) {
        throw new UnsupportedOperationException("only a reader follows a series");
    }

    /** The paths outside the iterations that a continued series holds already, and that stay as they are. */
    Set<String> keptPaths();

    /** What cannot be written. */
    Limits limits();

    /** Whether iterations are sent or received, and not stored. */
    default boolean isStream() {
        return false;
    }

    /** The iterations that a stream has dropped. */
    default long discardedIterations() {
        return 0;
    }

    /** Whether other processes write to the same iterations, so that each one here is a part. */
    default boolean writesParts() {
        return false;
    }

    /** Returns the host of each rank, given this process' own; nothing unless this process writes the root. */
    default List<String> hosts(String own) {
        return writesParts() ? List.of() : List.of(own);
    }

    /** Tells the writer of a part, just before its commit is queued, what the join must know of its species. */
    default void countSpecies(long index, List<SpeciesCount> species) {}

    /**
     * Gives an open iteration the boxes that other writers have stored. They are taken over at its first write or its
     * commit, so all its datasets must be declared before those. No earlier task for this index may still be queued.
     */
    default void adoptParts(long index, PartFormat.Assembly assembly) {
        throw new UnsupportedOperationException("a part has no parts");
    }

    /** Calls {@code ContainerWriter.share}, if the series is one container. No batch may be running. */
    default void shareContainer(Path directory) {}

    /** Removes the iterations from {@code first} to {@code last}, highest first. After a failure it lists those that are left. */
    void remove(long first, long last);

    /** Removes iterations that need not be neighbours. They come highest first. */
    default void remove(long[] indices) {
        for (long index : indices) {
            remove(index, index);
        }
    }

    /** Whether it is a single file of a file-based series, to which no iteration can be added. */
    default boolean isOneOfTheFiles() {
        return false;
    }

    /** Refuses, before anything changes, to edit what cannot be: an iteration, or the root. No batch is running. */
    default void requireEditable(Scope scope) {
        throw new UnsupportedFeatureException("a series is edited by one writer, in files; open it without a rank")
                .at(path().toString());
    }

    /** Refuses changes that some container's root cannot take, and returns what then makes them in all. No task is queued. */
    default Runnable planRootChanges(List<RootChange> changes) {
        throw new UnsupportedOperationException("the root is not editable");
    }

    /** Looks for iterations that another process has published, and returns whether a writer may add more. */
    boolean refresh();

    @Override
    void close();
}
