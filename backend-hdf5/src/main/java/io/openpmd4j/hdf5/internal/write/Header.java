package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;

/**
 * Builds version 2 object headers (IV.A.1.b), one at a time in a reused buffer.
 *
 * <pre>
 * header:        "OHDR"  version:u8=2  flags:u8=2  size:u32  message...  checksum:u32
 * continuation:  "OCHK"  message...  checksum:u32
 * message:       type:u8  size:u16  flags:u8  body
 * </pre>
 */
final class Header {

    static final int MAX_MESSAGE_BYTES = 0xFFFF;
    static final int PREFIX_BYTES = 10;

    private static final int SIZE_OFFSET = 6;
    private static final byte[] PREFIX = {'O', 'H', 'D', 'R', 2, 2, 0, 0, 0, 0};

    private final FileSpace space;
    private final ByteSink sink = new ByteSink(1024);
    private int bodyStart;

    Header(FileSpace space) {
        this.space = space;
    }

    /** Returns the whole size of a stored header from its prefix, or -1 if this class did not make it. */
    static long storedSize(ByteBuffer prefix) {
        boolean ours = prefix.slice(0, SIZE_OFFSET).equals(ByteBuffer.wrap(PREFIX, 0, SIZE_OFFSET));
        return ours ? PREFIX_BYTES + Integer.toUnsignedLong(prefix.getInt(SIZE_OFFSET)) + 4 : -1;
    }

    FileSpace space() {
        return space;
    }

    /** The bytes of the header so far. */
    ByteSink sink() {
        return sink;
    }

    void start() {
        sink.rewind(0).bytes(PREFIX);
    }

    /** Starts a message, and returns where its body goes until {@link #endMessage}. */
    ByteSink message(int type) {
        return message(type, 0);
    }

    ByteSink message(int type, int flags) {
        bodyStart = sink.u32(type | flags << 24).size();
        return sink;
    }

    void endMessage() {
        sink.setU16(bodyStart - 3, sink.size() - bodyStart);
    }

    /** Adds a new identity, as the group of an iteration has one. */
    void identity() {
        message(Message.NIL).u64(Message.IDENTITY_MARK).u64(Identities.fresh());
        endMessage();
    }

    /** Stores the header and returns its address. */
    long finish() {
        sink.setU32(SIZE_OFFSET, sink.size() - PREFIX_BYTES);
        return space.append(Lookup3.append(sink));
    }

    /** Adds a link info or an attribute info message: version, flags, fractal heap, index by name. */
    void storageInfo(int type, long heap, long index) {
        message(type).u16(0).u64(heap).u64(index);
        endMessage();
    }
}
