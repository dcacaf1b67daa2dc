package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A leaf of a {@link SymbolTableWriter}: a few links, sorted by name (III.B and III.C). Its entries are in memory only while
 * they are needed.
 *
 * <pre>
 * node:   "SNOD"  version:u16=1  count:u16  entry[capacity]
 * entry:  nameOffset:u64  objectHeader:u64  cacheType:u32  reserved:u32  cache:u8[16]
 * </pre>
 *
 * A soft link has cache type 2, and the heap offset of its target in the cache. Any other cache is optional.
 */
final class SymbolNode extends TableNode {
    private static final int PREFIX_BYTES = 8;
    private static final int ENTRY_BYTES = 40;
    private static final int ENTRY_WORDS = ENTRY_BYTES / 8;

    /** With room for one entry too many, which {@link #split} then moves. */
    private long @Nullable [] words;

    private int count;

    /** A stored node, not yet read. */
    SymbolNode(long address, int lastName) {
        this.address = address;
        this.lastName = lastName;
    }

    /** A new, empty node. */
    SymbolNode(int capacity) {
        words = new long[(capacity + 1) * ENTRY_WORDS];
    }

    boolean isLoaded() {
        return words != null;
    }

    void load(WritableFile file, int capacity, NameHeap names) {
        ByteBuffer bytes = Signatures.read(file, address, PREFIX_BYTES + capacity * ENTRY_BYTES, "SNOD");
        count = bytes.getChar(6);
        if (count > capacity) {
            throw new DamagedDataException(
                    "the symbol node at byte " + address + " has " + count + " entries, but room for " + capacity);
        }
        long[] loaded = new long[(capacity + 1) * ENTRY_WORDS];
        bytes.position(PREFIX_BYTES).asLongBuffer().get(loaded, 0, count * ENTRY_WORDS);
        for (int entry = 0; entry < count; entry++) {
            names.checked(loaded[entry * ENTRY_WORDS]);
        }
        words = loaded;
    }

    void unload() {
        words = null;
    }

    @Override
    int size() {
        return count;
    }

    /** Returns the heap offset of an entry's name. */
    int nameAt(int entry) {
        return (int) requireNonNull(words)[entry * ENTRY_WORDS];
    }

    Link linkAt(int entry, NameHeap names) {
        long[] all = requireNonNull(words);
        int at = entry * ENTRY_WORDS;
        byte[] name = names.get(nameAt(entry));
        return (int) all[at + 2] == 2
                ? LinkMessages.soft(name, names.get(names.checked(all[at + 3] & 0xFFFFFFFFL)))
                : LinkMessages.hard(name, all[at + 1]);
    }

    /** Adds a link, or replaces the one of its name. */
    void put(Link link, NameHeap names) {
        long[] all = requireNonNull(words);
        int entry = count;
        int order = -1;
        while (entry > 0 && (order = names.compare(link.nameBytes(), nameAt(entry - 1))) < 0) {
            entry--;
        }
        int at = (order == 0 ? entry - 1 : entry) * ENTRY_WORDS;
        if (order != 0) {
            System.arraycopy(all, at, all, at + ENTRY_WORDS, count * ENTRY_WORDS - at);
            all[at] = names.add(link.nameBytes());
            count++;
        }
        boolean soft = link.type() == Link.SOFT;
        all[at + 1] = link.address();
        all[at + 2] = soft ? 2 : 0;
        all[at + 3] = soft ? names.add(link.value()) : 0;
        all[at + 4] = 0;
        if (names.compare(link.nameBytes(), lastName) > 0) {
            lastName = (int) all[at];
        }
    }

    @Override
    SymbolNode split(int keep) {
        long[] all = requireNonNull(words);
        SymbolNode upper = new SymbolNode(all.length / ENTRY_WORDS - 1);
        upper.count = count - keep;
        System.arraycopy(all, keep * ENTRY_WORDS, requireNonNull(upper.words), 0, upper.count * ENTRY_WORDS);
        upper.lastName = lastName;
        count = keep;
        lastName = nameAt(keep - 1);
        return upper;
    }

    void encode(int capacity, ByteSink sink) {
        long[] all = requireNonNull(words);
        sink.rewind(0).text("SNOD").u16(1).u16(count);
        for (int i = 0; i < count * ENTRY_WORDS; i++) {
            sink.u64(all[i]);
        }
        sink.padTo(PREFIX_BYTES + capacity * ENTRY_BYTES);
    }
}
