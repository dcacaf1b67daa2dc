package io.openpmd4j.internal.queue;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Scope;
import java.util.concurrent.CompletableFuture;

/** A change or a load that waits in the queue: a plain value that says what, addressed by scope and path. */
public sealed interface Task {
    Scope scope();

    /** Creates a group; with the empty path it opens an iteration. */
    record CreateGroup(Scope scope, String path) implements Task {}

    /** Declares a dataset, or grows it. */
    record DeclareDataset(Scope scope, String path, DatasetSpec spec) implements Task {}

    record SetAttribute(Scope scope, String path, String name, Attribute value) implements Task {}

    /** The memory is on loan until the batch has run. */
    record WriteBox(Scope scope, String path, Slab from) implements Task {}

    /** A load fails alone, through its outcome, and does not fail its batch. */
    record ReadBox(Scope scope, long identity, String path, Slab into, CompletableFuture<Slab> outcome)
            implements Task {}

    record Commit(Scope scope) implements Task {}

    record Discard(Scope scope) implements Task {}
}
