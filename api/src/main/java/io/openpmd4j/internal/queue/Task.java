package io.openpmd4j.internal.queue;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.Scope;
import java.util.concurrent.CompletableFuture;

/** A change or a load that waits in the queue: a plain value that says what, addressed by scope and path. */
public sealed interface Task {
    Scope scope();

    /**
     * Opens an iteration. Its tree is the caller's own, so changes to it need no tasks. Until the commit the caller goes on
     * changing it, perhaps beside a flush, which may therefore read only the path and the declaration of a dataset.
     */
    record Open(Scope scope, Draft draft) implements Task {}

    /** Creates a group of the root. */
    record CreateGroup(Scope scope, String path) implements Task {}

    /** Declares a dataset of the root, or grows it. */
    record DeclareDataset(Scope scope, String path, DatasetSpec spec) implements Task {}

    /** Sets an attribute outside the iterations. */
    record SetAttribute(Scope scope, String path, String name, Attribute value) implements Task {}

    /** The memory is on loan until the batch has run. */
    record WriteBox(Scope scope, DraftNode dataset, BoxValues from) implements Task {}

    /** A load fails alone, through its outcome, and does not fail its batch. */
    record ReadBox(Scope scope, long identity, String path, Slab into, CompletableFuture<Slab> outcome)
            implements Task {}

    record Commit(Scope scope) implements Task {}

    record Discard(Scope scope) implements Task {}
}
