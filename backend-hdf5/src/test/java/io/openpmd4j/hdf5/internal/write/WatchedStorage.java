package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The local file system, with a log of what changes a file, and a call just before each write. */
final class WatchedStorage extends ForwardingStorage {
    final List<String> log = new ArrayList<>();
    long bytesWritten;
    Runnable beforeWrite = () -> {};

    WatchedStorage() {
        super(Storages.LOCAL);
    }

    long count(String event) {
        return log.stream().filter(event::equals).count();
    }

    @Override
    protected WritableFile wrap(ReadableFile file, boolean writable) {
        return new WatchedFile(file);
    }

    @Override
    public void rename(Path from, Path to) {
        log.add("rename");
        super.rename(from, to);
    }

    @Override
    public void syncDirectory(Path directory) {
        log.add("sync directory");
    }

    private final class WatchedFile implements WritableFile {
        private final WritableFile file;

        WatchedFile(ReadableFile file) {
            this.file = (WritableFile) file;
        }

        @Override
        public Path path() {
            return file.path();
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            return file.readSome(into, position);
        }

        @Override
        public synchronized void write(ByteBuffer from, long position) {
            beforeWrite.run();
            log.add(position == 0 ? "superblock" : "write");
            bytesWritten += from.remaining();
            file.write(from, position);
        }

        @Override
        public void setSize(long size) {
            log.add("resize");
            file.setSize(size);
        }

        @Override
        public void sync() {
            log.add("sync");
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
