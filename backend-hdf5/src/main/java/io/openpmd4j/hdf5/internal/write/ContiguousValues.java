package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkAssembler;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.util.List;

/**
 * Values in one run of the file, which the first write reserves. Boxes then go straight to their place, in any order.
 *
 * <pre>layout (IV.A.2.i):  version:u8=3  class:u8=1  address:u64  size:u64</pre>
 */
final class ContiguousValues implements DatasetValues {
    private final FileSpace space;
    private final Box shape;
    private final long bytes;
    private long address = FileSpace.UNDEFINED;
    private boolean published;

    ContiguousValues(FileSpace space, DatasetSpec spec) {
        this.space = space;
        shape = spec.shape();
        bytes = shape.count() * spec.type().size();
    }

    @Override
    public void write(Slab data, List<ChunkAssembler.Write> compressed) {
        if (address == FileSpace.UNDEFINED) {
            address = space.reserve(bytes);
        } else if (published) {
            address = space.copy(address, bytes);
        }
        published = false;
        new RawArray(space.file(), address, shape).write(data);
    }

    @Override
    public void describe(Header header) {
        published = true;
        header.message(Message.LAYOUT).u8(3).u8(1).u64(address).u64(bytes);
        header.endMessage();
    }

    @Override
    public boolean isChunked() {
        return false;
    }
}
