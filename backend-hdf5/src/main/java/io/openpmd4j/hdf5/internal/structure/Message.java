package io.openpmd4j.hdf5.internal.structure;

/**
 * One message of an object header, as it is stored (section IV.A.2).
 *
 * @param creationOrder 0 unless the header tracks it
 * @param bytes the body, which in a version 1 header is padded to a multiple of 8
 */
public record Message(int type, int flags, int creationOrder, byte[] bytes) {
    public static final int NIL = 0x00;
    public static final int DATASPACE = 0x01;
    public static final int LINK_INFO = 0x02;
    public static final int DATATYPE = 0x03;
    public static final int OLD_FILL_VALUE = 0x04;
    public static final int FILL_VALUE = 0x05;
    public static final int LINK = 0x06;
    public static final int EXTERNAL_FILES = 0x07;
    public static final int LAYOUT = 0x08;
    public static final int GROUP_INFO = 0x0a;
    public static final int FILTERS = 0x0b;
    public static final int ATTRIBUTE = 0x0c;
    public static final int SHARED_MESSAGE_TABLE = 0x0f;
    public static final int CONTINUATION = 0x10;
    public static final int SYMBOL_TABLE = 0x11;
    public static final int BTREE_K_VALUES = 0x13;
    public static final int DRIVER_INFO = 0x14;
    public static final int ATTRIBUTE_INFO = 0x15;
    public static final int REFERENCE_COUNT = 0x16;
    public static final int FILE_SPACE_INFO = 0x17;
    public static final int CACHE_IMAGE = 0x18;

    /**
     * Starts the 16 bytes of a NIL message that holds an iteration's identity: the letters "openpmd4", then the number. Other
     * readers take such a message for free space.
     */
    public static final long IDENTITY_MARK = 0x34646d706e65706fL;

    /** Whether the body only says where the real one is. */
    public boolean isShared() {
        return (flags & 2) != 0;
    }
}
