package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.openpmd4j.hdf5.internal.structure.Link;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.memory.ByteSink;

/** Makes links, and puts them into a header in the layout that {@link Link} describes. */
final class LinkMessages {
    private static final int TWO_BYTE_NAME_SIZE = 0x01;
    private static final int HAS_TYPE = 0x08;
    private static final int HAS_CHARACTER_SET = 0x10;
    private static final byte[] NO_VALUE = {};

    private LinkMessages() {}

    static Link hard(byte[] name, long address) {
        return new Link(name, Link.HARD, address, NO_VALUE);
    }

    static Link hard(String name, long address) {
        return hard(name.getBytes(UTF_8), address);
    }

    static Link soft(byte[] name, byte[] target) {
        return new Link(name, Link.SOFT, FileSpace.UNDEFINED, target);
    }

    static void put(Link link, Header header) {
        byte[] name = link.nameBytes();
        int bits = 0;
        for (byte letter : name) {
            bits |= letter;
        }
        boolean utf8 = bits < 0 && Utf8.isWellFormed(name);
        boolean longName = name.length > 0xFF;
        boolean hard = link.type() == Link.HARD;
        ByteSink sink = header.message(Message.LINK);
        sink.u8(1).u8((longName ? TWO_BYTE_NAME_SIZE : 0) | (hard ? 0 : HAS_TYPE) | (utf8 ? HAS_CHARACTER_SET : 0));
        if (!hard) {
            sink.u8(link.type());
        }
        if (utf8) {
            sink.u8(1);
        }
        (longName ? sink.u16(name.length) : sink.u8(name.length)).bytes(name);
        if (hard) {
            sink.u64(link.address());
        } else {
            sink.u16(link.value().length).bytes(link.value());
        }
        header.endMessage();
    }
}
