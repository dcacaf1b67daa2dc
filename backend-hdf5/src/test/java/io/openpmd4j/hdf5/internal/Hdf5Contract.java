package io.openpmd4j.hdf5.internal;

import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.testdata.BackendContract;
import java.util.List;

/** What both encodings declare. */
abstract class Hdf5Contract extends BackendContract {
    @Override
    protected DataType readBackAs(DataType type) {
        return type == DataType.CHAR ? DataType.INT8 : type;
    }

    @Override
    protected List<Compression> compressions() {
        return List.of(Compression.deflate(1), Compression.zstd(3), Compression.parse("lz4:1:noshuffle"));
    }
}
