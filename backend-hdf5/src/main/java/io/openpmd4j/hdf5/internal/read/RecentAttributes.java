package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import org.jspecify.annotations.Nullable;

/**
 * The values of small attribute messages that were parsed lately, in whichever file. Most come again in each record and each
 * iteration. Threads need no lock, since an entry is immutable and losing one does no harm.
 */
final class RecentAttributes {
    private static final int MAX_MESSAGE_BYTES = 256;
    /** A name has this many slots, for the records that give it different values. */
    private static final int WAYS = 4;

    private static final @Nullable Parsed[] SLOTS = new Parsed[128 * WAYS];

    /** @param lengthWidth the one property of the file on which the value depends */
    private record Parsed(byte[] message, int lengthWidth, Attribute value) {}

    private RecentAttributes() {}

    static @Nullable Attribute find(String name, Cursor message, Hdf5File file) {
        int first = firstSlot(name);
        for (int slot = first; slot < first + WAYS; slot++) {
            Parsed known = SLOTS[slot];
            if (known != null && known.lengthWidth == file.lengthWidth() && message.holds(known.message)) {
                return known.value;
            }
        }
        return null;
    }

    static void add(String name, Cursor message, Hdf5File file, Attribute value) {
        int length = message.seek(0).remaining();
        if (length <= MAX_MESSAGE_BYTES) {
            int first = firstSlot(name);
            System.arraycopy(SLOTS, first, SLOTS, first + 1, WAYS - 1);
            SLOTS[first] = new Parsed(message.bytes(length), file.lengthWidth(), value);
        }
    }

    private static int firstSlot(String name) {
        return name.hashCode() & (SLOTS.length - WAYS);
    }
}
