package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.internal.array.Slab;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Parses a data layout message (section IV.A.2.i). jhdf does not know version 5, which differs from 4 only in the width
 * of a filtered chunk's size.
 *
 * <pre>
 * 1, 2: version:u8  axes:u8  class:u8  reserved:5  [address]  extent:u32[axes]  [compact: size:u32  data]
 * 3 on: version:u8  class:u8, then
 *   compact:       size:u16  data
 *   contiguous:    address  size:length
 *   chunked, 3:    axes:u8  index:address  extent:u32[axes]
 *   chunked, 4, 5: flags:u8  axes:u8  extentWidth:u8  extent[axes]  indexType:u8  indexSettings  index:address
 *   virtual, 4, 5: collection:address  index:u32
 * </pre>
 *
 * A chunk has one axis more than its dataset; the last is the size of an element.
 */
final class LayoutParser {
    private static final int COMPACT = 0;
    private static final int CONTIGUOUS = 1;
    private static final int CHUNKED = 2;
    private static final int VIRTUAL = 3;

    private static final int BTREE_V1 = 0;
    private static final int SINGLE_CHUNK = 1;
    private static final int IMPLICIT = 2;
    private static final int FIXED_ARRAY = 3;
    private static final int EXTENSIBLE_ARRAY = 4;
    private static final int BTREE_V2 = 5;

    private static final int EDGES_UNFILTERED = 1;
    private static final int SINGLE_CHUNK_FILTERED = 2;

    private final DatasetInfo contents;
    private final Hdf5File file;
    private final Cursor in;

    /** As the file has them. They differ from those of the contents where strings are read as bytes. */
    private final Dataspace space;

    private final long elementBytes;

    private LayoutParser(DatasetInfo contents, Dataspace space, long elementBytes, Cursor in) {
        this.space = space;
        this.elementBytes = elementBytes;
        this.contents = contents;
        this.in = in;
        file = contents.file();
    }

    /** Whether a dataset is virtual. Its layout is then a {@link VirtualLayout}, and not parsed here. */
    static boolean isVirtual(ObjectHeader header) {
        Message layout = header.find(Message.LAYOUT);
        byte[] bytes = layout == null || layout.isShared() ? new byte[0] : layout.bytes();
        return bytes.length > 1 && (bytes[0] == 4 || bytes[0] == 5) && bytes[1] == VIRTUAL;
    }

    static Layout parse(DatasetInfo contents, Dataspace space, long elementBytes, Cursor in) {
        if (contents.header().find(Message.EXTERNAL_FILES) != null) {
            throw new UnsupportedFeatureException(
                    "HDF5 datasets with external storage are not supported; bring the data in with h5repack -l CONTI");
        }
        int version = in.version(1, 5);
        var parser = new LayoutParser(contents, space, elementBytes, in);
        return version < 3 ? parser.parseOld() : parser.parseNew(version);
    }

    private Layout parseOld() {
        int axes = in.u8();
        int layoutClass = in.u8();
        in.skip(5);
        if (layoutClass == COMPACT) {
            in.skip(4L * axes);
            return compact(in.u32());
        }
        long address = in.address();
        return switch (layoutClass) {
            case CONTIGUOUS -> contiguous(address, bytes());
            case CHUNKED -> chunked(geometry(axes, 4), BTREE_V1, address, 0, in);
            default -> throw in.damaged("its class is " + layoutClass);
        };
    }

    private Layout parseNew(int version) {
        int layoutClass = in.u8();
        return switch (layoutClass) {
            case COMPACT -> compact(in.u16());
            case CONTIGUOUS -> contiguous(in.address(), in.length());
            case CHUNKED -> version == 3 ? chunkedInBTree() : chunkedInAnyIndex();
            default -> throw in.damaged("its class is " + layoutClass);
        };
    }

    private long bytes() {
        return contents.shape().count() * contents.element().size();
    }

    private void requireSize(long size) {
        if (size != bytes()) {
            throw in.damaged("it holds " + size + " bytes, but the dataset has " + bytes());
        }
    }

