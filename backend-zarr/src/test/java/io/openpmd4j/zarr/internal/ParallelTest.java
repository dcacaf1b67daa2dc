package io.openpmd4j.zarr.internal;

import dev.zarr.zarrjava.ZarrException;
import io.openpmd4j.testdata.ParallelContract;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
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

        @AfterEach
        void zarrJavaReadsTheSame() throws IOException, ZarrException {
            ZarrJavaOracle.compareAll(directory);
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
