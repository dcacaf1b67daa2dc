package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.hdf5.internal.filter.Filters;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.SharedMessages;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.internal.format.NearestCompression;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The filters of a dataset, in the order in which they were applied (section IV.A.2.l).
 *
 * <pre>
 * version:u8  filters:u8  [1: reserved:6]  filter*
 * filter = id:u16  [nameSize:u16]  flags:u16  values:u16  [name]  value:u32*  [1: padding to 8 bytes]
 * </pre>
 *
 * Version 2 leaves the name out for ids below 256.
 */
final class FilterChain {
    private static final int MAX_FILTERS = 32;

    private final List<Filter> filters;

    private record Filter(int id, int[] clientValues) {}

    private FilterChain(List<Filter> filters) {
        this.filters = filters;
    }

    static FilterChain of(Hdf5File file, ObjectHeader header) {
        Message message = header.find(Message.FILTERS);
        if (message == null) {
            return new FilterChain(List.of());
        }
        Cursor in = SharedMessages.body(file, message, "filter pipeline");
        int version = in.version(1, 2);
        int count = in.u8();
        if (count > MAX_FILTERS) {
            throw in.damaged("it has " + count + " filters; the limit is " + MAX_FILTERS);
        }
        in.skip(version == 1 ? 6 : 0);
        List<Filter> filters = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int id = in.u16();
            int nameSize = version == 1 || id >= 256 ? in.u16() : 0;
            in.skip(2);
            int[] values = new int[in.u16()];
            in.skip(nameSize);
            in.buffer(4L * values.length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asIntBuffer()
                    .get(values);
            in.skip(version == 1 ? 4L * (values.length % 2) : 0);
            filters.add(new Filter(id, values));
        }
        return new FilterChain(filters);
    }

    boolean isEmpty() {
        return filters.isEmpty();
    }

    DatasetLayout layoutOf(ChunkGrid grid) {
        List<String> names = new ArrayList<>();
        for (Filter filter : filters) {
            names.add(Filters.nameOf(filter.id()));
        }
        return new DatasetLayout(DatasetLayout.Kind.CHUNKED, grid.chunkShape(), new long[0], names);
    }

    /** Returns the compression that is nearest to these filters. */
    Compression compression() {
        boolean shuffle = false;
        for (Filter filter : filters) {
            int[] values = Arrays.copyOf(filter.clientValues(), 7);
            switch (filter.id()) {
                case Filters.SHUFFLE -> shuffle = true;
                case Filters.FLETCHER32 -> {}
                case Filters.DEFLATE, Filters.ZSTD, Filters.BZIP2, Filters.LZ4 -> {
                    return NearestCompression.ofStored(
                            Filters.nameOf(filter.id()), filter.id() == Filters.LZ4 ? 1 : values[0], shuffle);
                }
                case Filters.BLOSC, Filters.BLOSC2 -> {
                    // Its values end with the level, the shuffle and the compressor.
                    List<String> names = NearestCompression.BLOSC_COMPRESSORS;
                    return NearestCompression.ofStored(
                            names.get(Math.floorMod(values[6], names.size())), values[4], shuffle || values[5] != 0);
                }
                default -> {
                    return Compression.deflate(1);
                }
            }
        }
        return Compression.NONE;
    }

    /** Returns whether these are the filters that the writer gives a declaration, whatever their levels. */
    boolean isAsWritten(DatasetSpec spec) {
        List<Integer> written = new ArrayList<>();
        if (spec.compression().shuffle() && spec.type().size() > 1) {
            written.add(Filters.SHUFFLE);
        }
        switch (spec.compression().algorithm()) {
            case DEFLATE -> written.add(Filters.DEFLATE);
            case ZSTD -> written.add(Filters.ZSTD);
            case LZ4 -> written.add(Filters.LZ4);
            default -> {}
        }
        if (spec.checksums()) {
            written.add(Filters.FLETCHER32);
        }
        return filters.stream().map(Filter::id).toList().equals(written)
                && filters.stream()
                        .allMatch(filter -> filter.id() != Filters.SHUFFLE
                                || Arrays.equals(
                                        filter.clientValues(),
                                        new int[] {spec.type().size()}));
    }

    /** Returns whether any filter was applied to a chunk. */
    boolean appliesTo(Chunk chunk) {
        return (~chunk.skippedFilters() & ((1L << filters.size()) - 1)) != 0;
    }

    /** Returns whether a filter that verifies a checksum is left, once those of a chunk's mask are skipped. */
    boolean hasChecksum(long skippedFilters) {
        for (int i = 0; i < filters.size(); i++) {
            int id = filters.get(i).id();
            if ((skippedFilters >> i & 1) == 0
                    && (id == Filters.FLETCHER32 || id == Filters.DEFLATE || id == Filters.BZIP2)) {
                return true;
            }
        }
        return false;
    }

    /** Returns a bound on the size of a chunk once it is decoded. */
    double maxDecodedSize(Chunk chunk) {
        double size = (double) chunk.size();
        for (Filter filter : filters) {
            size *= Filters.maxExpansion(filter.id());
        }
        return size;
    }

    /** Returns the filters that were applied to a chunk; a writer may skip some for each chunk. Throws if one is not available. */
    Codec codecOf(Chunk chunk) {
        List<Codec> codecs = new ArrayList<>(filters.size());
        for (int i = 0; i < filters.size(); i++) {
            if ((chunk.skippedFilters() >> i & 1) == 0) {
                codecs.add(Filters.codec(filters.get(i).id(), filters.get(i).clientValues()));
            }
        }
        return new CodecChain(codecs);
    }
}
