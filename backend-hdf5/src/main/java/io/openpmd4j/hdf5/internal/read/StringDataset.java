package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.GlobalHeap;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads a dataset of strings. Its elements are fields of one size, which hold either the text or a reference to it. To the
 * layouts it is a dataset of bytes whose last axis is longer by that size.
 */
final class StringDataset {
    private static final Datatype.Numeric BYTE = new Datatype.Numeric(DataType.UINT8, ByteOrder.LITTLE_ENDIAN);
    private static final int WINDOW_BYTES = 4 << 20;

    private final Hdf5File file;
    private final Datatype type;
    private final Layout fields;

    StringDataset(ObjectRef location, ObjectHeader header, Dataspace space, Datatype type, Cursor layout) {
        this.type = type;
        file = location.file();
        StringBox.requireRoom(1, type.size());
        var contents =
                new DatasetInfo(location, header, space.inBytes(type.size()), BYTE, FillValue.of(file, header, type));
        fields = LayoutParser.parse(contents, space, type.size(), layout);
    }

    DatasetLayout describe() {
        DatasetLayout inBytes = fields.describe();
        long[] chunk = inBytes.chunkShape();
        if (chunk.length > 0) {
            chunk[chunk.length - 1] /= type.size();
        }
        return new DatasetLayout(inBytes.kind(), chunk, inBytes.shardShape(), inBytes.codecs());
    }

    /** For strings of variable length, this describes only the references to their text. */
    Layout fields() {
        return fields;
    }

    boolean hasChecksums(Box region) {
        return type instanceof Datatype.FixedText && fields.hasChecksums(Dataspace.inBytes(region, type.size()));
    }

    StringBox read(Box box) {
        StringBox result = new StringBox(box);
        GlobalHeap heap = new GlobalHeap(file);
        int size = (int) type.size();
        int next = 0;
        long total = 0;
        for (Box piece : box.split(Math.max(1, WINDOW_BYTES / size))) {
            byte[] bytes = new byte[(int) piece.count() * size];
            fields.read(Slab.ofBytes(DataType.UINT8, Dataspace.inBytes(piece, size), ByteBuffer.wrap(bytes)));
            Cursor in = file.cursor(bytes, "dataset of strings");
            while (in.remaining() > 0) {
                byte[] text = type instanceof Datatype.FixedText fixed
                        ? fixed.unpadded(in.bytes(size))
                        : heap.text(in.part(size, "dataset of strings"));
                // Many elements may refer to the same bytes, so the file's size is no bound.
                total += text.length;
                StringBox.requireRoom(box.count(), total);
                result.strings().set(next++, text);
            }
        }
        return result;
    }
}
