package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.TrailingChecksum;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * What one writer stored of a variable at one time.
 *
 * @param position where it starts in its subfile
 * @param length the bytes that it takes there
 * @param minMax its minimum and its maximum, one element each; empty if they are not known
 * @param checksum the CRC-32C of the bytes in the subfile, or {@link #NO_CHECKSUM}
 */
public record StoredBlock(
        Box box, int writer, int subfile, long position, long length, Packing packing, byte[] minMax, long checksum) {
    public static final byte[] NO_MIN_MAX = {};
    public static final long NO_CHECKSUM = -1;

    /** How the elements are stored. */
    public enum Packing {
        RAW,
        /** In an {@link OperatorFrame}. */
        FRAME,
        /** In a Blosc frame without its first 15 bytes, as ADIOS2 wrote before 2.8. */
        HEADLESS_BLOSC
    }

    public StoredBlock {
        if (position < 0 || length < 0 || position + length < 0) {
            throw new DamagedDataException("a block of " + Long.toUnsignedString(length)
                    + " bytes cannot start at byte " + Long.toUnsignedString(position));
        }
    }

    public StoredBlock(Box box, int writer, int subfile, long position, long length, Packing packing, byte[] minMax) {
        this(box, writer, subfile, position, length, packing, minMax, NO_CHECKSUM);
    }

    /** Returns the checksum of a buffer's remaining bytes. Its position stays. */
    public static long checksumOf(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return crc.getValue();
    }

    public boolean hasChecksum() {
        return checksum != NO_CHECKSUM;
    }

    /** Whether any part of it can be read alone. */
    public boolean isPlain() {
        return packing == Packing.RAW && !hasChecksum();
    }

    /** Fills a heap buffer, from its start to its limit, with the elements of a block that is not plain. */
    public void decode(ReadableFile file, int writerVersion, ByteBuffer raw) {
        if (packing == Packing.RAW) {
            file.read(raw, position);
            verify(raw.duplicate().flip());
        } else {
            Bytes frame = Bytes.read(file, position, length);
            verify(frame.buffer());
            OperatorFrame.decode(frame, packing, writerVersion, raw);
        }
    }

    private void verify(ByteBuffer stored) {
        long computed = hasChecksum() ? checksumOf(stored) : NO_CHECKSUM;
        if (computed != checksum) {
            throw TrailingChecksum.mismatch("CRC-32C", (int) checksum, (int) computed)
                    .at("block " + box);
        }
    }

    StoredBlock at(Box place) {
        return new StoredBlock(place, writer, subfile, position, length, packing, minMax, checksum);
    }

    public long end() {
        return position + length;
    }

    public static List<Box> boxesOf(List<StoredBlock> blocks) {
        List<Box> boxes = new ArrayList<>(blocks.size());
        for (StoredBlock block : blocks) {
            boxes.add(block.box());
        }
        return boxes;
    }
}
