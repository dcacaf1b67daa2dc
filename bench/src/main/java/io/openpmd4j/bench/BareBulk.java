package io.openpmd4j.bench;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Path;

/** The limit for Java on whole arrays: they follow each other in one file, and two threads take half of each. */
class BareBulk extends BulkRival {
    @Override
    public void write(Path path) throws Exception {
        ByteBuffer[] windows = {BareFile.window(BareFile.WINDOW_BYTES), BareFile.window(BareFile.WINDOW_BYTES)};
        int step = BareFile.WINDOW_BYTES / Double.BYTES;
        try (BareFile file = BareFile.create(path)) {
            long position = 0;
            for (long index = 0; index < size.iterations(); index++) {
                for (Dataset dataset : datasets) {
                    long start = position;
                    file.inHalves(dataset.length(), (thread, from, to) -> {
                        for (int at = from; at < to; at += step) {
                            int length = Math.min(step, to - at);
                            ByteBuffer window = windows[thread].clear().limit(length * Double.BYTES);
                            window.asDoubleBuffer().put(values, at, length);
                            file.write(start + bytes(at), window);
                        }
                    });
                    position += bytes(dataset.length());
                }
            }
        }
    }

    @Override
    public double read(Path path) throws Exception {
        double checksum = 0;
        try (BareFile file = BareFile.open(path)) {
            long position = 0;
            for (long index = 0; index < size.iterations(); index++) {
                for (Dataset dataset : datasets) {
                    checksum += load(file, position, dataset);
                    position += bytes(dataset.length());
                }
            }
        }
        return checksum;
    }

    double load(BareFile file, long start, Dataset dataset) throws Exception {
        file.inHalves(
                dataset.length(),
                (thread, from, to) -> file.read(
                        start + bytes(from),
                        bytes(to - from),
                        mapping -> mapping.asDoubleBuffer().get(values, from, to - from)));
        return Checksum.of(values, dataset.length(), 1);
    }

    private static long bytes(int count) {
        return (long) count * Double.BYTES;
    }

    /** Reads the three middle planes of one component. */
    static final class Planes extends BareBulk {
        @Override
        double load(BareFile file, long start, Dataset dataset) throws Exception {
            if (!dataset.path().equals("meshes/E/x")) {
                return 0;
            }
            int edge = size.edge();
            double checksum = 0;
            for (int run = edge * edge; run > 0; run /= edge) {
                int length = run;
                file.read(start, bytes(dataset.length()), mapping -> {
                    DoubleBuffer cells = mapping.asDoubleBuffer();
                    for (int at = 0; at < edge * edge; at += length) {
                        cells.get(at * edge + edge / 2 * length, values, at, length);
                    }
                });
                checksum += Checksum.of(values, (long) edge * edge, 1);
            }
            return checksum;
        }
    }
}
