package io.openpmd4j.zarr.internal;

import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.testdata.BackendContract;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What both encodings offer and refuse. */
abstract class ZarrContract extends BackendContract {
    @Override
    protected Set<DataType> refusedDatasetTypes() {
        return Set.of(DataType.LONG_DOUBLE, DataType.COMPLEX_LONG_DOUBLE);
    }

    @Override
    protected List<Compression> compressions() {
        return Stream.of("deflate", "deflate:6:noshuffle", "zstd", "zstd:3:noshuffle", "lz4")
                .map(Compression::parse)
                .toList();
    }
}
