package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The superblock (section II.A), at byte 0 or behind a user block of 512 bytes times a power of two.
 *
 * <pre>
 * 0, 1: signature:8  version:u8  versions:4  addressWidth:u8  lengthWidth:u8  reserved:1  leafK:u16  groupK:u16
 *       flags:u32  [1: chunkK:u16  reserved:2]  base, freeSpace, end, driver:address  root:symbol table entry
 * 2, 3: signature:8  version:u8  addressWidth:u8  lengthWidth:u8  flags:u8  base, extension, end, root:address
 *       checksum:u32
 * </pre>
 *
 * @param position where it is in the file, which is the size of the user block; all addresses count from here
 * @param leafK half the entries of a symbol node. Like the other two, the default unless version 0 or 1 stores it;
 *     in later versions the extension may hold other values
 * @param groupK half the children of a group's B-tree node
 * @param chunkK half the children of a chunk B-tree node
 * @param extensionAddress the object header with further settings, or {@link Hdf5File#UNDEFINED}
 * @param driverAddress the settings of a multi-file driver, or {@link Hdf5File#UNDEFINED}
 * @param endAddress the first address that is not in use
 * @param rootAddress the root group's object header
 */
public record Superblock(
        long position,
        int version,
        int addressWidth,
        int lengthWidth,
        int flags,
        int leafK,
        int groupK,
        int chunkK,
        long extensionAddress,
        long driverAddress,
        long endAddress,
        long rootAddress) {
    private static final String SIGNATURE = "\211HDF\r\n\032\n";
    private static final Cursor.Widths USUAL_WIDTHS = new Cursor.Widths(8, 8);
    private static final int WRITER = 1;
    private static final int LIVE_WRITER = 4;

    /** Whether libhdf5 has the file open for writing, or was killed while it had. */
    public boolean writeFlagSet() {
        return version >= 3 && (flags & (WRITER | LIVE_WRITER)) != 0;
    }

    /** Whether the writer works in SWMR mode, in which the end address may be ahead of the file. */
    boolean liveWriter() {
        return version >= 3 && (flags & LIVE_WRITER) != 0;
    }

    static boolean startsWithSignature(byte[] bytes) {
        return new Cursor(bytes, USUAL_WIDTHS, "superblock").accept(SIGNATURE);
    }

    /** Returns the position of the superblock, or -1. */
    public static long locate(ReadableFile file) {
        for (long position = 0; position < 1L << 62; position = Math.max(512, position << 1)) {
            ByteBuffer bytes = ByteBuffer.allocate(SIGNATURE.length());
            if (file.readSome(bytes, position) < bytes.capacity()) {
                break;
            }
            if (startsWithSignature(bytes.array())) {
                return position;
            }
        }
        return -1;
    }

    /** Parses bytes that start with the signature; null if their checksum is wrong. */
    static @Nullable Superblock parse(byte[] bytes, long position) {
        requireBytes(bytes, 16);
        Cursor in = new Cursor(bytes, USUAL_WIDTHS, "superblock").seek(SIGNATURE.length());
        int version = in.version(0, 3);
        in.skip(version < 2 ? 4 : 0);
        var widths = new Cursor.Widths(width(in), width(in));
        in = new Cursor(bytes, widths, "superblock").seek(in.position());
        return version < 2
                ? parseOld(in, bytes, position, version, widths)
                : parseNew(in, bytes, position, version, widths);
    }

    private static Superblock parseOld(Cursor in, byte[] bytes, long position, int version, Cursor.Widths widths) {
        requireBytes(bytes, 24 + 4 * version + 5 * widths.address() + widths.length());
        in.skip(1);
        int leafK = in.u16();
        int groupK = in.u16();
        int flags = (int) in.u32();
        int chunkK = version == 1 ? in.u16() : 32;
        in.skip(2L * version);
        long base = in.address();
        long extension = in.address();
        long end = in.address() - base;
        long driver = in.address();
        in.skip(widths.length());
        return new Superblock(
                position,
                version,
                widths.address(),
                widths.length(),
                flags,
                leafK,
                groupK,
                chunkK,
                extension,
                driver,
                end,
                in.address());
    }

    private static @Nullable Superblock parseNew(
            Cursor in, byte[] bytes, long position, int version, Cursor.Widths widths) {
        int size = 16 + 4 * widths.address();
        requireBytes(bytes, size);
        if (!Lookup3.endsWithChecksum(bytes, size)) {
            return null;
        }
        int flags = in.u8();
        long base = in.address();
        long extension = in.address();
        // Only the end address is stored with the base added.
        long end = in.address() - base;
        return new Superblock(
                position,
                version,
                widths.address(),
                widths.length(),
                flags,
                4,
                16,
                32,
                extension,
                Hdf5File.UNDEFINED,
                end,
                in.address());
    }

    private static int width(Cursor in) {
        int width = in.u8();
        if (width != 2 && width != 4 && width != 8) {
            throw in.damaged("addresses or lengths have " + width + " bytes, not 2, 4 or 8");
        }
        return width;
    }

    private static void requireBytes(byte[] bytes, int needed) {
        if (bytes.length < needed) {
            throw new DamagedDataException("the HDF5 file is truncated: it ends inside its superblock");
        }
    }
}