    private Layout compact(long size) {
        requireSize(size);
        ByteBuffer elements = ByteBuffer.wrap(in.bytes(size));
        contents.element().toLittleEndian(elements);
        return new Layout.Compact(Slab.ofBytes(contents.element().type(), contents.shape(), elements));
    }

    private Layout contiguous(long address, long size) {
        if (address == Hdf5File.UNDEFINED) {
            return new Layout.Unallocated(
                    contents.shape(), contents.fill(), DatasetLayout.of(DatasetLayout.Kind.CONTIGUOUS));
        }
        requireSize(size);
        return new Layout.Contiguous(contents.rawArray(address, contents.shape()), contents);
    }

    private Layout chunkedInBTree() {
        int axes = in.u8();
        long address = in.address();
        return chunked(geometry(axes, 4), BTREE_V1, address, 0, in);
    }

    private Layout chunkedInAnyIndex() {
        int flags = in.u8();
        int axes = in.u8();
        int width = in.u8();
        if (width < 1 || width > 8) {
            throw in.damaged("its extents have " + width + " bytes");
        }
        ChunkGeometry geometry = geometry(axes, width);
        int indexType = in.u8();
        // The arrays and the tree repeat their settings in their own headers.
        int settingsBytes = switch (indexType) {
            case SINGLE_CHUNK -> (flags & SINGLE_CHUNK_FILTERED) != 0 ? file.lengthWidth() + 4 : 0;
            case IMPLICIT -> 0;
            case FIXED_ARRAY -> 1;
            case EXTENSIBLE_ARRAY -> 5;
            case BTREE_V2 -> 6;
            default ->
                throw new UnsupportedFeatureException(
                        "the HDF5 chunk index of type " + indexType + " is not supported");
        };
        Cursor settings = in.part(settingsBytes, "data layout");
        return chunked(geometry, indexType, in.address(), flags, settings);
    }

    private ChunkGeometry geometry(int axes, int width) {
        int rank = space.shape().rank();
        if (axes != rank + 1 || rank == 0) {
            throw in.damaged("its chunks have " + (axes - 1) + " axes, and the dataset has " + rank);
        }
        long[] extent = new long[rank];
        for (int axis = 0; axis < rank; axis++) {
            extent[axis] = in.unsigned(width);
        }
        long statedBytes = in.unsigned(width);
        if (Dataspace.box(extent).count() == 0 || statedBytes != elementBytes) {
            throw in.damaged("its chunks are " + Arrays.toString(extent) + " elements of " + statedBytes + " bytes");
        }
        return new ChunkGeometry(space, extent, elementBytes);
    }

    private Layout chunked(ChunkGeometry geometry, int indexType, long address, int flags, Cursor settings) {
        FilterChain pipeline = FilterChain.of(file, contents.header());
        // The index knows chunks by their cells, which are the same in both.
        ChunkGeometry ofContents =
                elementBytes == contents.element().size() ? geometry : geometry.inBytes(elementBytes);
        if (address == Hdf5File.UNDEFINED) {
            return new Layout.Unallocated(contents.shape(), contents.fill(), pipeline.layoutOf(ofContents.grid()));
        }
        ChunkIndex index = switch (indexType) {
            case BTREE_V1 -> new BTreeV1Index(file, address, geometry);
            case BTREE_V2 -> new BTreeV2Index(file, address, geometry, !pipeline.isEmpty());
            case FIXED_ARRAY -> new FixedArrayIndex(file, address, geometry);
            case EXTENSIBLE_ARRAY -> new ExtensibleArrayIndex(file, address, geometry);
            case IMPLICIT -> new ImplicitIndex(file, address, geometry);
            default -> singleChunk(geometry, address, settings);
        };
        return new ChunkedLayout(contents, ofContents, index, pipeline, (flags & EDGES_UNFILTERED) != 0);
    }

    private ChunkIndex singleChunk(ChunkGeometry geometry, long address, Cursor settings) {
        if (geometry.cells().count() != 1) {
            throw in.damaged("its single chunk is smaller than the dataset");
        }
        return new ChunkIndex.Single(
                settings.remaining() > 0
                        ? new Chunk(address, settings.length(), (int) settings.u32())
                        : new Chunk(address, geometry.chunkBytes(), 0),
                contents.shape().rank());
    }
}
