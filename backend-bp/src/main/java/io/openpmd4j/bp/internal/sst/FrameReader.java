package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the frames of one connection, as ADIOS2's EVPath sends them. Not thread-safe.
 *
 * <pre>
 * handshake     0x434d4800:u32  version:u32  -1:i32  process:u32  0:u32
 * format        0x5042494f:u32  restLength:u32  2:u32  0:u32  12:u32  descriptionLength:u32  id  description
 * message       0x434d44cc:u32  length:u32  record
 * long message  0x434d42cc:u32  lengthHigh:u32  lengthLow:u32  0:u32  record
 * </pre>
 *
 * {@code cc} is a sum of the bytes, or 0 for none. It is not checked, since that of TCP is stronger.
 */
public final class FrameReader {
    static final int HANDSHAKE = 0x434d4800;
    static final int FORMAT = 0x5042494f;
    static final int MESSAGE = 0x434d4400;
    static final int LONG_MESSAGE = 0x434d4200;
    static final int FORMAT_HEADER = 16 + FfsStruct.ID_BYTES;

    /** The process ID in this library's handshake. ADIOS2 draws 31 random bits for its own, and had a fixed one up to 2.10. */
    static final int OUR_PROCESS_ID = 0x4a344a34;

    private static final int OLD_PROCESS_ID = 5;
    private static final int MAX_FORMATS = 64;
    private static final int MAX_DESCRIPTION_BYTES = 8 << 10;
    private static final int MAX_REPLY_STRUCT_BYTES = 256;

    private final Source source;
    private final Map<Long, Format> formats = new HashMap<>();
    private volatile long process = -1;

    /** Of the latest reply, the bytes of its body that were read, and those that were not. */
    private long taken;

    private long left;

    /** Where the bytes come from. */
    public interface Source {
        /** Fills the buffer. */
        void read(ByteBuffer into) throws IOException;
    }

    /** Where the values of a reply go. */
    public interface Sink {
        /** Reads all of them, and no more. */
        void take(Source values) throws IOException;
    }

    private record Format(Message message, List<FfsStruct> structs, int headerBytes) {}

    public FrameReader(Source source) {
        this.source = source;
    }

    /** Reads the port that the side which connects sends first. It is never dialled. */
    public void skipPort() throws IOException {
        read(4);
    }

    public boolean hasHandshake() {
        return process >= 0;
    }

    /** Whether the peer is this library. */
    public boolean isOurPeer() {
        return process == OUR_PROCESS_ID;
    }

    /** Whether the peer is ADIOS2 2.10 or older. */
    public boolean isOldPeer() {
        return process == OLD_PROCESS_ID;
    }

    /**
     * Reads one frame, and returns its message; null if it is none. The values of a reply are left for {@link #readValues}.
     *
     * @param maxBytes the largest message to accept, the values of a reply aside
     */
    public @Nullable Incoming next(int maxBytes) throws IOException {
        skip(left);
        int magic = (int) read(4).u32(0);
        if (magic == FORMAT) {
            readFormat();
            return null;
        }
        switch (magic & ~0xff) {
            case HANDSHAKE -> {
                process = read(16).u32(8) & Integer.MAX_VALUE;
                return null;
            }
            case MESSAGE -> {
                return readMessage(read(4).u32(0), maxBytes);
            }
            case LONG_MESSAGE -> {
                Bytes length = read(12);
                return readMessage(length.u32(0) << 32 | length.u32(4), maxBytes);
            }
            default -> {
                if ((Integer.reverseBytes(magic) & ~0xff) == HANDSHAKE) {
                    throw new UnsupportedFeatureException("streams with big-endian machines are not supported");
                }
                throw new DamagedDataException("the peer sends something other than SST");
            }
        }
    }

    /** Hands on the values of the reply that {@link #next} has just returned, which must have so many bytes. */
    public void readValues(Incoming reply, long count, Sink sink) throws IOException {
        long gap = reply.pointer("Data") - taken;
        if (reply.number("DataLength") != count || gap < 0 || gap > left - count) {
            throw new DamagedDataException(
                    "the writer's reply does not hold the " + count + " bytes that were asked for");
        }
        skip(gap);
        sink.take(source);
        left -= count;
        skip(left);
    }

    private void readFormat() throws IOException {
        Bytes header = read(4 + FORMAT_HEADER);
        long length = header.u32(16);
        long rest = header.u32(0) - FORMAT_HEADER;
        if (header.u32(12) != FfsStruct.ID_BYTES || length > rest || rest > MAX_DESCRIPTION_BYTES) {
            throw new DamagedDataException("the description of a message has an invalid length");
        }
        List<FfsStruct> structs = FfsStruct.parseAll(read((int) rest).slice(0, length));
        FfsStruct top = structs.get(0);
        formats.put(
                FfsFormatReader.keyOf(header.from(20)),
                new Format(Message.named(top.name()), structs, Structs.headerBytes(top)));
        if (formats.size() > MAX_FORMATS) {
            throw new DamagedDataException("the peer describes over " + MAX_FORMATS + " kinds of message");
        }
    }

    private Incoming readMessage(long length, int maxBytes) throws IOException {
        Format format =
                length < FfsStruct.ID_BYTES ? null : formats.get(FfsFormatReader.keyOf(read(FfsStruct.ID_BYTES)));
        if (format == null || length < format.headerBytes) {
            throw new DamagedDataException("a message is cut short, or comes before its description");
        }
        read(format.headerBytes - FfsStruct.ID_BYTES);
        long body = length - format.headerBytes;
        int structBytes = Math.max(
                0, Math.min(MAX_REPLY_STRUCT_BYTES, format.structs.get(0).size()));
        long wanted = format.message == Message.REPLY ? Math.min(body, structBytes) : body;
        if (wanted > maxBytes) {
            throw new UnsupportedFeatureException("a message of " + length + " bytes is over the limit of " + maxBytes);
        }
        taken = wanted;
        left = body - wanted;
        return new Incoming(format.message, format.structs, read((int) wanted));
    }

    private Bytes read(int count) throws IOException {
        byte[] bytes = new byte[count];
        source.read(ByteBuffer.wrap(bytes));
        return new Bytes(bytes);
    }

    private void skip(long count) throws IOException {
        for (long rest = count; rest > 0; rest -= MAX_DESCRIPTION_BYTES) {
            read((int) Math.min(rest, MAX_DESCRIPTION_BYTES));
        }
        left -= count;
    }
}
