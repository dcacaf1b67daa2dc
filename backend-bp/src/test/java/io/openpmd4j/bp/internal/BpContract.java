package io.openpmd4j.bp.internal;

import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.testdata.BackendContract;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What BP declares in all its encodings. */
abstract class BpContract extends BackendContract {
    @Override
    protected Set<Gap> gaps() {
        return Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS);
    }

    @Override
    protected Set<DataType> refusedDatasetTypes() {
        return Set.of(DataType.FLOAT16, DataType.COMPLEX_LONG_DOUBLE);
    }

    @Override
    protected Set<DataType> refusedAttributeTypes() {
        return refusedDatasetTypes();
    }

    @Override
    protected List<Compression> compressions() {
        return Stream.of("zstd", "lz4:1:noshuffle", "deflate:3", "bzip2").map(Compression::parse).toList();
    }
}
