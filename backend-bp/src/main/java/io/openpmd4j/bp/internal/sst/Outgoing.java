package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A struct of a message that is being built. What its fields point to must be added depth first, in the order of the fields:
 * ADIOS2 takes a pointer that is not above the one before for a shared object, and does not decode it.
 */
public final class Outgoing {
    private final Message message;
    private final ByteSink body;
    private final FfsStruct struct;
    private final int start;

    public Outgoing(Message message) {
        this(message, new ByteSink(256), message.layout.structs().get(0));
    }

    private Outgoing(Message message, ByteSink body, FfsStruct struct) {
        this.message = message;
        this.body = body;
        this.struct = struct;
        body.align(8);
        start = body.skip(struct.size());
    }

    public Outgoing number(String name, long value) {
        FfsStruct.Field field = Structs.field(struct, name);
        if (field.size() == Long.BYTES) {
            body.setU64(start + field.offset(), value);
        } else {
            body.setU32(start + field.offset(), (int) value);
        }
        return this;
    }

    public Outgoing text(String name, String value) {
        body.setU64(start + Structs.field(struct, name).offset(), body.terminated(value));
        return this;
    }

    /** Adds an array of bytes, and sets its length. */
    public Outgoing bytes(String name, List<ByteBuffer> parts) {
        long length = 0;
        for (ByteBuffer part : parts) {
            length += part.remaining();
        }
        announce(name, length);
        for (ByteBuffer part : parts) {
            body.bytes(part);
        }
        return this;
    }

    /** As {@link #bytes}, for the last array of a message, which is then sent straight after it. */
    public Outgoing announce(String name, long length) {
        FfsStruct.Field field = Structs.field(struct, name);
        if (length > 0) {
            body.setU64(start + field.offset(), body.align(8));
        }
        return number(Structs.lengthOf(field), length);
    }

    /** Adds the struct that a field points to, or the one element of its array. */
    public Outgoing child(String name) {
        FfsStruct.Field field = Structs.field(struct, name);
        body.setU64(start + field.offset(), body.align(8));
        if (Structs.holdsPointers(field)) {
            body.u64(body.size() + 8L);
        }
        return new Outgoing(message, body, Structs.targetOf(field, message.layout.structs()));
    }

    Message message() {
        return message;
    }

    /** The whole message's body, whichever of its structs this is. */
    ByteSink body() {
        return body;
    }
}
