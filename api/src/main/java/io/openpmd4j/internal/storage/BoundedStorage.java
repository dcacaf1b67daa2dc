package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps only so many files really open: the one unused for longest is closed, and opened again by its path on need.
 * A file must therefore not be renamed while it is open.
 */
public final class BoundedStorage extends ForwardingStorage {
    private final int limit;
    private final Set<Handle> idle = new LinkedHashSet<>();

    public BoundedStorage(Storage target, int limit) {
        super(target);
        this.limit = limit;
    }

    @Override
    protected StorageFile wrap(StorageFile file, boolean writable) {
        Handle handle = new Handle(file, writable);
        handle.release();
        return handle;
    }

    private final class Handle implements StorageFile {
        private final Path path;
        private final boolean writable;
        private @Nullable StorageFile file;
        private int users = 1;

        Handle(StorageFile file, boolean writable) {
            this.path = file.path();
            this.writable = writable;
            this.file = file;
        }

        private StorageFile acquire() {
            synchronized (idle) {
                if (file == null) {
                    file = writable ? target.openToWrite(path) : target.openToRead(path);
                }
                users++;
                idle.remove(this);
                return file;
            }
        }

        private void release() {
            synchronized (idle) {
                if (--users == 0) {
                    idle.add(this);
                }
                while (idle.size() > limit) {
                    idle.iterator().next().close();
                }
            }
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            StorageFile open = acquire();
            try {
                return open.size();
            } finally {
                release();
            }
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            StorageFile open = acquire();
            try {
                return open.readSome(into, position);
            } finally {
                release();
            }
        }

        @Override
        public void write(ByteBuffer from, long position) {
            use(open -> open.write(from, position));
        }

        @Override
        public void setSize(long size) {
            use(open -> open.setSize(size));
        }

        @Override
        public void sync() {
            use(StorageFile::sync);
        }

        private void use(Consumer<StorageFile> action) {
            StorageFile open = acquire();
            try {
                action.accept(open);
            } finally {
                release();
            }
        }

        @Override
        public void close() {
            synchronized (idle) {
                StorageFile open = file;
                idle.remove(this);
                file = null;
                if (open != null) {
                    open.close();
                }
            }
        }
    }
}
