package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.sst.Incoming;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.MemoryBudget;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The descriptions of a stream's records. ADIOS2 sends each only once, so they cannot be a cache of the budget; but a run
 * whose names keep changing has no end of them, so those that were unused for longest are forgotten.
 */
final class Descriptions {
    private static final long MAX_BYTES = MemoryBudget.heapShare(16);

    /** Parsed, a description takes a few times its bytes. */
    private static final int PARSED_FACTOR = 4;

    /** The one that was used last comes last. */
    private final Map<Long, Known> known = new LinkedHashMap<>();

    private long bytes;

    private record Known(FfsStruct struct, long bytes) {}

    /** Takes the chain that comes with a step. */
    void addAll(Incoming step) {
        long total = 0;
        for (Incoming block = step.child("formats"); block != null; block = block.child("Next")) {
            Bytes description = block.bytes("FormatServerRep");
            total += description.length();
            if (total > step.length()) {
                throw new DamagedDataException("the descriptions of a step overlap");
            }
            long key = FfsFormatReader.keyOf(block.bytes("FormatIDRep"));
            if (!known.containsKey(key)) {
                Known added = new Known(FfsStruct.parse(description), (long) PARSED_FACTOR * description.length());
                known.put(key, added);
                bytes += added.bytes;
            }
        }
    }

    @Nullable
    FfsStruct find(Bytes record) {
        long key = FfsFormatReader.keyOf(record);
        Known found = known.remove(key);
        if (found != null) {
            known.put(key, found);
        }
        return found == null ? null : found.struct;
    }

    FfsStruct of(Bytes record) {
        FfsStruct struct = find(record);
        if (struct == null) {
            throw new DamagedDataException(
                    "a record lacks its description; if the writer's names change in most steps, raise -Xmx");
        }
        return struct;
    }

    /** Forgets what is over the bound, but for the given number that were used last. */
    void trim(int inUse) {
        for (Iterator<Known> oldest = known.values().iterator(); bytes > MAX_BYTES && known.size() > inUse; ) {
            bytes -= oldest.next().bytes;
            oldest.remove();
        }
    }
}
