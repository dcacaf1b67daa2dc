package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.ReadAhead;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.LongMap;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.storage.ReadableFile;
import java.util.function.Function;

/**
 * Reads {@code mmd.0}, only as far as the records ask for.
 *
 * <pre>entry  idLength:u64  descriptionLength:u64  id  description</pre>
 */
public final class FfsFormatReader implements Function<Bytes, FfsStruct>, AutoCloseable {
    public static final String FILE = "mmd.0";
    static final int ENTRY_HEADER = 16 + FfsStruct.ID_BYTES;

    private final ReadAhead file;
    private final LongMap positions = new LongMap();
    private final LruCache<Long, FfsStruct> parsed = new LruCache<>(256 << 10);
    private long scanned;

    /** What follows the last entry that a step needs may be a filler that the writer is about to replace. */
    private long settled;

    FfsFormatReader(ReadableFile file) {
        this.file = new ReadAhead(file);
    }

    void refresh() {
        file.refresh();
        scanned = settled;
    }

    /** Returns the struct of a record. */
    @Override
    public FfsStruct apply(Bytes record) {
        long key = keyOf(record);
        FfsStruct struct = parsed.get(key);
        if (struct == null) {
            while (positions.get(key) == LongMap.NONE) {
                if (!scanEntry()) {
                    throw new DamagedDataException(
                            FILE + " is truncated or damaged: it lacks the description of a record");
                }
            }
            long position = positions.get(key);
            long length = file.read(position, ENTRY_HEADER).u64(8);
            struct = FfsStruct.parse(file.read(position + ENTRY_HEADER, length));
            settled = Math.max(settled, position + ENTRY_HEADER + length);
            parsed.put(key, struct, 3 * length);
        }
        return struct;
    }

    /** Returns where the last whole entry ends. */
    long wholeLength() {
        boolean more = true;
        while (more) {
            more = scanEntry();
        }
        return scanned;
    }

    private boolean scanEntry() {
        if (!file.holds(scanned, ENTRY_HEADER)) {
            return false;
        }
        Bytes header = file.read(scanned, ENTRY_HEADER);
        if (header.u64(0) != FfsStruct.ID_BYTES || !file.holds(scanned + ENTRY_HEADER, header.u64(8))) {
            return false;
        }
        long key = keyOf(header.from(16));
        if (positions.get(key) == LongMap.NONE) {
            positions.put(key, scanned);
        }
        scanned += ENTRY_HEADER + header.u64(8);
        return true;
    }

    public static long keyOf(Bytes id) {
        return id.u64(4) + id.u32(0) * 0x9e3779b97f4a7c15L;
    }

    @Override
    public void close() {
        parsed.clear();
        file.close();
    }
}
