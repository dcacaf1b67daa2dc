package io.openpmd4j.bp.internal;

import io.openpmd4j.internal.storage.StorageFile;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds descriptions to {@code mmd.0}, whose layout {@link FormatTable} gives.
 *
 * <p>ADIOS2 may crash on an entry that is cut short, and a kill or a full disk cuts a write at a page boundary. Entries
 * that cross one are therefore written in three moves, each of which leaves whole entries wherever it is cut: fillers
 * that end at each boundary, one filler over the new entries, and the true header of the first. A filler repeats a
 * known ID, which makes readers skip it.
 */
final class FormatLog {
    static final int PAGE = 4096;

    /** Entries end on a multiple of this, so that no header crosses a page. */
    private static final int ALIGNMENT = 32;

    private final Map<Long, Boolean> known = new Recent<>(256);
    private final Sink waiting = new Sink(4096);
    private final boolean useFillers;
    private long end;
    private byte @Nullable [] fillerId;

    /** @param useFillers false if ADIOS2 may be following, since it reads each byte of the file only once */
    FormatLog(long end, boolean useFillers) {
        this.end = end;
        this.useFillers = useFillers;
    }

    void add(FfsStruct.Description description) {
        if (known.put(FormatTable.keyOf(new Bytes(description.id())), true) == null) {
            long padding =
                    -(end + waiting.size() + FormatTable.ENTRY_HEADER + description.bytes().length) & (ALIGNMENT - 1);
            waiting.u64(FfsStruct.ID_BYTES).u64(description.bytes().length + padding);
            waiting.put(description.id()).put(description.bytes()).skip(padding);
        }
    }

    void writeTo(StorageFile file) {
        int length = waiting.size();
        if (length == 0) {
            return;
        }
        int firstPage = PAGE - (int) (end % PAGE);
        if (useFillers && end > 0 && length > firstPage && firstPage >= FormatTable.ENTRY_HEADER) {
            Sink moves = new Sink(length);
            for (int size = firstPage; moves.size() < length; size = Math.min(PAGE, length - moves.size())) {
                fillerHeader(file, moves, size).skip(size - FormatTable.ENTRY_HEADER);
            }
            file.write(moves.buffer(), end);
            moves.clear();
            fillerHeader(file, moves, length).put(waiting.buffer().position(FormatTable.ENTRY_HEADER));
            file.write(moves.buffer(), end);
            file.write(waiting.buffer().limit(FormatTable.ENTRY_HEADER), end);
        } else {
            file.write(waiting.buffer(), end);
        }
        end += length;
        waiting.clear();
    }

    private Sink fillerHeader(StorageFile file, Sink out, int entryLength) {
        if (fillerId == null) {
            fillerId = file.read(16, FfsStruct.ID_BYTES).array();
        }
        return out.u64(FfsStruct.ID_BYTES)
                .u64(entryLength - FormatTable.ENTRY_HEADER)
                .put(fillerId);
    }
}
