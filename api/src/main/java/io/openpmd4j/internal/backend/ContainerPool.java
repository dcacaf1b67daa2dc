package io.openpmd4j.internal.backend;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the files of a file-based series that were read last open, and closes one only when no thread is in it. */
final class ContainerPool implements AutoCloseable {
    private static final int CAPACITY = 8;

    private final LongFunction<OpenContainer> opener;
    private final Map<Long, Lease> leases = new LinkedHashMap<>(16, 0.75f, true);

    private final class Lease {
        final long index;
        int users;
        private @Nullable OpenContainer container;

        Lease(long index) {
            this.index = index;
        }

        /** Opens under the lease's own lock, so that threads in other files do not wait. */
        synchronized OpenContainer container() {
            if (container == null) {
                container = opener.apply(index);
            }
            return container;
        }

        synchronized void close() {
            if (container != null) {
                container.close();
            }
        }
    }

    ContainerPool(LongFunction<OpenContainer> opener) {
        this.opener = opener;
    }

    <T> T with(long index, Function<OpenContainer, T> action) {
        Lease lease;
        synchronized (leases) {
            lease = leases.get(index);
            if (lease == null) {
                lease = new Lease(index);
                leases.put(index, lease);
            }
            lease.users++;
        }
        try {
            return action.apply(lease.container());
        } finally {
            synchronized (leases) {
                if (--lease.users == 0 && leases.get(index) != lease) {
                    lease.close();
                }
                if (leases.size() > CAPACITY) {
                    evictDownTo(CAPACITY);
                }
            }
        }
    }

    /** Closes all files; the pool opens them again on need. */
    @Override
    public void close() {
        synchronized (leases) {
            evictDownTo(0);
        }
    }

    private void evictDownTo(int size) {
        for (Iterator<Lease> oldest = leases.values().iterator(); leases.size() > size; ) {
            Lease lease = oldest.next();
            oldest.remove();
            if (lease.users == 0) {
                lease.close();
            }
        }
    }
}
