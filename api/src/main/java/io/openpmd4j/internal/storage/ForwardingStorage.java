package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Passes every call on; a subclass overrides what it observes or changes. It writes only if its target does. */
public abstract class ForwardingStorage implements WritableStorage {
    protected final ReadableStorage target;

    protected ForwardingStorage(ReadableStorage target) {
        this.target = target;
    }

    /** Wraps each file that is opened or created. */
    protected abstract WritableFile wrap(ReadableFile file, boolean writable);

    @Override
    public WritableStorage writable() {
        target.writable();
        return this;
    }

    @Override
    public FileStatus status(Path path) {
        return target.status(path);
    }

    @Override
    public void touch(Path file) {
        target.writable().touch(file);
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
    public ReadableFile openToRead(Path file) {
        return wrap(target.openToRead(file), false);
    }

    @Override
    public WritableFile openToWrite(Path file) {
        return wrap(target.writable().openToWrite(file), true);
    }

    @Override
    public WritableFile create(Path file) {
        return wrap(target.writable().create(file), true);
    }

    @Override
    public void createDirectory(Path directory) {
        target.writable().createDirectory(directory);
    }

    @Override
    public List<Path> createDirectories(Path directory) {
        return isRemote()
                ? target.writable().createDirectories(directory)
                : WritableStorage.super.createDirectories(directory);
    }

    @Override
    public void share(Path directory, String prefix) {
        target.writable().share(directory, prefix);
    }

    @Override
    public List<Path> clearUploads(String start, Predicate<String> isName) {
        return target.writable().clearUploads(start, isName);
    }

    @Override
    public void replace(Path stage, Predicate<String> isContainer, Runnable build) {
        target.writable().replace(stage, isContainer, build);
    }

    @Override
    public int finishReplacing(Path stage, Predicate<String> isContainer) {
        return target.writable().finishReplacing(stage, isContainer);
    }

    @Override
    public void rename(Path from, Path to) {
        target.writable().rename(from, to);
    }

    @Override
    public boolean link(Path file, Path name) {
        return target.writable().link(file, name);
    }

    @Override
    public void copyPermissions(Path from, Path to) {
        target.writable().copyPermissions(from, to);
    }

    @Override
    public void delete(Path path) {
        target.writable().delete(path);
    }

    @Override
    public void syncDirectory(Path directory) {
        target.writable().syncDirectory(directory);
    }

    @Override
    public @Nullable Lock lock(Path lockFile) {
        return target.writable().lock(lockFile);
    }

    @Override
    public boolean isLocked(Path lockFile) {
        return target.isLocked(lockFile);
    }

    @Override
    public boolean changesInPlace() {
        return target.changesInPlace();
    }

    @Override
    public boolean renamesOpenFiles() {
        return target.renamesOpenFiles();
    }

    @Override
    public FileStatus fileStatus(Path file) {
        return isRemote() ? target.fileStatus(file) : status(file);
    }

    @Override
    public FileStatus currentStatus(Path file) {
        return isRemote() ? target.currentStatus(file) : status(file);
    }

    @Override
    public boolean isRemote() {
        return target.isRemote();
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        target.prefetch(ranges);
    }

    @Override
    public boolean listsAll() {
        return target.listsAll();
    }

    @Override
    public void refresh() {
        target.refresh();
    }

    @Override
    public void release() {
        target.release();
    }
}
