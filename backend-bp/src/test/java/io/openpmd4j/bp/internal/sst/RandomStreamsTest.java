package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.StreamContract;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomStreamsTest {
    abstract static class Sst extends StreamContract {
        @Override
        protected String name() {
            return "run.sst";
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
