package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Makes the frames for one connection, whose layout {@link FrameReader} gives. Not thread-safe. */
public final class FrameWriter {
    private static final int HANDSHAKE_VERSION_AND_SIZE = 0x01000014;
    private static final int MAX_HEADER_BYTES = 16 + FfsStruct.RECORD_HEADER;

    private final Set<Message> described = EnumSet.noneOf(Message.class);

    /** Returns what the side that connects sends first: that it has no port of its own, and its handshake. */
    public static ByteBuffer greeting() {
        return handshake(new ByteSink(24).u32(0), FrameReader.OUR_PROCESS_ID);
    }

    public static ByteBuffer answer() {
        return handshake(new ByteSink(20), FrameReader.OUR_PROCESS_ID | 1 << 31);
    }

    private static ByteBuffer handshake(ByteSink out, int process) {
        return out.u32(FrameReader.HANDSHAKE)
                .u32(HANDSHAKE_VERSION_AND_SIZE)
                .u32(-1)
                .u32(process)
                .u32(0)
                .view();
    }

    /** Returns the frames of messages, each after its description if this is its first use. */
    public ByteBuffer framesOf(List<Outgoing> messages) {
        int bytes = 0;
        for (Outgoing message : messages) {
            bytes += MAX_HEADER_BYTES + message.body().align(8);
        }
        ByteSink out = new ByteSink(bytes);
        for (Outgoing message : messages) {
            add(message, 0, out);
        }
        return out.view();
    }

    public ByteBuffer frameOf(Outgoing message) {
        return framesOf(List.of(message));
    }

    /** Returns the start of a frame, of which so many bytes are still to follow. */
    public ByteBuffer frameOf(Outgoing message, long following) {
        ByteSink out = new ByteSink(MAX_HEADER_BYTES + message.body().size());
        add(message, following, out);
        return out.view();
    }

    private void add(Outgoing message, long following, ByteSink out) {
        Message.Layout layout = message.message().layout;
        FfsStruct.Description description = layout.description();
        if (described.add(message.message())) {
            out.u32(FrameReader.FORMAT).u32(FrameReader.FORMAT_HEADER + description.bytes().length);
            out.u32(2).u32(0).u32(FfsStruct.ID_BYTES).u32(description.bytes().length);
            out.bytes(description.id()).bytes(description.bytes());
        }
        int header = layout.headerBytes();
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
        out.u32(0).bytes(message.body().view());
    }
}
