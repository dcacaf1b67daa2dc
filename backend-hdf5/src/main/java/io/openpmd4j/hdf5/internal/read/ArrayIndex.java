package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An index that is an array of entries by chunk number, stored in stretches of which some may be missing. */
abstract class ArrayIndex implements ChunkIndex {
    private final ChunkGeometry geometry;
    private final ChunkGeometry.Numbering numbering;

    /**
     * The entries of consecutive chunks.
     *
     * @param entries starts with the entry of chunk {@code first}; null if none of them is stored
     * @param address tells the stored entries from those of every other stretch
     */
    record Stretch(long first, long count, @Nullable Cursor entries, long address) {
        static Stretch missing(long first, long count) {
            return new Stretch(first, count, null, Hdf5File.UNDEFINED);
        }
    }

    ArrayIndex(ChunkGeometry geometry, int unlimitedAxes) {
        this.geometry = geometry;
        numbering = geometry.numbering(unlimitedAxes);
    }

    /** Returns the stretch that a chunk number lies in. */
    abstract Stretch stretchOf(long number);

    abstract int entryBytes();

    /** Returns whether a bit is set; the first is the highest of its byte. */
    static boolean isSet(Cursor bitmap, long bit) {
        return (bitmap.seek(bit / 8).u8() & (0x80 >> (bit % 8))) != 0;
    }

    final long chunkCount() {
        return numbering.end();
    }

    @Override
    public final @Nullable Chunk find(long[] cell) {
        long number = numbering.numberOf(cell);
        return chunk(stretchOf(number), number);
    }

    @Override
    public final void forEachCell(Consumer<long[]> visitor) {
        Set<Long> seen = new HashSet<>();
        for (long number = 0; number < numbering.end(); ) {
            Stretch stretch = stretchOf(number);
            long end = Math.min(numbering.end(), stretch.first() + stretch.count());
            if (stretch.entries() != null && !seen.add(stretch.address())) {
                throw new DamagedDataException(
                        "damaged HDF5 chunk index: it uses address " + stretch.address() + " twice");
            }
            for (; number < end && stretch.entries() != null; number++) {
                if (chunk(stretch, number) != null) {
                    visitor.accept(numbering.cellOf(number));
                }
            }
            number = end;
        }
    }

    private @Nullable Chunk chunk(Stretch stretch, long number) {
        Cursor entries = stretch.entries();
        if (entries == null) {
            return null;
        }
        entries.seek((number - stretch.first()) * entryBytes());
        return Chunk.parse(entries.part(entryBytes(), "chunk index"), geometry);
    }
}
