package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import java.util.function.Consumer;

/** No index at all: every chunk is allocated, unfiltered, and follows the one numbered before it. */
final class ImplicitIndex implements ChunkIndex {
    private final long address;
    private final long chunkBytes;
    private final ChunkGeometry.Numbering numbering;

    ImplicitIndex(Hdf5File file, long address, ChunkGeometry geometry) {
        this.address = address;
        chunkBytes = geometry.chunkBytes();
        numbering = geometry.numbering(0);
        boolean overflows = numbering.end() > Long.MAX_VALUE / chunkBytes;
        file.positionOf(address, overflows ? Long.MAX_VALUE : numbering.end() * chunkBytes, "dataset");
    }

    @Override
    public Chunk find(long[] cell) {
        return new Chunk(address + numbering.numberOf(cell) * chunkBytes, chunkBytes, 0);
    }

    @Override
    public void forEachCell(Consumer<long[]> visitor) {
        for (long number = 0; number < numbering.end(); number++) {
            visitor.accept(numbering.cellOf(number));
        }
    }
}
