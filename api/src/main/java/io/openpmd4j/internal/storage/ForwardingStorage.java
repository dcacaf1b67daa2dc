package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes every call on; a subclass overrides what it observes or changes. */
public abstract class ForwardingStorage implements Storage {
    protected final Storage target;

    protected ForwardingStorage(Storage target) {
        this.target = target;
    }

    /** Wraps each file that is opened or created. */
    protected abstract StorageFile wrap(StorageFile file, boolean writable);

    @Override
    public Kind kind(Path path) {
        return target.kind(path);
    }

    @Override
    public boolean isLink(Path path) {
        return target.isLink(path);
    }

    @Override
    public Path followLink(Path path) {
        return target.followLink(path);
    }

    @Override
    public List<String> list(Path directory) {
        return target.list(directory);
    }

    @Override
    public StorageFile openToRead(Path file) {
        return wrap(target.openToRead(file), false);
    }

    @Override
    public StorageFile openToWrite(Path file) {
        return wrap(target.openToWrite(file), true);
    }

    @Override
    public StorageFile create(Path file) {
        return wrap(target.create(file), true);
    }

    @Override
    public void createDirectory(Path directory) {
        target.createDirectory(directory);
    }

    @Override
    public void rename(Path from, Path to) {
        target.rename(from, to);
    }

    @Override
    public void delete(Path path) {
        target.delete(path);
    }

    @Override
    public void syncDirectory(Path directory) {
        target.syncDirectory(directory);
    }

    @Override
    public @Nullable Claim claim(Path lockFile) {
        return target.claim(lockFile);
    }

    @Override
    public boolean isClaimed(Path lockFile) {
        return target.isClaimed(lockFile);
    }
}
