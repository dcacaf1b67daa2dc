package io.openpmd4j.internal.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * A file on the local file system.
 *
 * <p>Interrupting a thread closes any {@code FileChannel} that it uses, for all threads. The asynchronous channel has
 * no such rule, and with an executor that runs tasks on the spot it makes the same system calls on the calling thread.
 */
final class LocalFile implements WritableFile {
    static final boolean WINDOWS = File.separatorChar == '\\';

    /** The JDK copies a heap buffer through a direct one of the same size, which it then keeps for the thread. */
    private static final int MAX_HEAP_TRANSFER = 256 << 10;

    private static final ExecutorService CALLING_THREAD = MoreExecutors.newDirectExecutorService();

    private final Path path;
    private final AsynchronousFileChannel channel;

    private LocalFile(Path path, AsynchronousFileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    static LocalFile open(Path path, Set<StandardOpenOption> options) {
        try {
            // On Windows the executor would have to run a completion loop, so the default pool serves there.
            return new LocalFile(path, AsynchronousFileChannel.open(path, options, WINDOWS ? null : CALLING_THREAD));
        } catch (IOException e) {
            throw NioStorage.failure(options.contains(StandardOpenOption.CREATE_NEW) ? "create" : "open", path, e);
        }
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public long size() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw NioStorage.failure("read", path, e);
        }
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        int start = into.position();
        int limit = into.limit();
        try {
            while (into.position() < limit) {
                limitTransfer(into, limit);
                if (await("read", channel.read(into, position + into.position() - start)) < 0) {
                    break;
                }
            }
        } finally {
            into.limit(limit);
        }
        return into.position() - start;
    }

    @Override
    public void write(ByteBuffer from, long position) {
        int start = from.position();
        int limit = from.limit();
        try {
            while (from.position() < limit) {
                limitTransfer(from, limit);
                await("write", channel.write(from, position + from.position() - start));
            }
        } finally {
            from.limit(limit);
        }
    }

    @Override
    public void setSize(long size) {
        long current = size();
        if (size > current) {
            write(ByteBuffer.allocate(1), size - 1);
        } else if (size < current) {
            try {
                channel.truncate(size);
            } catch (IOException e) {
                throw NioStorage.failure("truncate", path, e);
            }
        }
    }

    @Override
    public void sync() {
        try {
            channel.force(true);
        } catch (IOException e) {
            throw NioStorage.failure("sync", path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw NioStorage.failure("close", path, e);
        }
    }

    private static void limitTransfer(ByteBuffer buffer, int limit) {
        boolean whole = buffer.isDirect() || limit - buffer.position() <= MAX_HEAP_TRANSFER;
        buffer.limit(whole ? limit : buffer.position() + MAX_HEAP_TRANSFER);
    }

    private int await(String action, Future<Integer> transfer) {
        try {
            return requireNonNull(Uninterruptibles.getUninterruptibly(transfer));
        } catch (ExecutionException e) {
            throw NioStorage.failure(action, path, Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
