package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.validate.Check;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ten times the input may take twelve times the work, which is counted as the bytes that a job allocates. */
class JobGrowthTest {
    @TempDir
    Path directory;

    static long allocatedBy(Runnable job) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        job.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    static void assertLinear(int few, IntToLongFunction work) {
        // The first run loads the classes.
        work.applyAsLong(1);
        long little = work.applyAsLong(few);
        assertThat(work.applyAsLong(10 * few)).isLessThan(12 * little);
    }

    @Test
    void selectingAmongManyMeshes() {
        assertLinear(300, count -> {
            Path input = directory.resolve(count + ".h5");
            try (Series series = Series.create(input);
                    Iteration iteration = series.createIteration(0)) {
                for (int i = 0; i < count; i++) {
                    iteration.createMesh("m" + i, Grid.cartesian("x")).createScalar(DataType.FLOAT64, 1);
                }
                iteration.commit();
            }
            return allocatedBy(() -> Conversion.of(input, directory.resolve(count + ".bp5"))
                    .withInclude("meshes/m0")
                    .run());
        });
    }

    @Test
    void checkingManyFiles() {
        assertLinear(400, count -> {
            Path pattern = directory.resolve(count + "/s_%T.h5");
            try (Series series = Series.create(pattern)) {
                for (int i = 0; i < count; i++) {
                    series.createIteration(i).commit();
                }
            }
            try (Series series = Series.open(pattern)) {
                return allocatedBy(() -> Check.of(series).run());
            }
        });
    }
}
