package io.openpmd4j.hdf5.internal.structure;

/**
 * A named entry of a group, and the link message that stores one (section IV.A.2.g).
 *
 * <pre>
 * version:u8  flags:u8  [type:u8]  [creationOrder:u64]  [characterSet:u8]  nameSize:1..8  name
 * hard: address      any other: size:u16  value
 * </pre>
 *
 * @param address the object header that a hard link names, else {@link Hdf5File#UNDEFINED}
 * @param value the path of a soft link, without a NUL; the stored value of other types; empty for a hard link
 */
public record Link(byte[] nameBytes, int type, long address, byte[] value) {
    public static final int HARD = 0;
    public static final int SOFT = 1;
    public static final int EXTERNAL = 64;

    private static final byte[] NO_VALUE = {};
    private static final int HAS_CREATION_ORDER = 0x04;
    private static final int HAS_TYPE = 0x08;
    private static final int HAS_CHARACTER_SET = 0x10;

    public String name() {
        return NameText.decode(nameBytes);
    }

    static Link hard(byte[] name, long address) {
        return new Link(name, HARD, address, NO_VALUE);
    }

    static Link parse(Cursor in) {
        in.version(1, 1);
        int flags = in.u8();
        int type = (flags & HAS_TYPE) != 0 ? in.u8() : HARD;
        in.skip(((flags & HAS_CREATION_ORDER) != 0 ? 8 : 0) + ((flags & HAS_CHARACTER_SET) != 0 ? 1 : 0));
        byte[] name = in.bytes(in.unsigned(1 << (flags & 3)));
        return type == HARD ? hard(name, in.address()) : new Link(name, type, Hdf5File.UNDEFINED, in.bytes(in.u16()));
    }
}
