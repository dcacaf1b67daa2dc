package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.resource.HandlePool;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The data files of a container, of which there may be thousands; few are open at a time. Thread-safe. */
public final class Subfiles implements AutoCloseable {
    private static final int MAX_OPEN = 8;

    private final HandlePool<Integer, ReadableFile> open;

    private final Steps steps;

    Subfiles(ReadableStorage storage, Steps steps) {
        this.steps = steps;
        open = new HandlePool<>(
                MAX_OPEN, number -> BpFiles.openData(storage, steps.subfile(number)), ReadableFile::close);
    }

    HandlePool<Integer, ReadableFile>.Lease borrow(int number) {
        return open.borrow(number);
    }

    Path pathOf(int number) {
        return steps.subfile(number);
    }

    int writerVersion() {
        return steps.writerVersion();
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
            try (var lease = borrow(end.getKey())) {
                long size = lease.get().size();
                if (size < end.getValue()) {
                    throw new DamagedDataException(lease.get().path().getFileName() + " is truncated: it has " + size
                            + " bytes, but " + end.getValue() + " are needed");
                }
            }
        }
    }

    @Override
    public void close() {
        open.close();
    }
}
