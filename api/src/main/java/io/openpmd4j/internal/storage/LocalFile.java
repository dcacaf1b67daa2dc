package io.openpmd4j.internal.storage;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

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

    /** To be mapped, a file is opened three times. For a smaller one, such as a chunk of Zarr, that costs more than it saves. */
    private static final int MIN_MAPPED_FILE_BYTES = 8 << 20;

    private static final ExecutorService CALLING_THREAD = new CallingThread();

    private final Path path;
    private final AsynchronousFileChannel channel;

    /** The key of the file as it was opened; null if it is never mapped. Windows could not rename or cut a mapped file. */
    private final @Nullable Object key;

    /** A second channel, opened on need, since only this kind maps. An interrupt may close it. */
    private @Nullable FileChannel mappable;

    /** Guava's direct executor service would cost a fresh JVM several milliseconds. */
    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }

    private LocalFile(Path path, @Nullable Object key, AsynchronousFileChannel channel) {
        this.key = key;
        this.path = path;
        this.channel = channel;
    }

    static LocalFile open(Path path, Set<StandardOpenOption> options) {
        try {
            return new LocalFile(path, null, channelOf(path, options));
        } catch (IOException e) {
            throw NioStorage.failure(options.contains(StandardOpenOption.CREATE_NEW) ? "create" : "open", path, e);
        }
    }

    /** Opens a file to read it, through mappings if it is large. */
    static LocalFile openMappable(Path path) {
        Set<StandardOpenOption> read = Set.of(StandardOpenOption.READ);
        try {
            AsynchronousFileChannel channel = channelOf(path, read);
            if (WINDOWS || channel.size() < MIN_MAPPED_FILE_BYTES) {
                return new LocalFile(path, null, channel);
            }
            // A key that is taken after the opening could be that of a file which has replaced this one.
            channel.close();
            return new LocalFile(path, keyOf(path), channelOf(path, read));
        } catch (IOException e) {
            throw NioStorage.failure("open", path, e);
        }
    }

    private static AsynchronousFileChannel channelOf(Path path, Set<StandardOpenOption> options) throws IOException {
        // On Windows the executor would have to run a completion loop, so the default pool serves there.
        return AsynchronousFileChannel.open(path, options, WINDOWS ? null : CALLING_THREAD);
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
    public boolean readMapped(long position, int length, Consumer<ByteBuffer> reader) {
        FileChannel mapping = key == null || Thread.currentThread().isInterrupted() ? null : mappable();
        return mapping != null && Mapping.read(mapping, position, length, reader);
    }

    /** Returns null if the path no longer leads to this file. */
    private synchronized @Nullable FileChannel mappable() {
        if ((mappable == null || !mappable.isOpen()) && channel.isOpen()) {
            mappable = null;
            try {
                FileChannel second = FileChannel.open(path);
                if (isStillAtItsPath()) {
                    mappable = second;
                } else {
                    second.close();
                }
            } catch (IOException goneMeanwhile) {
                return null;
            }
        }
        return mappable;
    }

    private boolean isStillAtItsPath() {
        try {
            return Objects.equals(keyOf(path), key);
        } catch (IOException gone) {
            return false;
        }
    }

    private static @Nullable Object keyOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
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
    public synchronized void close() {
        FileChannel second = mappable;
        try (second) {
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
            return requireNonNull(
                    transfer.isDone() && !Thread.currentThread().isInterrupted()
                            ? transfer.get()
                            : Uninterruptibles.getUninterruptibly(transfer));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return await(action, transfer);
        } catch (ExecutionException e) {
            throw NioStorage.failure(action, path, Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
