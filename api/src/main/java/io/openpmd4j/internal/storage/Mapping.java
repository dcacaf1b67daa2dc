package io.openpmd4j.internal.storage;

import io.openpmd4j.internal.memory.PooledBuffer;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Maps a range of a file for one copy, and unmaps it at once, so that the resident size stays flat. */
final class Mapping {
    /** From JDK 22 on an arena unmaps. Before, only {@code Unsafe} can, of which later JDKs warn. */
    private static final boolean ARENAS = Runtime.version().feature() >= 22;

    /** Null if this JDK allows neither. */
    private static final @Nullable Calls CALLS = Calls.find();

    @SuppressWarnings({"FieldCanBeFinal", "UnusedVariable"}) // The JIT compiler must not know them; see surfaceFaults.
    private static volatile Object sink = "";

    @SuppressWarnings("FieldCanBeFinal")
    private static volatile int one = 1;

    private record Calls(@Nullable Object unsafe, List<Method> methods) {
        static @Nullable Calls find() {
            try {
                if (ARENAS) {
                    Class<?> arena = Class.forName("java.lang.foreign.Arena");
                    return new Calls(
                            null,
                            List.of(
                                    arena.getMethod("ofConfined"),
                                    FileChannel.class.getMethod(
                                            "map", FileChannel.MapMode.class, long.class, long.class, arena),
                                    Class.forName("java.lang.foreign.MemorySegment")
                                            .getMethod("asByteBuffer")));
                }
                Class<?> unsafe = Class.forName("sun.misc.Unsafe");
                var instance = unsafe.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                return new Calls(instance.get(null), List.of(unsafe.getMethod("invokeCleaner", ByteBuffer.class)));
            } catch (ReflectiveOperationException | RuntimeException denied) {
                return null;
            }
        }
    }

    private Mapping() {}

    /**
     * See {@link ReadableFile#readMapped}. It declines pages that are not in memory, which large reads fetch faster, and
     * gives up on any failure: the read that follows then says what is wrong.
     */
    static boolean read(FileChannel channel, long position, int length, Consumer<ByteBuffer> reader) {
        if (CALLS == null) {
            return false;
        }
        List<Method> methods = CALLS.methods;
        try {
            if (ARENAS) {
                try (AutoCloseable arena = (AutoCloseable) methods.get(0).invoke(null)) {
                    Object segment =
                            methods.get(1).invoke(channel, FileChannel.MapMode.READ_ONLY, position, length, arena);
                    return show((MappedByteBuffer) methods.get(2).invoke(segment), reader)
                            && position + length <= channel.size();
                }
            }
            MappedByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, position, length);
            try {
                // The rest of the last page reads as zeros if the file was cut meanwhile.
                return show(bytes, reader) && position + length <= channel.size();
            } finally {
                methods.get(0).invoke(CALLS.unsafe, bytes);
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception shrunkOrInterrupted) {
            return false;
        }
    }

    private static boolean show(MappedByteBuffer bytes, Consumer<ByteBuffer> reader) {
        int sample = Math.min(bytes.limit(), PooledBuffer.PAGE_BYTES);
        if (!bytes.slice(bytes.limit() - sample, sample).isLoaded()
                || !bytes.slice((bytes.limit() - sample) / 2, sample).isLoaded()) {
            return false;
        }
        try {
            reader.accept(bytes);
            surfaceFaults();
            return true;
        } catch (InternalError fileShrankOrDiskFailed) {
            return false;
        }
    }

    /** JDK 17 throws the error of a faulty access only when the thread next returns from the VM, as it does to make a nested array. */
    private static void surfaceFaults() {
        sink = new byte[one][one];
    }
}
