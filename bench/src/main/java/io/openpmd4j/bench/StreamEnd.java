package io.openpmd4j.bench;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * One end of a stream whose iterations have one array. The reader prints its checksum after each load, and the writer gets those
 * lines on its input. Sending {@code singly}, it waits for each, and reports the median time from creating an iteration to its
 * line. Otherwise it reports the time for all iterations but the first.
 */
final class StreamEnd {
    private static final int CHECKSUM_STRIDE = 4099;

    private StreamEnd() {}

    static void run(List<String> arguments) {
        if (arguments.size() != 6) {
            throw new MisuseException(
                    "usage: stream-end send|receive STREAM STEPS ELEMENTS overlapping|singly OPTIONS");
        }
        Path stream = Path.of(arguments.get(1));
        double[] values = new double[Integer.parseInt(arguments.get(3))];
        Options options = Options.parse(arguments.get(5));
        if (arguments.get(0).equals("receive")) {
            receive(stream, options, values);
            return;
        }
        try (Series series = Series.create(stream, options)) {
            send(
                    series,
                    Integer.parseInt(arguments.get(2)),
                    values,
                    arguments.get(4).equals("singly"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void send(Series series, int steps, double[] values, boolean singly) throws IOException {
        Arrays.setAll(values, at -> at);
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        long[] nanos = new long[singly ? steps : 1];
        String checksum = "";
        long start = 0;
        for (int step = 0; step < steps; step++) {
            start = singly || step == 1 ? System.nanoTime() : start;
            values[0] = step;
            Iteration iteration = series.createIteration(step);
            iteration
                    .createMesh("rho", Grid.cartesian("x"))
                    .createScalar(DataType.FLOAT64, values.length)
                    .store(values);
            iteration.commit();
            checksum = singly || step == 0 ? reader.readLine() : checksum;
            nanos[singly ? step : 0] = System.nanoTime() - start;
        }
        for (int step = 1; !singly && step < steps; step++) {
            checksum = reader.readLine();
            nanos[0] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        System.out.printf(Locale.ROOT, "stream\t%.9f\t%s%n", nanos[nanos.length / 2] / 1e9, checksum);
    }

    private static void receive(Path stream, Options options, double[] values) {
        long checksum = 0;
        try (Follower follower = Follower.open(stream, options)) {
            for (Iteration iteration : follower) {
                iteration.mesh("rho").scalar().loadInto(Box.whole(values.length), values);
                for (int at = 0; at < values.length; at += CHECKSUM_STRIDE) {
                    checksum += (long) values[at];
                }
                System.out.println(checksum);
            }
        }
    }
}
