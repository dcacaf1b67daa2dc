package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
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
        if (element.narrow() != null) {
            throw new UnsupportedFeatureException(
                    "numbers with unused bits are read only through a filter; add one with h5repack -f NBIT");
        }
        return new RawArray(position, box, element.order());
    }

    void read(List<RawArray> arrays, Slab target) {
        location.context().rawReader().read(file().storage(), arrays, target);
    }
}
