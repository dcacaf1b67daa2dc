package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.StreamContract;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomStreamsTest {
    abstract static class Sst extends StreamContract {
        @Override
        protected String name() {
            return "run.sst";
        }

        @Override
        protected Set<Gap> gaps() {
            return Set.of(Gap.EMPTY_NUMBER_LISTS, Gap.EMPTY_STRING_LISTS, Gap.CHANGE_OF_TYPE);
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
            return List.of(Compression.parse("zstd"), Compression.parse("bzip2"));
        }
    }

    @Nested
    class InVariableEncoding extends Sst {}

    @Nested
    class InGroupEncoding extends Sst {
        @Override
        protected Options options() {
            return Options.parse("encoding = 'group'\ndataset.checksums = true\nadios2.sst.statistics = true");
        }
    }
}
