package io.openpmd4j.analysis.internal.mesh;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * A temporary file that takes values as bundles of whole lines along one axis, and gives them back in row-major order.
 * Without it, an envelope's lines would be transformed again for each run that crosses them.
 */
final class LineFile implements AutoCloseable {
    private final int along;
    private final long length;

    /** The box with one sample for each line, which numbers the lines in row-major order. */
    private final Box section;

    /** The first line of each bundle, and then the number of lines. */
    private final NavigableSet<Long> starts = new TreeSet<>();

    private final String place;
    private final FileChannel file;
    private ByteBuffer buffer = ByteBuffer.allocate(0);

    LineFile(Box whole, int along, String place) {
        this.along = along;
        this.place = place;
        length = whole.extent(along);
        section = whole.withRange(along, 0, 1);
        starts.add(0L);
        try {
            file = FileChannel.open(Files.createTempFile("openpmd4j", ".lines"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Splits a box into bundles of whole lines, each with up to {@code most} samples unless one line has more. */
    static Iterable<Box> bundles(Box box, int along, long most) {
        return Iterables.transform(
                box.withRange(along, 0, 1).split(Math.max(1, most / Math.max(1, box.extent(along)))),
                lines -> lines.withRange(along, box.offset(along), box.extent(along)));
    }

    /** Takes the next of the {@link #bundles}. */
    void append(Box bundle, double[] values) {
        ByteBuffer bytes = bufferOf(bundle.count());
        bytes.asDoubleBuffer().put(values, 0, (int) bundle.count());
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        starts.add(starts.last() + bundle.count() / length);
    }

    /** Fills an array with a row-major run that is too short for whole lines. It lies in one stretch of each bundle. */
    void read(Box run, double[] into) {
        int rows = (int) run.extent(along);
        int width = (int) run.count() / rows;
        long first = 0;
        for (int axis = 0; axis < run.rank(); axis++) {
            first = axis == along ? first : first * section.extent(axis) + run.offset(axis);
        }
        for (long line = first; line < first + width; ) {
            long start = requireNonNull(starts.floor(line));
            long end = requireNonNull(starts.higher(line));
            int pitch = (int) (end - start);
            int count = (int) (Math.min(end, first + width) - line);
            DoubleBuffer stretch =
                    read(start * length + run.offset(along) * pitch + line - start, (rows - 1L) * pitch + count);
            for (int row = 0; row < rows; row++) {
                stretch.get(row * pitch, into, row * width + (int) (line - first), count);
            }
            line += count;
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private DoubleBuffer read(long from, long count) {
        ByteBuffer bytes = bufferOf(count);
        try {
            while (bytes.hasRemaining()) {
                if (file.read(bytes, from * Double.BYTES + bytes.position()) < 0) {
                    throw new EOFException("it was cut short");
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        return bytes.flip().asDoubleBuffer();
    }

    private ByteBuffer bufferOf(long values) {
        int size = Math.toIntExact(values * Double.BYTES);
        if (size > buffer.capacity()) {
            buffer = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        }
        return buffer.clear().limit(size);
    }

    private StorageException failure(IOException cause) {
        return new StorageException(
                        "the envelope needs a temporary file of " + section.count() * length * Double.BYTES
                                + " bytes in " + System.getProperty("java.io.tmpdir") + " (java.io.tmpdir): " + cause,
                        cause)
                .at(place);
    }
}
