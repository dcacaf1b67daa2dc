package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.filter.Filters;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The filters of a dataset that is compressed or has checksums, and their message in version 2 (IV.A.2.l).
 *
 * <pre>
 * version:u8  count:u8  filter[count]
 * filter:  id:u16  nameSize:u16 if id is over 255  flags:u16  valueCount:u16  name  value:u32[valueCount]
 * </pre>
 */
final class FilterPipeline {
    /** Lets libhdf5 store a chunk unfiltered if it lacks the plugin; it still needs the plugin to read ours. */
    private static final int OPTIONAL = 1;

    private static final int FIRST_PLUGIN_ID = 256;

    private record Filter(int id, String name, int value) {}

    private final List<Filter> filters = new ArrayList<>();
    private final Codec codec;

    private FilterPipeline(DatasetSpec spec) {
        Compression compression = spec.compression();
        int elementBytes = spec.type().size();
        if (compression.shuffle() && elementBytes > 1) {
            filters.add(new Filter(Filters.SHUFFLE, "shuffle", elementBytes));
        }
        if (spec.compressed()) {
            filters.add(
                    switch (compression.algorithm()) {
                        case DEFLATE -> new Filter(Filters.DEFLATE, "deflate", compression.level());
                        case ZSTD -> new Filter(Filters.ZSTD, "zstd", compression.level());
                        case LZ4 -> new Filter(Filters.LZ4, "lz4", 0);
                        case NONE, BZIP2 -> throw new IllegalArgumentException("no filter for " + compression);
                    });
        }
        if (spec.checksums()) {
            // Last, so that it is verified before any decoder sees the bytes.
            filters.add(new Filter(Filters.FLETCHER32, "fletcher32", 0));
        }
        List<Codec> codecs = new ArrayList<>();
        for (Filter filter : filters) {
            codecs.add(Filters.codec(filter.id(), filter.value()));
        }
        codec = new CodecChain(codecs);
    }

    /** Returns the filters of a dataset, or null if it has none. A single value cannot have any. */
    static @Nullable FilterPipeline of(DatasetSpec spec) {
        return spec.encoded() && spec.shape().rank() > 0 ? new FilterPipeline(spec) : null;
    }

    Codec codec() {
        return codec;
    }

    void describe(Header header) {
        ByteSink sink = header.message(Message.FILTERS).u8(2).u8(filters.size());
        for (Filter filter : filters) {
            sink.u16(filter.id());
            if (filter.id() == Filters.FLETCHER32) {
                // It is mandatory, and has no value.
                sink.u16(0).u16(0);
                continue;
            }
            if (filter.id() < FIRST_PLUGIN_ID) {
                sink.u16(OPTIONAL).u16(1);
            } else {
                sink.u16(filter.name().length() + 1).u16(OPTIONAL).u16(1);
                sink.text(filter.name()).u8(0);
            }
            sink.u32(filter.value());
        }
        header.endMessage();
    }
}
