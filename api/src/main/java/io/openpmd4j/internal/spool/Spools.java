package io.openpmd4j.internal.spool;

import com.google.common.util.concurrent.Monitor;
import io.openpmd4j.options.StorageOptions;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The spools of one series, together within its limit. The one unused for longest gives way, and is made again on need. */
public final class Spools implements AutoCloseable {
    private static final int MAX_OPEN = 64;

    private final StorageOptions options;
    private final Monitor monitor = new Monitor();

    /** In the order of their last use. */
    private final Map<Object, Slot> slots = new LinkedHashMap<>();

    private static final class Slot {
        final long bytes;
        int users;

        @Nullable
        Spool spool;

        Slot(long bytes) {
            this.bytes = bytes;
        }

        synchronized Spool obtain(Supplier<Spool> fill) {
            if (spool == null) {
                spool = fill.get();
            }
            return spool;
        }

        synchronized void close() {
            if (spool != null) {
                spool.close();
            }
        }
    }

    public Spools(StorageOptions options) {
        this.options = options;
    }

    /** Reads from the spool of a key, which {@code fill} makes with so many bytes if it is not there. */
    public int read(Object key, long bytes, Supplier<Spool> fill, ByteBuffer into, long position) {
        Spool.requireRoom(bytes, options);
        Slot slot = borrow(key, bytes);
        try {
            return slot.obtain(fill).readSome(into, position);
        } finally {
            monitor.enter();
            slot.users--;
            monitor.leave();
        }
    }

    /** Takes over a spool that is filled already. */
    public void add(Object key, Spool spool) {
        boolean[] taken = {false};
        Supplier<Spool> given = () -> {
            taken[0] = true;
            return spool;
        };
        read(key, spool.size(), given, ByteBuffer.allocate(0), 0);
        if (!taken[0]) {
            spool.close();
        }
    }

    private Slot borrow(Object key, long bytes) {
        monitor.enterWhenUninterruptibly(monitor.newGuard(() -> slots.containsKey(key) || fits(bytes, true)));
        try {
            Slot slot = slots.remove(key);
            for (Iterator<Slot> oldest = slots.values().iterator(); slot == null && !fits(bytes, false); ) {
                Slot idle = oldest.next();
                if (idle.users == 0) {
                    oldest.remove();
                    idle.close();
                }
            }
            slot = slot != null ? slot : new Slot(bytes);
            slots.put(key, slot);
            slot.users++;
            return slot;
        } finally {
            monitor.leave();
        }
    }

    private boolean fits(long bytes, boolean withoutIdle) {
        long total = bytes;
        int count = 1;
        for (Slot slot : slots.values()) {
            if (!withoutIdle || slot.users > 0) {
                total += slot.bytes;
                count++;
            }
        }
        return total <= options.spoolBytes() && count <= MAX_OPEN;
    }

    @Override
    public void close() {
        monitor.enter();
        try {
            slots.values().forEach(Slot::close);
            slots.clear();
        } finally {
            monitor.leave();
        }
    }
}
