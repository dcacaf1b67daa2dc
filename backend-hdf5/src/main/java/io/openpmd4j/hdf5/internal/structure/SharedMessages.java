package io.openpmd4j.hdf5.internal.structure;

/**
 * Follows a message that is stored elsewhere: in a named datatype's header, or in the file's heap of shared messages
 * (sections IV.A.2 and III.I). jhdf misreads the first kind and refuses the second.
 *
 * <pre>
 * reference: version:u8  kind:u8  [1: reserved:6  unused:length]  header:address, or for kind 1 of version 3: heapId
 * table:     "SMTB"  (version:u8  kind:u8  messageTypes:u16  limits:8  count:u16  index, heap:address)*  checksum:u32
 * </pre>
 */
public final class SharedMessages {
    private static final String TABLE = "shared message table";
    private static final int IN_HEAP = 1;

    private SharedMessages() {}

    /** Returns the real body of a message. */
    public static Cursor body(Hdf5File file, Message message, String structure) {
        Cursor in = file.cursor(message.bytes(), structure);
        return message.isShared() ? follow(file, in, message.type(), structure) : in;
    }

    public static Cursor follow(Hdf5File file, Cursor reference, int type, String structure) {
        int version = reference.version(1, 3);
        if (reference.u8() == IN_HEAP && version == 3) {
            return fromHeap(file, reference, type, structure);
        }
        reference.skip(version == 1 ? 6 + file.lengthWidth() : 0);
        Message message = file.header(reference.address()).find(type);
        if (message == null || message.isShared()) {
            throw reference.damaged("the object that should hold it does not");
        }
        return file.cursor(message.bytes(), structure);
    }

    static Cursor fromHeap(Hdf5File file, Cursor id, int type, String structure) {
        long extension = file.superblock().extensionAddress();
        Message pointer =
                extension == Hdf5File.UNDEFINED ? null : file.header(extension).find(Message.SHARED_MESSAGE_TABLE);
        if (pointer == null) {
            throw id.damaged("it is shared, but the file has no table of shared messages");
        }
        Cursor in = file.cursor(pointer.bytes(), TABLE);
        in.version(0, 0);
        long address = in.address();
        int indexBytes = 14 + 2 * file.addressWidth();
        int indexes = in.u8();
        Cursor table = file.readChecked(address, 8 + (long) indexes * indexBytes, "SMTB", TABLE);
        int typeBit = 1 << (type == Message.OLD_FILL_VALUE ? Message.FILL_VALUE : type);
        for (int i = 0; i < indexes; i++) {
            Cursor index = table.part(indexBytes, TABLE);
            if ((index.seek(2).u16() & typeBit) != 0) {
                var heap = new FractalHeap(
                        file, index.seek(14L + file.addressWidth()).address());
                return heap.read(heap.id(id), structure);
            }
        }
        throw table.damaged("it has no index for messages of type " + type);
    }
}
