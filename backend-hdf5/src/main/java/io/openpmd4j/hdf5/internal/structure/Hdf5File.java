package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HDF5 file as of one superblock: its metadata by address, checked against the end address and read through a small
 * cache of pages. It does not own the open file. Thread-safe.
 */
public final class Hdf5File {
    /** The address of what does not exist. */
    public static final long UNDEFINED = -1;

    /** The most memory that one header, heap, node or object's attributes may take, whatever the file claims. */
    public static final long MAX_STRUCTURE_BYTES = Math.min(1 << 30, MemoryBudget.heapShare(8));

    private static final int PAGE_BYTES = 8 << 10;
    private static final int CACHE_BYTES = 256 << 10;
    private static final int SUPERBLOCK_ATTEMPTS = 5;

    private final ReadableFile file;
    private final Superblock superblock;
    private final Cursor.Widths widths;
    private final long end;
    private final LruCache<Long, byte[]> pages = new LruCache<>(CACHE_BYTES);
    private final LruCache<Long, byte[]> verified = new LruCache<>(CACHE_BYTES);

    private Hdf5File(ReadableFile file, Superblock superblock) {
        this.file = file;
        this.superblock = superblock;
        widths = new Cursor.Widths(superblock.addressWidth(), superblock.lengthWidth());
        // Measured after the superblock was read, because a writer extends the file first.
        long available = file.size() - superblock.position();
        if (superblock.driverAddress() != UNDEFINED && superblock.endAddress() > available) {
            throw new UnsupportedFeatureException(
                    "HDF5 files that a driver splits into several are not supported; join them with h5repart");
        }
        if (superblock.endAddress() < 0 || (superblock.endAddress() > available && !superblock.liveWriter())) {
            throw new DamagedDataException("the HDF5 file is truncated: it has " + (available + superblock.position())
                    + " bytes, but its superblock says "
                    + Long.toUnsignedString(superblock.endAddress() + superblock.position()));
        }
        // libhdf5 brings the end address up to date only when it flushes.
        end = superblock.writeFlagSet() ? available : superblock.endAddress();
    }

    /** Whether a shape has under 2^57 elements, so that its size in bytes fits a {@code long}. An empty axis counts as one. */
    public static boolean holdsExtent(long[] extent) {
        double count = 1;
        for (long length : extent) {
            count *= length < 0 ? Double.POSITIVE_INFINITY : (double) Math.max(1, length);
        }
        return count < 0x1p57;
    }

    /** Reads the current superblock of an open file, and checks that the file is as long as it says. */
    public static Hdf5File of(ReadableFile file) {
        long position = 0;
        byte[] firstPage = readUpToPage(file, position);
        if (!Superblock.startsWithSignature(firstPage)) {
            position = Superblock.locate(file);
            if (position < 0) {
                throw new DamagedDataException(
                        firstPage.length == 0
                                ? "not an HDF5 file: it is empty"
                                : "not an HDF5 file: the signature is missing");
            }
            firstPage = readUpToPage(file, position);
        }
        Backoff wait = new Backoff(Duration.ofNanos(500_000));
        for (int attempt = 1; ; attempt++) {
            Superblock superblock = Superblock.parse(firstPage, position);
            if (superblock != null) {
                Hdf5File opened = new Hdf5File(file, superblock);
                if (firstPage.length >= Math.min(PAGE_BYTES, opened.end)) {
                    opened.pages.put(0L, firstPage, firstPage.length);
                }
                return opened;
            }
            if (attempt == SUPERBLOCK_ATTEMPTS) {
                throw new DamagedDataException("damaged HDF5 superblock: its checksum is wrong");
            }
            // A read may overlap the write that commits an iteration.
            wait.pause(Duration.ofSeconds(1));
            firstPage = readUpToPage(file, position);
        }
    }

    /** Gives the cached pages back to the memory budget. */
    public void clearCaches() {
        pages.clear();
        verified.clear();
    }

    public Superblock superblock() {
        return superblock;
    }

    /** Reads the object header at an address, with all its continuations. */
    public ObjectHeader header(long address) {
        return ObjectHeaderParser.parse(this, address);
    }

    /** Lists the links of a group, however it stores them. */
    public List<Link> links(ObjectHeader group) {
        return Links.of(this, group).list();
    }

    /** Looks up one link of a group. */
    public @Nullable Link link(ObjectHeader group, String name) {
        return Links.of(this, group).find(name);
    }

