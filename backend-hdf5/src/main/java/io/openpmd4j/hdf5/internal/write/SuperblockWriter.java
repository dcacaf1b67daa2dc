package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;

/**
 * The start of the file (II.A). It holds the root's address and the file's end, so writing it, in one call within one
 * disk sector, is the commit. New files get version 2; version 3 has a flag that a killed writer would leave set.
 *
 * <pre>
 * versions 2, 3:  signature:u8[8]  version:u8  offsetSize:u8  lengthSize:u8  flags:u8
 *                 base:u64  extension:u64  end:u64  root:u64  checksum:u32
 * versions 0, 1:  24 or 28 bytes  base:u64  freeSpace:u64  end:u64  driver:u64  the root's symbol table entry
 * </pre>
 */
final class SuperblockWriter {
    static final int NEW_BYTES = 48;

    private static final long SIGNATURE = 0x0A1A0A0D46444889L;
    private static final int VERSION_OFFSET = 8;

    /** The bytes before the end address, which no commit changes. */
    private final byte[] prefix;

    /** The start of the file as it was last read or written. */
    private ByteBuffer stored = ByteBuffer.allocate(0);

    private SuperblockWriter(byte[] prefix) {
        this.prefix = prefix;
    }

    static SuperblockWriter ofNewFile() {
        return new SuperblockWriter(new ByteSink(NEW_BYTES)
                .u64(SIGNATURE)
                .u8(2)
                .u8(8)
                .u8(8)
                .u8(0)
                .u64(0)
                .u64(FileSpace.UNDEFINED)
                .toArray());
    }

    /** Continues the superblock at the start of a file that has 8-byte addresses and no driver block. */
    static SuperblockWriter read(WritableFile file) {
        int version = file.read(VERSION_OFFSET, 1).get();
        int base = version == 0 ? 24 : version == 1 ? 28 : 12;
        // A file that lost its user block still has the old base, which libhdf5 would take from the new end address.
        byte[] prefix = new byte[base + 16];
        file.read(0, prefix.length).putLong(base, 0).get(prefix);
        SuperblockWriter writer = new SuperblockWriter(prefix);
        writer.stored = file.read(0, NEW_BYTES);
        return writer;
    }

    void write(WritableFile file, long root, long end) {
        ByteSink sink = new ByteSink(128).bytes(prefix).u64(end);
        if (prefix[VERSION_OFFSET] >= 2) {
            Lookup3.append(sink.u64(root));
        } else {
            // An entry of cache type 0: the root need not be a symbol table.
            sink.u64(FileSpace.UNDEFINED).u64(0).u64(root).u64(0).u64(0).u64(0);
        }
        file.write(sink.view(), 0);
        stored = sink.view();
    }

    boolean isStillIn(WritableFile file) {
        ByteBuffer now = ByteBuffer.allocate(stored.remaining());
        file.readSome(now, 0);
        return now.flip().equals(stored);
    }
}
