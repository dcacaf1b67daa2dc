package io.openpmd4j.internal.resource;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the handles that were used last open, and opens the others on need. One is closed only when no thread is using
 * it, so the capacity is exceeded while more than that many are in use. Thread-safe.
 */
public final class HandlePool<K, H> implements AutoCloseable {
    private final Function<K, H> opener;
    private final Consumer<H> closer;
    private final Map<K, Lease> leases = new LinkedHashMap<>(16, 0.75f, true);
    private int capacity;

    /** A handle that stays open until each borrower has closed the lease. */
    public final class Lease implements AutoCloseable {
        private final K key;
        private int users;
        private boolean dropped;
        private @Nullable H handle;

        private Lease(K key) {
            this.key = key;
        }

        /** Opens under the lease's own lock, so that threads on other handles do not wait. */
        public synchronized H get() {
            if (handle == null) {
                handle = opener.apply(key);
            }
            return handle;
        }

        @Override
        public void close() {
            synchronized (leases) {
                if (--users == 0 && dropped) {
                    closeHandle();
                }
                if (leases.size() > capacity) {
                    closeIdle();
                }
            }
        }

        private void drop() {
            dropped = true;
            if (users == 0) {
                closeHandle();
            }
        }

        private synchronized void closeHandle() {
            if (handle != null) {
                closer.accept(handle);
            }
        }
    }

    public HandlePool(int capacity, Function<K, H> opener, Consumer<H> closer) {
        this.capacity = capacity;
        this.opener = opener;
        this.closer = closer;
    }

    public Lease borrow(K key) {
        synchronized (leases) {
            Lease lease = leases.get(key);
            if (lease == null) {
                lease = new Lease(key);
                leases.put(key, lease);
            }
            lease.users++;
            return lease;
        }
    }

    /** Closes one handle as soon as it is idle; the next borrower gets a new one. */
    public void drop(K key) {
        synchronized (leases) {
            Lease lease = leases.remove(key);
            if (lease != null) {
                lease.drop();
            }
        }
    }

    /** Drops all handles. */
    public void clear() {
        synchronized (leases) {
            Cleanup cleanup = new Cleanup();
            for (Lease lease : leases.values()) {
                cleanup.run(lease::drop);
            }
            leases.clear();
            cleanup.finish();
        }
    }

    /** Drops all handles, and keeps none that a late borrower opens. */
    @Override
    public void close() {
        synchronized (leases) {
            capacity = 0;
            clear();
        }
    }

    private void closeIdle() {
        for (Iterator<Lease> oldest = leases.values().iterator(); leases.size() > capacity && oldest.hasNext(); ) {
            Lease lease = oldest.next();
            if (lease.users == 0) {
                oldest.remove();
                lease.drop();
            }
        }
    }
}
