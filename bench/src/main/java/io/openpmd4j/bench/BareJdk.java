package io.openpmd4j.bench;

import io.openpmd4j.Dataset;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The limit for Java: the same arrays in one file with no format. Two threads take half of each array, and finish it
 * before the next begins, as a library must.
 */
final class BareJdk extends Rival {
    private static final int WINDOW_BYTES = 1 << 20;

    @Override
    void write(Path path) throws Exception {
        ByteBuffer[] windows = {window(), window()};
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            eachArray(false, (half, position, from, count) -> {
                ByteBuffer window = windows[half];
                int step = WINDOW_BYTES / Double.BYTES;
                for (int done = 0; done < count; done += step) {
                    int length = Math.min(step, count - done);
                    window.clear().limit(length * Double.BYTES).asDoubleBuffer().put(values, from + done, length);
                    while (window.hasRemaining()) {
                        file.write(window, position + (long) done * Double.BYTES + window.position());
                    }
                }
            });
        }
    }

    @Override
    double read(Path path) throws Exception {
        // Java 17 has no other way to unmap at once.
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Method unmap = type.getMethod("invokeCleaner", ByteBuffer.class);
        try (FileChannel file = FileChannel.open(path)) {
            return eachArray(true, (half, position, from, count) -> {
                ByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, position, (long) count * Double.BYTES);
                mapping.order(ByteOrder.nativeOrder()).asDoubleBuffer().get(values, from, count);
                unmap.invoke(unsafe, mapping);
            });
        }
    }

    private double eachArray(boolean loads, Transfer transfer)
            throws IOException, ReflectiveOperationException, InterruptedException, ExecutionException {
        ExecutorService helper = Executors.newSingleThreadExecutor();
        try {
            double checksum = 0;
            long position = 0;
            for (long index = 0; index < size.iterations(); index++) {
                for (Dataset dataset : datasets) {
                    int length = dataset.length();
                    int half = length / 2;
                    long middle = position + (long) half * Double.BYTES;
                    Callable<Boolean> secondHalf = () -> {
                        transfer.run(1, middle, half, length - half);
                        return true;
                    };
                    Future<Boolean> pending = helper.submit(secondHalf);
                    transfer.run(0, position, 0, half);
                    pending.get();
                    checksum += loads ? Checksum.of(values, length, 1) : 0;
                    position += (long) length * Double.BYTES;
                }
            }
            return checksum;
        } finally {
            helper.shutdown();
        }
    }

    private static ByteBuffer window() {
        return ByteBuffer.allocateDirect(WINDOW_BYTES).order(ByteOrder.nativeOrder());
    }

    private interface Transfer {
        /** Moves {@code count} values between the file at {@code position} and the array at {@code from}. */
        void run(int half, long position, int from, int count) throws IOException, ReflectiveOperationException;
    }
}
