package io.openpmd4j.testdata;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Fails one of the requests that read, as a disk or a server does now and then. */
public final class FailingStorage extends ForwardingStorage {
    private final AtomicLong requests = new AtomicLong();
    private final long failing;

    /** @param failing the number of the request that fails, from 0; negative for none */
    public FailingStorage(ReadableStorage target, long failing) {
        super(target);
        this.failing = failing;
    }

    /** The look-ups, listings, openings and reads so far. */
    public long requests() {
        return requests.get();
    }

    @Override
    public FileStatus status(Path path) {
        request("look up", path);
        return super.status(path);
    }

    @Override
    public boolean isLink(Path path) {
        request("look up", path);
        return super.isLink(path);
    }

    @Override
    public List<String> list(Path directory) {
        request("list", directory);
        return super.list(directory);
    }

    @Override
    public ReadableFile openToRead(Path file) {
        request("open", file);
        return super.openToRead(file);
    }

    @Override
    protected WritableFile wrap(ReadableFile opened, boolean writable) {
        return new ForwardingFile(opened) {
            @Override
            public long size() {
                request("read", path());
                return super.size();
            }

            @Override
            public int readSome(ByteBuffer into, long position) {
                request("read", path());
                return super.readSome(into, position);
            }
        };
    }

    private void request(String action, Path path) {
        if (requests.getAndIncrement() == failing) {
            throw new StorageException("cannot " + action + ": Input/output error").at(path.toString());
        }
    }
}
