package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Passes every call on; a subclass overrides what it observes or changes. It writes only if its file does. */
public abstract class ForwardingFile implements WritableFile {
    protected final ReadableFile file;

    protected ForwardingFile(ReadableFile file) {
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
    public int requestCost() {
        return file.requestCost();
    }

    @Override
    public boolean isRemote() {
        return file.isRemote();
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        file.prefetch(ranges);
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        return file.readSome(into, position);
    }

    @Override
    public void write(ByteBuffer from, long position) {
        ((WritableFile) file).write(from, position);
    }

    @Override
    public void setSize(long size) {
        ((WritableFile) file).setSize(size);
    }

    @Override
    public void sync() {
        ((WritableFile) file).sync();
    }

    @Override
    public void close() {
        file.close();
    }
}
