package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.options.Compression;
import java.util.List;
import java.util.OptionalLong;

/** How the elements of a dataset that is not empty are stored. Thread-safe. */
interface Layout {
    /** See {@link io.openpmd4j.internal.format.StoredDataset#blocks}. */
    List<Block> blocks();

    void read(Slab target);

    default DatasetLayout describe() {
        return DatasetLayout.of(DatasetLayout.Kind.CONTIGUOUS);
    }

    default Compression compression() {
        return Compression.NONE;
    }

    /** Returns the bytes that the elements take in the file, if that is not the size of the blocks. */
    default OptionalLong storedBytes() {
        return OptionalLong.empty();
    }

    default boolean hasChecksums(Box region) {
        return false;
    }

    /** The elements lie in the object header; here they are little-endian already. */
    record Compact(Slab elements) implements Layout {
        @Override
        public List<Block> blocks() {
            return List.of(new Block(elements.box()));
        }

        @Override
        public void read(Slab target) {
            elements.copyTo(target);
        }
    }

    record Contiguous(RawArray array, DatasetInfo contents) implements Layout {
        @Override
        public List<Block> blocks() {
            return List.of(new Block(array.box()));
        }

        @Override
        public void read(Slab target) {
            contents.read(List.of(array), target);
        }
    }

    /** Nothing was ever written. */
    record Unallocated(Box shape, FillValue fill, DatasetLayout describe) implements Layout {
        @Override
        public OptionalLong storedBytes() {
            return OptionalLong.of(0);
        }

        @Override
        public List<Block> blocks() {
            return fill.isZero() ? List.of() : List.of(new Block(shape));
        }

        @Override
        public void read(Slab target) {
            fill.fill(target.box(), target);
        }
    }
}
