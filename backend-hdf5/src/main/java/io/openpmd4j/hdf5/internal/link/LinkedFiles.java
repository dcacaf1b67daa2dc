package io.openpmd4j.hdf5.internal.link;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FileWatch;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.BoundedStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files that one file has led to, directly or through others. Each is looked at once, when it is first needed, and only a
 * few stay open. Thread-safe.
 */
public final class LinkedFiles {
    private static final int MAX_OPEN = 32;
    private static final int SOURCE_CACHE_BYTES = 8 << 20;
    private static final int MAPPING_CACHE_BYTES = 16 << 20;

    private final FileView first;
    private final BoundedStorage storage;
    private final LinkedPaths paths;
    private final Map<Path, FileView> views = new HashMap<>();
    private final Deque<FileView> latest = new ArrayDeque<>();
    private final LruCache<Object, Object> sources = new LruCache<>(SOURCE_CACHE_BYTES);
    private final LruCache<Object, Object> mappings = new LruCache<>(MAPPING_CACHE_BYTES);

    LinkedFiles(FileView first) {
        this.first = first;
        FormatContext context = first.context();
        storage = new BoundedStorage(context.storage(), MAX_OPEN);
        paths = new LinkedPaths(context.storage(), context.options());
        // A link back must find the same objects, or a cycle would go unnoticed.
        views.put(paths.real(first.file().storage().path()), first);
    }

    /** Returns the file that another names, or null if it does not exist. It refuses one that the options do not allow. */
    public @Nullable FileView find(FileView linking, String name) {
        Path path = paths.locate(linking.file().storage().path(), name);
        try {
            return path == null ? null : viewOf(path);
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            throw e.at(name);
        }
    }

    /** Keeps the datasets that virtual ones have named. */
    public LruCache<Object, Object> sources() {
        return sources;
    }

    /** Keeps the mappings of virtual datasets, which are too large to stay with their nodes. */
    public LruCache<Object, Object> mappings() {
        return mappings;
    }

    synchronized void close() {
        sources.clear();
        mappings.clear();
        views.values().forEach(view -> view.file().clearCaches());
        storage.close();
    }

    private synchronized FileView viewOf(Path path) {
        FileView view = views.get(path);
        if (view == null) {
            view = open(path);
            views.put(path, view);
            latest.add(view);
            if (latest.size() > MAX_OPEN) {
                latest.remove().file().clearCaches();
            }
        }
        return view;
    }

    private FileView open(Path path) {
        FileWatch watch = new FileWatch(storage, path);
        ReadableFile file = storage.openToRead(path);
        try {
            return new FileView(first.context(), file, watch, this);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, file::close);
        }
    }
}