    public ReadableFile storage() {
        return file;
    }

    public int addressWidth() {
        return widths.address();
    }

    public int lengthWidth() {
        return widths.length();
    }

    /** Returns where a range of addresses starts in the file, after checking that all of it is there. */
    public long positionOf(long address, long length, String structure) {
        if (address < 0 || length < 0 || length > end - address) {
            throw new DamagedDataException("damaged HDF5 " + structure + ": " + Long.toUnsignedString(length)
                    + " bytes at address " + Long.toUnsignedString(address) + " lie beyond the file's end at " + end);
        }
        return superblock.position() + address;
    }

    /** Returns the bytes at an address, for a remote file to fetch ahead. */
    ByteRange rangeOf(long address, long length) {
        return new ByteRange(file.path(), superblock.position() + address, address == UNDEFINED ? 0 : length);
    }

    public Cursor cursor(byte[] bytes, String structure) {
        return new Cursor(bytes, widths, structure);
    }

    public Cursor read(long address, long length, String structure) {
        positionOf(address, length, structure);
        int offset = (int) (address % PAGE_BYTES);
        if (length > 0 && offset + length <= PAGE_BYTES) {
            return new Cursor(page(address - offset), offset, offset + (int) length, widths, structure);
        }
        return cursor(copy(address, length, structure), structure);
    }

    /** Reads a structure of unknown size: {@code length} bytes, or as many as there are. */
    Cursor readUpTo(long address, int length, String structure) {
        positionOf(address, 1, structure);
        return read(address, Math.min(length, end - address), structure);
    }

    /** Reads a structure whose last four bytes are its checksum, and passes its signature. */
    public Cursor readChecked(long address, long length, String signature, String structure) {
        return readChecked(address, length, -1, signature, structure);
    }

    /** Reads a structure that has its checksum at a position inside it, or at its end if that is negative. */
    public Cursor readChecked(long address, long length, int checksumPosition, String signature, String structure) {
        byte[] bytes = verified.get(address);
        if (bytes == null || bytes.length != length) {
            bytes = copy(address, length, structure);
            verify(bytes, checksumPosition, address, structure);
            verified.put(address, bytes, bytes.length);
        }
        Cursor in = cursor(bytes, structure);
        in.expect(signature);
        return in;
    }

    static void verify(byte[] bytes, int checksumPosition, long address, String structure) {
        if (!(checksumPosition < 0
                ? Lookup3.endsWithChecksum(bytes, bytes.length)
                : Lookup3.containsChecksum(bytes, checksumPosition))) {
            throw new DamagedDataException(
                    "damaged HDF5 " + structure + " at address " + address + ": its checksum is wrong");
        }
    }

    /** Returns bytes in an array of their own. */
    byte[] copy(long address, long length, String structure) {
        long position = positionOf(address, length, structure);
        requireRoom(length, structure);
        byte[] bytes = new byte[(int) length];
        if (length > 2 * PAGE_BYTES) {
            file.read(ByteBuffer.wrap(bytes), position);
            return bytes;
        }
        for (int done = 0; done < bytes.length; ) {
            int offset = (int) ((address + done) % PAGE_BYTES);
            int count = Math.min(bytes.length - done, PAGE_BYTES - offset);
            System.arraycopy(page(address + done - offset), offset, bytes, done, count);
            done += count;
        }
        return bytes;
    }

    public static void requireRoom(long bytes, String structure) {
        if (bytes > MAX_STRUCTURE_BYTES) {
            throw new UnsupportedFeatureException("the HDF5 " + structure + " is over the limit of "
                    + (MAX_STRUCTURE_BYTES >> 20) + " MiB (an eighth of the heap, and at most 1 GiB)");
        }
    }

    private byte[] page(long address) {
        byte[] page = pages.get(address);
        if (page == null) {
            page = new byte[(int) Math.min(PAGE_BYTES, end - address)];
            file.read(ByteBuffer.wrap(page), superblock.position() + address);
            pages.put(address, page, page.length);
        }
        return page;
    }

    private static byte[] readUpToPage(ReadableFile file, long position) {
        byte[] page = new byte[PAGE_BYTES];
        int count = file.readSome(ByteBuffer.wrap(page), position);
        return count == PAGE_BYTES ? page : Arrays.copyOf(page, count);
    }
}
