package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.storage.WritableFile;
import org.jspecify.annotations.Nullable;

/**
 * Adds descriptions to {@code mmd.0}, whose layout {@link FfsFormatReader} gives.
 *
 * <p>ADIOS2 may crash on an entry that is cut short, and a kill or a full disk cuts a write at a page boundary. Entries
 * that cross one are therefore written in three moves, each of which leaves whole entries wherever it is cut: fillers
 * that end at each boundary, one filler over the new entries, and the true header of the first. A filler repeats a
 * known ID, which makes readers skip it.
 */
public final class FfsFormatWriter {
    public static final int PAGE = 4096;

    /** Entries end on a multiple of this, so that no header crosses a page. */
    private static final int ALIGNMENT = 32;

    private final LruCache<Long, Boolean> known = new LruCache<>(32 << 10);
    private final ByteSink waiting = new ByteSink(4096);
    private final boolean useFillers;
    private long end;
    private byte @Nullable [] fillerId;

    /** @param useFillers false if ADIOS2 may be following, since it reads each byte of the file only once */
    public FfsFormatWriter(long end, boolean useFillers) {
        this.end = end;
        this.useFillers = useFillers;
    }

    public void add(FfsStruct.Description description) {
        long key = FfsFormatReader.keyOf(new Bytes(description.id()));
        // One that was forgotten is written again, and readers skip the repeat.
        if (known.get(key) == null) {
            known.put(key, true, 0);
            long padding = -(end + waiting.size() + FfsFormatReader.ENTRY_HEADER + description.bytes().length)
                    & (ALIGNMENT - 1);
            waiting.u64(FfsStruct.ID_BYTES).u64(description.bytes().length + padding);
            waiting.bytes(description.id()).bytes(description.bytes()).skip(padding);
        }
    }

    public void writeTo(WritableFile file) {
        int length = waiting.size();
        if (length == 0) {
            return;
        }
        int firstPage = PAGE - (int) (end % PAGE);
        if (useFillers && end > 0 && length > firstPage && firstPage >= FfsFormatReader.ENTRY_HEADER) {
            ByteSink moves = new ByteSink(length);
            for (int size = firstPage; moves.size() < length; size = Math.min(PAGE, length - moves.size())) {
                fillerHeader(file, moves, size).skip(size - FfsFormatReader.ENTRY_HEADER);
            }
            file.write(moves.view(), end);
            moves.rewind(0);
            fillerHeader(file, moves, length).bytes(waiting.view().position(FfsFormatReader.ENTRY_HEADER));
            file.write(moves.view(), end);
            file.write(waiting.view().limit(FfsFormatReader.ENTRY_HEADER), end);
        } else {
            file.write(waiting.view(), end);
        }
        end += length;
        waiting.rewind(0);
    }

    public void clearCache() {
        known.clear();
    }

    private ByteSink fillerHeader(WritableFile file, ByteSink out, int entryLength) {
        if (fillerId == null) {
            fillerId = file.read(16, FfsStruct.ID_BYTES).array();
        }
        return out.u64(FfsStruct.ID_BYTES)
                .u64(entryLength - FfsFormatReader.ENTRY_HEADER)
                .bytes(fillerId);
    }
}
