package io.openpmd4j.bp.internal;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.internal.storage.StorageFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data files of a container, of which there may be thousands; few are open at a time. Thread-safe. */
final class Subfiles implements AutoCloseable {
    private static final int MAX_IDLE = 8;

    private final Storage storage;
    private final Steps steps;
    private final Map<Integer, Lease> open = new LinkedHashMap<>(16, 0.75f, true);

    /** An open file, which stays open until every user has closed the lease. */
    final class Lease implements AutoCloseable {
        private final StorageFile file;
        private int users;

        private Lease(StorageFile file) {
            this.file = file;
        }

        StorageFile file() {
            return file;
        }

        @Override
        public void close() {
            synchronized (Subfiles.this) {
                users--;
            }
        }
    }

    Subfiles(Storage storage, Steps steps) {
        this.storage = storage;
        this.steps = steps;
    }

    synchronized Lease borrow(int number) {
        Lease lease = open.get(number);
        if (lease == null) {
            for (Iterator<Lease> oldest = open.values().iterator(); open.size() >= MAX_IDLE && oldest.hasNext(); ) {
                Lease candidate = oldest.next();
                if (candidate.users == 0) {
                    oldest.remove();
                    candidate.file.close();
                }
            }
            lease = new Lease(openRequired(storage, steps.subfile(number)));
            open.put(number, lease);
        }
        lease.users++;
        return lease;
    }

    /** Throws unless the files hold all of these blocks. */
    void requireWhole(List<StoredBlock> blocks) {
        Map<Integer, Long> ends = new HashMap<>();
        for (StoredBlock block : blocks) {
            if (block.length() > 0 && block.end() > ends.getOrDefault(block.subfile(), 0L)) {
                ends.put(block.subfile(), block.end());
            }
        }
        for (Map.Entry<Integer, Long> end : ends.entrySet()) {
            try (Lease lease = borrow(end.getKey())) {
                long size = lease.file.size();
                if (size < end.getValue()) {
                    throw new DamagedDataException(lease.file.path().getFileName() + " is truncated: it has " + size
                            + " bytes, but " + end.getValue() + " are needed");
                }
            }
        }
    }

    /** Opens a file of a container, whose absence is damage. */
    static StorageFile openRequired(Storage storage, Path path) {
        try {
            return storage.openToRead(path);
        } catch (StorageException e) {
            throw storage.kind(path) == Storage.Kind.ABSENT
                    ? new DamagedDataException(path.getFileName() + " is missing", e)
                    : e;
        }
    }

    @Override
    public synchronized void close() {
        for (Lease lease : open.values()) {
            lease.file.close();
        }
        open.clear();
    }
}
