package io.openpmd4j.internal.queue;

import io.openpmd4j.internal.tree.IndexSet;
import java.nio.file.Path;
import java.util.List;

/** What the queue needs of a backend. */
public interface TaskRunner {
    /** The container, or the pattern. */
    Path path();

    /** The published iterations. */
    IndexSet iterations();

    /** Runs a batch in order: the one way in for changes and loads. */
    void execute(List<Task> batch);
}
