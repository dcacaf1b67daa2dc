package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.parts.SharedEnd;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the bytes of a file, always from its end and never twice. So nothing that a reader can reach is overwritten,
 * and a range that was reserved but not written reads as zeros. Thread-safe.
 *
 * <p>Once other processes take ranges too, it holds their {@link SharedEnd} from its first use until {@link #release}.
 */
final class FileSpace implements AutoCloseable {
    /** The address of something that does not exist. */
    static final long UNDEFINED = -1;

    private WritableFile direct;
    private MergingFile merging;
    private long end;
    private @Nullable SharedEnd shared;
    private boolean holding;

    FileSpace(WritableFile file, long end) {
        direct = file;
        merging = new MergingFile(file);
        this.end = end;
    }

    /** The file, with small neighbouring writes joined. */
    MergingFile file() {
        return merging;
    }

    /** The file without what still waits to be joined. */
    WritableFile direct() {
        return direct;
    }

    /** Continues in the same file, opened anew. Nothing may be waiting. */
    void switchTo(WritableFile file) {
        direct = file;
        merging = new MergingFile(file);
    }

    synchronized long end() {
        if (shared != null && !holding) {
            end = shared.hold();
            holding = true;
        }
        return end;
    }

    /** Lets other processes take ranges from now on. */
    synchronized void share(SharedEnd with) {
        with.create(end);
        shared = with;
    }

    /** Lets them go on, after this process has written. */
    synchronized void release() {
        if (shared != null && holding) {
            shared.release(end);
            holding = false;
        }
    }

    /** Leaves the addresses below this one to others. */
    synchronized void skipTo(long address) {
        end = Math.max(end(), address);
    }

    /** Reserves a range; a large one is aligned. */
    synchronized long reserve(long bytes) {
        long address = RawArray.alignedStart(end(), bytes);
        if (address + bytes < 0) {
            throw new UnsupportedFeatureException("the datasets come to over 2^63 bytes, which no file can hold");
        }
        end = address + bytes;
        return address;
    }

    /** Stores bytes at the very end, and returns their address. */
    long append(ByteBuffer bytes) {
        long address;
        synchronized (this) {
            address = end();
            end += bytes.remaining();
            // Under the lock, small writes reach the file in its order and can be joined.
            if (bytes.remaining() <= MergingFile.MAX_MERGED_BYTES) {
                merging.write(bytes, address);
                return address;
            }
        }
        merging.write(bytes, address);
        return address;
    }

    /** Stores a small chunk at the very end, with zeros in its gaps, and returns its address. */
    synchronized long append(Layers chunk) {
        long address = end();
        end += chunk.byteCount();

        new RawArray(address, chunk.box())
                .write(
                        merging,
                        chunk.box(),
                        chunk,
                        chunk.isWhole() ? RawArray.Background.NONE : RawArray.Background.ZEROS);
        return address;
    }

    long append(ByteSink bytes) {
        return append(bytes.view());
    }

    /** Pads the file to a multiple of 8 bytes, so that no address stored next straddles two disk sectors. */
    void align() {
        int padding = (int) (-end() & 7);
        if (padding > 0) {
            append(ByteBuffer.allocate(padding));
        }
    }

    /** Copies a published range to a new one, which may then be changed, and returns its address. */
    long copy(long from, long bytes) {
        long to = reserve(bytes);
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            ByteBuffer buffer = scratch.buffer();
            for (long done = 0; done < bytes; done += buffer.capacity()) {
                direct.read(buffer.clear().limit((int) Math.min(buffer.capacity(), bytes - done)), from + done);
                merging.write(buffer.flip(), to + done);
            }
        }
        return to;
    }

    @Override
    public void close() {
        merging.close();
    }
}
