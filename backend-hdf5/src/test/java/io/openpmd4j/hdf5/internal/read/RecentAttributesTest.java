package io.openpmd4j.hdf5.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecentAttributesTest {
    /** All have the same bytes as their value, and there are more than a name has slots. */
    private static final List<Attribute> LOOKALIKES = List.of(
            Attribute.of(0L),
            Attribute.of(0.0),
            Attribute.of(DataType.UINT64, 0L),
            Attribute.of(new long[1]),
            Attribute.of(new long[1]).withShape(1, 1),
            Attribute.of(DataType.INT32, new long[2]));

    @TempDir
    Path directory;

    @Test
    void onlyTheSameMessageSharesAValue() {
        Path path = directory.resolve("s.h5");
        int count = 4 * LOOKALIKES.size();
        try (Series series = Series.create(path)) {
            for (int index = 0; index < count; index++) {
                Iteration iteration = series.createIteration(index);
                iteration.setAttribute("a", valueOf(index));
                iteration.commit();
            }
        }
        try (Series series = Series.open(path)) {
            for (int index = 0; index < count; index++) {
                assertThat(series.iteration(index).attribute("a")).isEqualTo(valueOf(index));
            }
        }
    }

    private static Attribute valueOf(int index) {
        return LOOKALIKES.get(index / 2 % LOOKALIKES.size());
    }
}
