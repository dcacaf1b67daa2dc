package io.openpmd4j.testdata;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Refuses the renames that Windows refuses: onto a file that is open, and of a directory with an open file in it. */
public final class WindowsRules extends ForwardingStorage {
    private final Map<Object, Path> open = new HashMap<>();

    public WindowsRules() {
        super(Storages.LOCAL);
    }

    @Override
    public boolean renamesOpenFiles() {
        return false;
    }

    @Override
    public synchronized void rename(Path from, Path to) {
        for (Path file : open.values()) {
            if (file.equals(to) || (file.startsWith(from) && !file.equals(from))) {
                throw new StorageException("cannot rename: " + file.getFileName() + " is open").at(to.toString());
            }
        }
        super.rename(from, to);
        open.replaceAll((handle, file) -> file.equals(from) ? to : file);
    }

    /** A file that Java has open can be deleted. */
    @Override
    public synchronized void delete(Path path) {
        super.delete(path);
        open.values().removeIf(path::equals);
    }

    @Override
    protected synchronized WritableFile wrap(ReadableFile opened, boolean writable) {
        Object handle = new Object();
        open.put(handle, opened.path());
        return new ForwardingFile(opened) {
            @Override
            public void close() {
                synchronized (WindowsRules.this) {
                    open.remove(handle);
                }
                super.close();
            }
        };
    }
}
