package io.openpmd4j.bench;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** A file with no format, and the JDK's fastest ways to move large arrays: two threads, windows and mappings. */
final class BareFile implements AutoCloseable {
    static final int WINDOW_BYTES = 1 << 20;

    private final ExecutorService helper = Executors.newSingleThreadExecutor();
    private final FileChannel file;
    private final Object unsafe;
    private final Method unmap;

    private BareFile(FileChannel file) throws ReflectiveOperationException {
        this.file = file;
        // Java 17 has no other way to unmap at once.
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = instance.get(null);
        unmap = type.getMethod("invokeCleaner", ByteBuffer.class);
    }

    static BareFile create(Path path) throws IOException, ReflectiveOperationException {
        return new BareFile(FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
    }

    static BareFile open(Path path) throws IOException, ReflectiveOperationException {
        return new BareFile(FileChannel.open(path));
    }

    static ByteBuffer window(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    void write(long position, ByteBuffer window) throws IOException {
        while (window.hasRemaining()) {
            file.write(window, position + window.position());
        }
    }

    void read(long position, long bytes, Consumer<ByteBuffer> copy) throws IOException, ReflectiveOperationException {
        ByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, position, bytes);
        copy.accept(mapping.order(ByteOrder.nativeOrder()));
        unmap.invoke(unsafe, mapping);
    }

    /** Splits {@code count} pieces between two threads, and returns when both are done, as a library must. */
    void inHalves(int count, Half work)
            throws IOException, ReflectiveOperationException, InterruptedException, ExecutionException {
        Future<Boolean> second = helper.submit(() -> {
            work.run(1, count / 2, count);
            return true;
        });
        work.run(0, 0, count / 2);
        second.get();
    }

    @Override
    public void close() throws IOException {
        helper.shutdown();
        file.close();
    }

    interface Half {
        void run(int thread, int from, int to) throws IOException, ReflectiveOperationException;
    }
}
