package io.openpmd4j.hdf5.internal;

import org.junit.jupiter.api.Nested;

class ParallelTest {
    @Nested
    class GroupEncoding extends Hdf5ParallelContract {
        @Override
        protected String name() {
            return "run.h5";
        }
    }

    @Nested
    class FileEncoding extends Hdf5ParallelContract {
        @Override
        protected String name() {
            return "run_%03T.h5";
        }
    }
}
