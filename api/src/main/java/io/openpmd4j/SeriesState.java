package io.openpmd4j;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Connection;
import io.openpmd4j.internal.backend.IoHandler;
import io.openpmd4j.internal.layout.IndexSet;
import io.openpmd4j.options.Options;
import java.util.HashMap;
import java.util.Map;

/** What all objects of one open series share. The handler's monitor guards whatever changes. */
final class SeriesState {
    final Connection connection;
    final Backend backend;
    final IoHandler handler;
    final Options options;
    final Map<Long, Subtree> openIterations = new HashMap<>();

    /** A writer's iterations, those that still wait in the queue included. */
    final IndexSet committed;

    private volatile boolean closed;

    SeriesState(Connection connection, Options options) {
        this.connection = connection;
        this.options = options;
        backend = connection.backend();
        handler = new IoHandler(backend, options);
        committed = connection.writable() ? new IndexSet(backend.iterations().toArray()) : new IndexSet();
    }

    IndexSet indices() {
        requireOpen();
        return connection.writable() ? committed : backend.iterations();
    }

    /** Returns whether this call was the one that closed the series. */
    boolean markClosed() {
        boolean first = !closed;
        closed = true;
        return first;
    }

    void requireOpen() {
        if (closed) {
            throw new MisuseException(backend.path() + ": the series is closed");
        }
    }

    void requireWritable() {
        requireOpen();
        if (!connection.writable()) {
            throw new MisuseException(backend.path() + ": the series is open for reading only");
        }
        handler.requireUsable();
    }
}
