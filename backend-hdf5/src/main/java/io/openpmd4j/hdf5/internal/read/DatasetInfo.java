package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.util.List;

/** What a dataset holds, whichever layout stores it. */
record DatasetInfo(ObjectRef location, ObjectHeader header, Dataspace space, Datatype.Numeric element, FillValue fill) {
    Hdf5File file() {
        return location.file();
    }

    Box shape() {
        return space.shape();
    }

    /** Returns the unfiltered elements of a box that lie at an address. */
    RawArray rawArray(long address, Box box) {
        long position = file().positionOf(address, box.count() * element.size(), "dataset");
        return new RawArray(position, box, element.order());
    }

    void read(List<RawArray> arrays, Slab target) {
        NarrowNumber narrow = element.narrow();
        if (narrow == null) {
            location.context().rawReader().read(file().storage(), arrays, target);
        } else {
            arrays.forEach(array -> readNarrow(array, narrow, target));
        }
    }

    private void readNarrow(RawArray array, NarrowNumber narrow, Slab target) {
        for (Box piece : array.box().intersection(target.box()).split(PooledBuffer.TRANSFER_BYTES / narrow.size())) {
            try (PooledBuffer scratch = PooledBuffer.heap((int) piece.count() * narrow.size())) {
                Slab elements = Slab.ofBytes(element.type(), piece, scratch.buffer());
                location.context().rawReader().read(file().storage(), List.of(array), elements);
                narrow.widen(scratch.buffer());
                elements.copyTo(target);
            }
        }
    }
}
