package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Passes every call on; a subclass overrides what it observes or changes. */
public abstract class ForwardingFile implements StorageFile {
    protected final StorageFile file;

    protected ForwardingFile(StorageFile file) {
        this.file = file;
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
    public void write(ByteBuffer from, long position) {
        file.write(from, position);
    }

    @Override
    public void setSize(long size) {
        file.setSize(size);
    }

    @Override
    public void sync() {
        file.sync();
    }

    @Override
    public void close() {
        file.close();
    }
}
