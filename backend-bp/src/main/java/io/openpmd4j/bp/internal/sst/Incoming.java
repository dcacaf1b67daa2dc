package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A struct of a message that was received, read by the sender's description. Every pointer and length is checked. */
public final class Incoming {
    private final Message message;
    private final List<FfsStruct> structs;
    private final Bytes body;
    private final FfsStruct struct;
    private final long start;

    Incoming(Message message, List<FfsStruct> structs, Bytes body) {
        this(message, structs, body, structs.get(0), 0);
    }

    private Incoming(Message message, List<FfsStruct> structs, Bytes body, FfsStruct struct, long start) {
        this.message = message;
        this.structs = structs;
        this.body = body;
        this.struct = struct;
        this.start = start;
    }

    public Message message() {
        return message;
    }

    /** The bytes of the whole message. */
    public int length() {
        return body.length();
    }

    /** Returns a signed integer, whose width differs between versions of ADIOS2. */
    public long number(String name) {
        FfsStruct.Field field = Structs.field(struct, name);
        return switch (field.size()) {
            case Integer.BYTES -> (int) body.u32(start + field.offset());
            case Long.BYTES -> body.u64(start + field.offset());
            default -> throw new DamagedDataException("the field " + name + " has " + field.size() + " bytes");
        };
    }

    /** Returns where in the body a field points; 0 for nowhere. */
    public long pointer(String name) {
        return body.u64(start + Structs.field(struct, name).offset());
    }

    public String text(String name) {
        return pointer(name) == 0 ? "" : body.terminated(pointer(name)).text();
    }

    public Bytes bytes(String name) {
        long length = number(Structs.lengthOf(Structs.field(struct, name)));
        return pointer(name) == 0 ? body.slice(0, 0) : body.slice(pointer(name), length);
    }

    /** Returns the struct that a field points to, if any. It lies behind this one, so a chain always ends. */
    public @Nullable Incoming child(String name) {
        return pointer(name) == 0 ? null : at(pointer(name), Structs.field(struct, name));
    }

    /** Returns the structs of an array; none if the field points nowhere. */
    public List<Incoming> children(String name) {
        FfsStruct.Field field = Structs.field(struct, name);
        long first = pointer(name);
        int count = first == 0 ? 0 : body.count(number(Structs.lengthOf(field)), 16, "entries of " + name);
        List<Incoming> children = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            children.add(at(Structs.holdsPointers(field) ? body.u64(first + 8 * i) : first + field.size() * i, field));
        }
        return children;
    }

    private Incoming at(long position, FfsStruct.Field field) {
        if (position < start + Long.BYTES || position > body.length()) {
            throw new DamagedDataException("the field " + field.name() + " points backwards, or out of its message");
        }
        return new Incoming(message, structs, body, Structs.targetOf(field, structs), position);
    }
}
