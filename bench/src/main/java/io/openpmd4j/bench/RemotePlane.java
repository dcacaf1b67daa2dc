package io.openpmd4j.bench;

import io.openpmd4j.Dataset;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.List;

/** Reads the middle plane of one iteration, perhaps after listing all. It prints the seconds, the number listed and a sum. */
final class RemotePlane {
    private RemotePlane() {}

    /** Takes a URL, an index, and {@code list} or {@code known}. */
    static void run(List<String> arguments) {
        long start = System.nanoTime();
        try (Series series = Series.open(arguments.get(0))) {
            int listed = arguments.get(2).equals("list") ? series.iterations().size() : 0;
            Dataset ex =
                    series.iteration(Long.parseLong(arguments.get(1))).mesh("E").component("x");
            Box whole = ex.box();
            double sum = Arrays.stream(
                            ex.load(whole.withRange(0, whole.extent(0) / 2, 1)).toDoubles())
                    .sum();
            System.out.println((double) (System.nanoTime() - start) / 1e9 + " " + listed + " " + sum);
        }
    }
}
