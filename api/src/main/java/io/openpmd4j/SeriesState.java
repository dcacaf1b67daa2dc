package io.openpmd4j;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.edit.Editor;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Options;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all objects of one open series share. The handler's monitor guards whatever changes. */
final class SeriesState {
    final OpenSeries opened;
    final Backend backend;
    final IoHandler handler;
    final Options options;
    final Map<Long, ScopeHandle> openIterations = new HashMap<>();

    /** A writer's iterations, those that still wait in the queue included. */
    final IndexSet committed;

    /** Null for a reader, and for a plain tree. */
    @Nullable
    Conformance conformance;

    /** Null unless commits record the methods of ED-PIC. */
    @Nullable
    EdPicCompletion edPic;

    /** The series that this is the state of. */
    @Nullable
    Series owner;

    private @Nullable Editor editor;
    private volatile boolean closed;

    SeriesState(OpenSeries opened, Options options) {
        this.opened = opened;
        this.options = options;
        backend = opened.backend();
        handler = new IoHandler(backend, options);
        committed = opened.writable() ? new IndexSet(backend.iterations().toArray()) : new IndexSet();
    }

    IndexSet indices() {
        requireOpen();
        return opened.writable() ? committed : backend.iterations();
    }

    Editor editor() {
        if (editor == null) {
            editor = new Editor(backend, handler);
        }
        return editor;
    }

    /** Returns whether this call was the one that closed the series. */
    boolean markClosed() {
        boolean first = !closed;
        closed = true;
        return first;
    }

    void requireOpen() {
        if (closed) {
            throw new MisuseException("the series is closed").at(backend.path().toString());
        }
    }

    void requireWritable() {
        requireOpen();
        if (!opened.writable()) {
            throw new MisuseException("the series is open for reading only")
                    .at(backend.path().toString());
        }
        handler.requireUsable();
    }
}
