package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The local heap (III.D) that holds the names of a {@link SymbolTableWriter}: each ends in NUL and is padded to 8 bytes, and
 * the first is empty.
 *
 * <pre>"HEAP"  version:u32=0  size:u64  firstFree:u64=1 (none)  dataAddress:u64</pre>
 *
 * <p>A header declares only the bytes in use. New names go to spare room behind them, which no reader of an older header
 * sees; when the room runs out, the names move to twice as much.
 */
final class NameHeap {
    private static final int HEADER_BYTES = 32;
    private static final int NO_FREE_BLOCK = 1;
    private static final int FIRST_SPARE_BYTES = 512;
    private static final int MAX_BYTES = 1 << 30;

    private byte[] names;
    private int size;
    private long dataAddress = FileSpace.UNDEFINED;
    private int storedSize;
    private int room;

    NameHeap() {
        this(new byte[8]);
    }

    private NameHeap(byte[] names) {
        this.names = names;
        size = names.length;
    }

    /** Loads a stored heap. Nothing is known of the bytes behind it, so its first change moves it. */
    static NameHeap read(WritableFile file, long address) {
        ByteBuffer header = Signatures.read(file, address, HEADER_BYTES, "HEAP");
        ByteBuffer data = file.read(header.getLong(24), header.getLong(8));
        if (data.limit() == 0 || data.limit() > MAX_BYTES || data.get(0) != 0) {
            throw new DamagedDataException("the local heap at byte " + address + " does not start with an empty name");
        }
        // At least one more NUL, so that every name ends.
        byte[] names = new byte[(data.limit() + 8) & -8];
        data.get(names, 0, data.limit());
        return new NameHeap(names);
    }

    /** Adds a name and returns its offset. */
    int add(byte[] name) {
        int offset = size;
        size += (name.length + 8) & -8;
        if (size > MAX_BYTES) {
            throw new UnsupportedFeatureException("the names in one group come to over 1 GiB; use more groups");
        }
        if (size > names.length) {
            names = Arrays.copyOf(names, Math.max(size, 2 * names.length));
        }
        System.arraycopy(name, 0, names, offset, name.length);
        return offset;
    }

    /** Returns an offset that a file gives, after checking it. */
    int checked(long offset) {
        if (offset < 0 || offset >= size) {
            throw new DamagedDataException(
                    "a name is at offset " + Long.toUnsignedString(offset) + " of a heap of " + size + " bytes");
        }
        return (int) offset;
    }

    byte[] get(int offset) {
        return Arrays.copyOfRange(names, offset, endOf(offset));
    }

    /** Compares a name with a stored one, bytewise as libhdf5 does. */
    int compare(byte[] name, int offset) {
        for (int i = 0; i < name.length; i++) {
            int difference = (name[i] & 0xFF) - (names[offset + i] & 0xFF);
            if (difference != 0) {
                return difference;
            }
        }
        return names[offset + name.length] == 0 ? 0 : -1;
    }

    /** Stores the new names and a new header, and returns the header's address. */
    long write(FileSpace space, boolean willGrow) {
        if (size > room) {
            // A writer may add just one name to a large heap, so doubling starts with its second move.
            room = size + (!willGrow ? 0 : room == 0 ? FIRST_SPARE_BYTES : Math.min(size, MAX_BYTES / 2));
            dataAddress = space.reserve(room);
            // A hole would split the commit's one write, so a little spare room is written too.
            int length = room - size <= FIRST_SPARE_BYTES ? room : size;
            space.file().write(ByteBuffer.wrap(Arrays.copyOf(names, length)), dataAddress);
        } else if (size > storedSize) {
            space.direct().write(ByteBuffer.wrap(names, storedSize, size - storedSize), dataAddress + storedSize);
        }
        storedSize = size;
        return space.append(new ByteSink(HEADER_BYTES)
                .text("HEAP")
                .u32(0)
                .u64(size)
                .u64(NO_FREE_BLOCK)
                .u64(dataAddress));
    }

    private int endOf(int offset) {
        int end = offset;
        while (names[end] != 0) {
            end++;
        }
        return end;
    }
}
