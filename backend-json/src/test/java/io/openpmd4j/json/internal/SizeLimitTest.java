package io.openpmd4j.json.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a small heap, whatever is too large gets the error that states the limit, and never an OutOfMemoryError. */
class SizeLimitTest {
    @Test
    void theLimitHoldsForWritingAndReading(@TempDir Path directory) {
        String out = Child.run(Child.java(List.of("-Xmx48m", "-XX:+UseSerialGC"), SizeLimitTest.class, directory))
                .succeeded();
        assertThat(out.lines()).containsExactly("json", "toml");
    }

    public static void main(String[] arguments) throws IOException {
        for (String backend : List.of("json", "toml")) {
            Path path = Path.of(arguments[0], "run." + backend);
            growsUpToTheLimit(path);
            largeFilesOfASeriesAreOpenTogether(Path.of(arguments[0], "run_%T." + backend));
            boolean json = backend.equals("json");
            int limit = (int) SizeBudget.LIMIT;
            assertRefused(path, " ".repeat(limit + 1));
            StringBuilder keys = new StringBuilder(json ? "{" : "");
            for (int i = 0; keys.length() < limit - 100; i++) {
                keys.append('"').append(i).append(json ? "\":{}," : "\"={}\n");
            }
            assertRefused(path, keys.toString());
            String zeros = "[" + "0,".repeat(limit / 4) + "0]";
            assertRefused(
                    path,
                    json
                            ? "{\"data\": {\"0\": {\"d\": {\"datatype\": \"LONG_DOUBLE\", \"data\": " + zeros + "}}}}"
                            : "[data.0.d]\ndatatype = 'LONG_DOUBLE'\ndata = " + zeros);
            System.out.println(backend);
        }
    }

    private static void growsUpToTheLimit(Path path) {
        List<Long> committed = new ArrayList<>();
        assertTooLarge(() -> {
            try (Series series = Series.create(path.toString())) {
                Iteration first = series.createIteration(0);
                assertTooLarge(() -> first.group().createDataset("d", DataType.FLOAT64, 1L << 32));
                first.discard();
                for (long index = 0; index < 100; index++) {
                    write(series, index, 20_000);
                    committed.add(index);
                }
            }
        });
        assertThat(committed).hasSizeGreaterThan(5);
        assertThat(Sample.wholeIterations(path)).isEqualTo(committed);
        assertThat(Staging.beside(path)).doesNotExist();
    }

    private static void largeFilesOfASeriesAreOpenTogether(Path pattern) {
        // A random double takes a little over 19 bytes.
        int count = (int) (SizeBudget.LIMIT / 20);
        try (Series series = Series.create(pattern.toString())) {
            for (long index = 0; index < 10; index++) {
                write(series, index, count);
            }
        }
        try (Series series = Series.open(pattern.toString())) {
            for (Iteration iteration : series.iterations()) {
                assertThat(iteration.group().dataset("d").load().count()).isEqualTo(count);
            }
        }
    }

    private static void write(Series series, long index, int count) {
        Iteration iteration = Sample.fill(series.createIteration(index));
        iteration
                .group()
                .createDataset("d", DataType.FLOAT64, count)
                .store(new Random(index).doubles(count).toArray());
        iteration.commit();
    }

    private static void assertRefused(Path path, String text) throws IOException {
        Files.writeString(path, text);
        assertTooLarge(() -> {
            try (Series series = Series.open(path.toString())) {
                series.iteration(0).group().dataset("d").load(Box.of(0, 1));
            }
        });
    }

    private static void assertTooLarge(Runnable action) {
        assertThatThrownBy(action::run)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("more than " + (SizeBudget.LIMIT >> 20) + " MiB, the limit for JSON and TOML");
    }
}
