package io.openpmd4j.internal.storage;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.resource.HandlePool;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps only so many files really open: the one unused for longest is closed, and opened again by its path on need.
 * A file must therefore not be renamed while it is open.
 */
public final class BoundedStorage extends ForwardingStorage {
    private final HandlePool<Handle, ReadableFile> pool;

    public BoundedStorage(ReadableStorage target, int limit) {
        super(target);
        pool = new HandlePool<>(limit, Handle::open, ReadableFile::close);
    }

    /** Closes all files, and keeps none open that a late reader still uses. */
    public void close() {
        pool.close();
    }

    @Override
    protected WritableFile wrap(ReadableFile file, boolean writable) {
        Handle handle = new Handle(file, writable);
        try (var lease = pool.borrow(handle)) {
            lease.get();
        }
        return handle;
    }

    private final class Handle implements WritableFile {
        private final Path path;
        private final boolean writable;
        private final long key;
        private @Nullable ReadableFile first;

        Handle(ReadableFile file, boolean writable) {
            this.path = file.path();
            this.writable = writable;
            first = file;
            key = writable ? 0 : target.status(path).key();
        }

        ReadableFile open() {
            if (first == null && !writable && target.status(path).key() != key) {
                throw new StorageException(
                                "it was removed or written again while it was being read; open the series again")
                        .at(path.toString());
            }
            ReadableFile file =
                    first != null ? first : writable ? target.writable().openToWrite(path) : target.openToRead(path);
            first = null;
            return file;
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            try (var lease = pool.borrow(this)) {
                return lease.get().size();
            }
        }

        @Override
        public boolean isRemote() {
            return !writable && target.isRemote();
        }

        @Override
        public void prefetch(List<ByteRange> ranges) {
            target.prefetch(ranges);
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            try (var lease = pool.borrow(this)) {
                return lease.get().readSome(into, position);
            }
        }

        @Override
        public int requestCost() {
            try (var lease = pool.borrow(this)) {
                return lease.get().requestCost();
            }
        }

        @Override
        public boolean readMapped(long position, int length, Consumer<ByteBuffer> reader) {
            try (var lease = pool.borrow(this)) {
                return lease.get().readMapped(position, length, reader);
            }
        }

        @Override
        public void write(ByteBuffer from, long position) {
            try (var lease = pool.borrow(this)) {
                ((WritableFile) lease.get()).write(from, position);
            }
        }

        @Override
        public void setSize(long size) {
            try (var lease = pool.borrow(this)) {
                ((WritableFile) lease.get()).setSize(size);
            }
        }

        @Override
        public void sync() {
            try (var lease = pool.borrow(this)) {
                ((WritableFile) lease.get()).sync();
            }
        }

        @Override
        public void close() {
            pool.drop(this);
        }
    }
}
