package io.openpmd4j.internal.format;

import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.bulk.RawReader;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.util.function.Consumer;

/**
 * What a series lends to its containers.
 *
 * @param problems takes what was tolerated, or is damaged without stopping the rest; thread-safe, drops repeats
 */
public record FormatContext(
        ReadableStorage storage, Options options, Workers workers, ChunkCache chunkCache, Consumer<Problem> problems) {
    public FormatContext(ReadableStorage storage, Options options, Consumer<Problem> problems) {
        this(storage, options, new Workers(options.threads()), new ChunkCache(), problems);
    }

    /** Whether a commit must survive power loss. Otherwise nothing is synced at all. */
    public boolean sync() {
        return options.durability() == Durability.SYNC;
    }

    /** The storage's writing side; only writers ask for it. */
    public WritableStorage output() {
        return storage.writable();
    }

    public RawReader rawReader() {
        return new RawReader(workers, options.mapping());
    }

    /** Returns the same context on another storage. */
    public FormatContext through(ReadableStorage other) {
        return new FormatContext(other, options, workers, chunkCache, problems);
    }
}
