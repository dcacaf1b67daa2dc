package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Collects the raw messages of an object header (section IV.A.1). jhdf keeps no message bytes, and fails on a whole
 * header for one message that it does not know.
 *
 * <pre>
 * 1: version:u8  reserved:1  messages:u16  references:u32  size:u32  padding:4
 *    message = type:u16  size:u16  flags:u8  reserved:3  body
 * 2: "OHDR"  version:u8  flags:u8  [times:16]  [attributeLimits:4]  size:1..8  messages  checksum:u32
 *    message = type:u8  size:u16  flags:u8  [creationOrder:u16]  body
 * </pre>
 *
 * A continuation holds more messages; in version 2, between "OCHK" and a checksum.
 */
final class ObjectHeaderParser {
    private static final String NAME = "object header";
    private static final int MAX_PREFIX_BYTES = 34;
    private static final int TRACKS_CREATION_ORDER = 0x04;
    private static final int HAS_ATTRIBUTE_LIMITS = 0x10;
    private static final int HAS_TIMES = 0x20;
    private static final int FAIL_IF_UNKNOWN = 0x80;
    private static final int MESSAGE_OVERHEAD = 48;

    private final Hdf5File file;
    private final List<Message> messages = new ArrayList<>();
    private final List<Continuation> continuations = new ArrayList<>();
    private int version;
    private int flags;
    private long referenceCount = 1;
    private long memory;

    private record Continuation(long address, long length) {}

    private ObjectHeaderParser(Hdf5File file) {
        this.file = file;
    }

    static ObjectHeader parse(Hdf5File file, long address) {
        var parser = new ObjectHeaderParser(file);
        parser.readFirstBlock(address);
        parser.readContinuations();
        return new ObjectHeader(address, parser.version, parser.flags, parser.referenceCount, parser.messages);
    }

    private void readFirstBlock(long address) {
        Cursor in = file.readUpTo(address, MAX_PREFIX_BYTES, NAME);
        if (in.accept("OHDR")) {
            version = in.version(2, 2);
            flags = in.u8();
            in.skip(((flags & HAS_TIMES) != 0 ? 16 : 0) + ((flags & HAS_ATTRIBUTE_LIMITS) != 0 ? 4 : 0));
            long size = in.unsigned(1 << (flags & 3));
            readMessages(checked(address, in.position() + size + 4)
                    .seek(in.position())
                    .part(size, NAME));
            return;
        }
        version = in.u8();
        if (version != 1) {
            throw in.damaged("there is none at address " + address);
        }
        in.skip(3);
        referenceCount = in.u32();
        readMessages(file.read(address + 16, in.u32(), NAME));
    }

    private void readContinuations() {
        Set<Long> seen = new HashSet<>();
        for (int i = 0; i < continuations.size(); i++) {
            Continuation next = continuations.get(i);
            if (!seen.add(next.address())) {
                throw new DamagedDataException("damaged HDF5 object header: its continuations form a cycle");
            }
            if (version == 1) {
                readMessages(file.read(next.address(), next.length(), NAME));
            } else {
                Cursor in = checked(next.address(), next.length());
                in.expect("OCHK");
                readMessages(in.part(in.remaining() - 4, NAME));
            }
        }
    }

    private Cursor checked(long address, long length) {
        byte[] bytes = file.copy(address, length, NAME);
        Hdf5File.verify(bytes, -1, address, NAME);
        return file.cursor(bytes, NAME);
    }

    private void readMessages(Cursor in) {
        boolean ordered = (flags & TRACKS_CREATION_ORDER) != 0;
        int prefix = version == 1 ? 8 : ordered ? 6 : 4;
        while (in.remaining() >= prefix) {
            int type = version == 1 ? in.u16() : in.u8();
            int size = in.u16();
            int messageFlags = in.u8();
            int creationOrder = ordered ? in.u16() : 0;
            in.skip(version == 1 ? 3 : 0);
            memory += size + MESSAGE_OVERHEAD;
            Hdf5File.requireRoom(memory, NAME);
            if (type == Message.NIL && size == 16) {
                byte[] body = in.bytes(size);
                if (file.cursor(body, NAME).unsigned(8) == Message.IDENTITY_MARK) {
                    add(new Message(type, 0, 0, body));
                }
            } else if (type == Message.NIL) {
                in.skip(size);
            } else if (type == Message.CONTINUATION) {
                Cursor body = in.part(size, NAME);
                continuations.add(new Continuation(body.address(), body.length()));
            } else {
                add(new Message(type, messageFlags, creationOrder, in.bytes(size)));
            }
        }
    }

    private void add(Message message) {
        if (message.type() > Message.CACHE_IMAGE && (message.flags() & FAIL_IF_UNKNOWN) != 0) {
            throw new UnsupportedFeatureException(
                    "the object cannot be read without the unknown HDF5 header message " + message.type());
        }
        if (message.type() == Message.REFERENCE_COUNT) {
            referenceCount = file.cursor(message.bytes(), NAME).seek(1).u32();
        }
        messages.add(message);
    }
}
