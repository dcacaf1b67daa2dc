package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Drops every change. It does take locks and open files for writing, so that it is refused where a writer would be. */
public final class DryRunStorage extends ForwardingStorage {
    public DryRunStorage(ReadableStorage target) {
        super(target);
    }

    @Override
    protected WritableFile wrap(ReadableFile opened, boolean writable) {
        return new ForwardingFile(opened) {
            @Override
            public void write(ByteBuffer from, long position) {
                from.position(from.limit());
            }

            @Override
            public void setSize(long size) {}

            @Override
            public void sync() {}
        };
    }

    @Override
    public WritableFile create(Path file) {
        return wrap(new EmptyFile(file), true);
    }

    @Override
    public void createDirectory(Path directory) {}

    @Override
    public List<Path> createDirectories(Path directory) {
        return List.of();
    }

    @Override
    public void rename(Path from, Path to) {}

    @Override
    public boolean link(Path file, Path name) {
        return true;
    }

    @Override
    public void copyPermissions(Path from, Path to) {}

    @Override
    public void delete(Path path) {}

    @Override
    public void touch(Path file) {}

    @Override
    public void syncDirectory(Path directory) {}

    @Override
    public void share(Path directory, String prefix) {}

    @Override
    public List<Path> clearUploads(String start, Predicate<String> isName) {
        return List.of();
    }

    private record EmptyFile(Path path) implements ReadableFile {
        @Override
        public long size() {
            return 0;
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            return 0;
        }

        @Override
        public void close() {}
    }
}
