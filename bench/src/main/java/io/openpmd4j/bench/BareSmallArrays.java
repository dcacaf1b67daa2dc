package io.openpmd4j.bench;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.openpmd4j.bench.Patterns.ManySpecies;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The limit for Java on small arrays: one write for each iteration, and one read for each array. The name gives the files:
 * one for all, one for each iteration if it has {@code %T}, or for {@code .tree} a directory and two files for each
 * array, as Zarr demands.
 */
final class BareSmallArrays implements Rival {
    private static final byte[] DESCRIPTION = new byte[512];

    private final long iterations;
    private final double[] values;
    private final int[] lengths;
    private final int loads;
    private final int sample;
    private final ByteBuffer window;

    /** A reader loads the first {@code loads} arrays of each iteration. */
    private BareSmallArrays(long iterations, double[] values, int[] lengths, int loads, int sample) {
        this.iterations = iterations;
        this.values = values;
        this.lengths = lengths;
        this.loads = loads;
        this.sample = sample;
        window = BareFile.window(Arrays.stream(lengths).sum() * Double.BYTES);
    }

    static Rival species() {
        ManySpecies species = new ManySpecies();
        int[] lengths = new int[ManySpecies.ARRAYS];
        Arrays.fill(lengths, species.values.length);
        return new BareSmallArrays(species.iterations(), species.values, lengths, lengths.length, ManySpecies.SAMPLE);
    }

    static Rival many() {
        Size size = Size.many();
        double[] values = size.signal();
        int[] lengths = new int[9];
        Arrays.setAll(lengths, array -> array < Size.AXES.size() ? values.length : size.particles());
        return new BareSmallArrays(size.iterations(), values, lengths, 1, 1);
    }

    @Override
    public void write(Path path) throws IOException {
        if (isTree(path)) {
            for (long index = 0; index < iterations; index++) {
                for (int array = 0; array < lengths.length; array++) {
                    Path directory = Files.createDirectories(path.resolve(index + "/" + array));
                    Files.write(directory.resolve("description"), DESCRIPTION);
                    append(directory.resolve("values"), 1, array, array + 1);
                }
            }
        } else if (path.toString().contains("%T")) {
            for (long index = 0; index < iterations; index++) {
                append(fileOf(path, index), 1, 0, lengths.length);
            }
        } else {
            append(path, iterations, 0, lengths.length);
        }
    }

    @Override
    public double read(Path path) throws IOException {
        double checksum = 0;
        if (isTree(path)) {
            for (long index = 0; index < iterations; index++) {
                for (int array = 0; array < loads; array++) {
                    Path directory = path.resolve(index + "/" + array);
                    checksum += Files.readAllBytes(directory.resolve("description"))[0];
                    checksum += load(directory.resolve("values"), 1, array, array + 1);
                }
            }
        } else if (path.toString().contains("%T")) {
            for (long index = 0; index < iterations; index++) {
                checksum += load(fileOf(path, index), 1, 0, loads);
            }
        } else {
            checksum = load(path, iterations, 0, loads);
        }
        return checksum;
    }

    /** Writes the arrays from {@code first} to before {@code end}, for {@code count} iterations. */
    private void append(Path path, long count, int first, int end) throws IOException {
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
            for (long index = 0; index < count; index++) {
                DoubleBuffer cells = window.clear().asDoubleBuffer();
                for (int array = first; array < end; array++) {
                    cells.put(values, 0, lengths[array]);
                }
                window.limit(cells.position() * Double.BYTES);
                while (window.hasRemaining()) {
                    file.write(window);
                }
            }
        }
    }

    private double load(Path path, long count, int first, int end) throws IOException {
        double checksum = 0;
        try (FileChannel file = FileChannel.open(path)) {
            for (long index = 0; index < count; index++) {
                long position = index * window.capacity();
                for (int array = first; array < end; array++) {
                    position += file.read(window.clear().limit(lengths[array] * Double.BYTES), position);
                    window.flip().asDoubleBuffer().get(values, 0, lengths[array]);
                    checksum += Checksum.of(values, lengths[array], sample);
                }
            }
        }
        return checksum;
    }

    private static boolean isTree(Path path) {
        return path.toString().endsWith(".tree");
    }

    private static Path fileOf(Path pattern, long index) {
        return Path.of(pattern.toString().replace("%T", Long.toString(index)));
    }
}
