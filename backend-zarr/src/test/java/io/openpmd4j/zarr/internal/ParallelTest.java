package io.openpmd4j.zarr.internal;

import io.openpmd4j.testdata.ParallelContract;
import org.junit.jupiter.api.Nested;

class ParallelTest {
    @Nested
    class GroupEncoding extends ParallelContract {
        @Override
        protected String name() {
            return "run.zarr";
        }

        @Override
        protected boolean assembles() {
            return true;
        }
    }

    @Nested
    class FileEncoding extends GroupEncoding {
        @Override
        protected String name() {
            return "run_%03T.zarr";
        }
    }
}
