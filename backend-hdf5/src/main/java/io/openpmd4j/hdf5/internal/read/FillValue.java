package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.SharedMessages;
import io.openpmd4j.internal.array.Slab;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of a dataset read as that were never written (sections IV.A.2.e and IV.A.2.f).
 *
 * <pre>
 * old:  size:u32  value
 * 1, 2: version:u8  allocationTime:u8  fillTime:u8  defined:u8  [size:u32  value]
 * 3:    version:u8  flags:u8 (fill time in bits 2 and 3, defined in bit 5)  [size:u32  value]
 * </pre>
 *
 * @param element one little-endian element
 */
record FillValue(byte[] element) {
    private static final String NAME = "fill value";
    private static final int NEVER = 1;

    static FillValue of(Hdf5File file, ObjectHeader header, Datatype type) {
        Cursor in = sizeAndValue(file, header);
        long size = in == null ? 0 : in.u32();
        // The oldest files mark an undefined value with the size -1.
        if (in == null || size == 0 || size == 0xffffffffL) {
            return new FillValue(new byte[type instanceof Datatype.Numeric ? (int) type.size() : 1]);
        }
        if (size != type.size()) {
            throw in.damaged("it has " + size + " bytes, but an element has " + type.size());
        }
        byte[] element = in.bytes(size);
        if (type instanceof Datatype.Numeric number) {
            number.toLittleEndian(ByteBuffer.wrap(element));
        }
        return new FillValue(element);
    }

    private static @Nullable Cursor sizeAndValue(Hdf5File file, ObjectHeader header) {
        Message message = header.find(Message.FILL_VALUE);
        if (message == null) {
            Message old = header.find(Message.OLD_FILL_VALUE);
            return old == null ? null : SharedMessages.body(file, old, NAME);
        }
        Cursor in = SharedMessages.body(file, message, NAME);
        if (in.version(1, 3) == 3) {
            int flags = in.u8();
            return (flags >> 2 & 3) != NEVER && (flags & 0x20) != 0 ? in : null;
        }
        return in.seek(2).u8() != NEVER && in.u8() != 0 ? in : null;
    }

    boolean isZero() {
        return Arrays.equals(element, new byte[element.length]);
    }

    void fill(Box region, Slab target) {
        if (element.length == target.type().size()) {
            target.fill(region, ByteBuffer.wrap(element));
            return;
        }
        // Strings are read as bytes.
        for (Box field : region.split(element.length)) {
            Slab.ofBytes(target.type(), field, ByteBuffer.wrap(element)).copyTo(target);
        }
    }
}
