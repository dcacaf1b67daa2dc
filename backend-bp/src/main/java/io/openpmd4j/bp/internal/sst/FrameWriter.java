package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;

/** Makes the frames for one connection, whose layout {@link FrameReader} gives. Not thread-safe. */
public final class FrameWriter {
    private static final int HANDSHAKE_VERSION_AND_SIZE = 0x01000014;

    /** To ADIOS2 it is a random number. */
    private static final int PROCESS_ID = FrameReader.OUR_MARK << 16 | new SplittableRandom().nextInt(1 << 16);

    private final Set<Message> described = EnumSet.noneOf(Message.class);

    /** Returns what the side that connects sends first: that it has no port of its own, and its handshake. */
    public static ByteBuffer greeting() {
        return handshake(new ByteSink(24).u32(0), PROCESS_ID);
    }

    public static ByteBuffer answer() {
        return handshake(new ByteSink(20), PROCESS_ID | 1 << 31);
    }

    private static ByteBuffer handshake(ByteSink out, int process) {
        return out.u32(FrameReader.HANDSHAKE)
                .u32(HANDSHAKE_VERSION_AND_SIZE)
                .u32(-1)
                .u32(process)
                .u32(0)
                .view();
    }

    public ByteBuffer frameOf(Outgoing message) {
        message.body().align(8);
        return frameOf(message, 0);
    }

    /** Returns a message's frame, after its description if this is its first use. So many bytes of it are still to follow. */
    public ByteBuffer frameOf(Outgoing message, long following) {
        Message.Layout layout = message.message().layout;
        FfsStruct.Description description = layout.description();
        ByteSink out = new ByteSink(64 + message.body().size());
        if (described.add(message.message())) {
            out.u32(FrameReader.FORMAT).u32(FrameReader.FORMAT_HEADER + description.bytes().length);
            out.u32(2).u32(0).u32(FfsStruct.ID_BYTES).u32(description.bytes().length);
            out.bytes(description.id()).bytes(description.bytes());
        }
        int header = Structs.headerBytes(layout.structs().get(0));
        long length = header + message.body().size() + following;
        if (length < Integer.MAX_VALUE - 1024) {
            out.u32(FrameReader.MESSAGE).u32((int) length);
        } else {
            out.u32(FrameReader.LONG_MESSAGE)
                    .u32((int) (length >>> 32))
                    .u32((int) length)
                    .u32(0);
        }
        out.bytes(description.id());
        if (header == FfsStruct.RECORD_HEADER) {
            out.u64(length - header);
        }
        return out.u32(0).bytes(message.body().view()).view();
    }
}
