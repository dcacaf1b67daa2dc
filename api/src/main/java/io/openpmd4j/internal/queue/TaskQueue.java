package io.openpmd4j.internal.queue;

import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.tree.Scope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Tasks that wait for a flush, with the write buffer that holds their copied values. Not thread-safe. */
final class TaskQueue {
    /** Roughly what a task, or a node or an attribute of a draft, takes on the heap. */
    static final int TASK_BYTES = 160;

    /** Every queue may hold this much without asking the budget, and then asks for as much at a time. */
    private static final int GRANT_BYTES = 256 << 10;

    /** A smaller copy is over sooner than another thread could make use of the lock. */
    private static final int MIN_UNLOCKED_COPY_BYTES = 8 << 10;

    private final int capacity;
    private final boolean budgeted;
    private final WriteBuffer buffer = new WriteBuffer();
    private final Set<Task> lent = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Semaphore copiesDone = new Semaphore(0);
    private List<Task> tasks = new ArrayList<>();
    private int copiesStarted;
    private long bytes;
    private long valueBytes;
    private long granted;
    private int commits;
    private boolean loads;

    /** @param budgeted whether the queue counts as full once the memory budget has no more room for it */
    TaskQueue(long capacity, boolean budgeted) {
        this.capacity = (int) capacity;
        this.budgeted = budgeted;
    }

    List<Task> tasks() {
        return tasks;
    }

    long bytes() {
        return bytes;
    }

    int commits() {
        return commits;
    }

    boolean hasLoads() {
        return loads;
    }

    boolean hasRoomFor(long moreBytes) {
        if (bytes + TASK_BYTES + moreBytes > capacity) {
            return false;
        }
        long heap = bytes - valueBytes + Math.max(valueBytes + moreBytes, buffer.footprint());
        if (!budgeted || heap <= granted + GRANT_BYTES) {
            return true;
        }
        // The rest of the budget is for what a flush must keep of this batch.
        if (heap > MemoryBudget.capacity() / 4 || !MemoryBudget.tryReserveCharged(heap - granted)) {
            return false;
        }
        granted = heap;
        return true;
    }

    /** The most bytes of values that one task can hold. */
    int largestPiece() {
        return capacity - TASK_BYTES;
    }

    void add(Task task, long extraBytes) {
        tasks.add(task);
        bytes += TASK_BYTES + extraBytes;
        commits += task instanceof Task.Commit ? 1 : 0;
        loads |= task instanceof Task.ReadBox;
    }

    /** Adds a write whose memory stays the caller's. */
    void addLent(Task.WriteBox write) {
        lent.add(write);
        add(write, 0);
    }

    /** Adds a copy of a write. The caller must run what is returned, if anything, and need hold no lock for it. */
    @Nullable
    Runnable addCopy(Task.WriteBox write) {
        BoxValues from = write.from();
        if (from.byteCount() < MIN_UNLOCKED_COPY_BYTES) {
            add(copyOf(write), 0);
            return null;
        }
        Slab room = roomFor(from);
        add(new Task.WriteBox(write.scope(), write.dataset(), room), 0);
        copiesStarted++;
        return () -> {
            try {
                from.copyTo(room);
            } finally {
                copiesDone.release();
            }
        };
    }

    /** Waits until the values of all tasks are in the buffer. */
    void awaitCopies() {
        copiesDone.acquireUninterruptibly(copiesStarted);
        copiesStarted = 0;
    }

    /** Adds a write whose values are in a block, and takes that over. A small one is cheaper to copy than to keep. */
    void addFilled(Task.WriteBox write, PooledBuffer block) {
        long length = write.from().byteCount();
        if (length < GRANT_BYTES) {
            add(copyOf(write), 0);
            block.close();
            return;
        }
        buffer.adopt(block);
        valueBytes += length;
        add(write, length);
    }

    /** Takes room in the write buffer. */
    ByteBuffer reserve(int length) {
        ByteBuffer room = buffer.reserve(length);
        bytes += length;
        valueBytes += length;
        return room;
    }

    /** Copies all lent memory into the buffer, if it fits, and returns whether none is lent any more. */
    boolean endLoans() {
        if (lent.isEmpty()) {
            return true;
        }
        long needed = 0;
        for (Task write : lent) {
            needed += ((Task.WriteBox) write).from().byteCount();
        }
        if (!hasRoomFor(needed)) {
            return false;
        }
        tasks.replaceAll(task -> lent.remove(task) ? copyOf((Task.WriteBox) task) : task);
        return true;
    }

    /** Drops the writes of an iteration that is being discarded, so that none of the caller's memory stays on loan. */
    void dropLoans(Scope scope) {
        if (!lent.isEmpty()) {
            tasks.removeIf(task -> task.scope().equals(scope) && lent.remove(task));
        }
    }

    /** Empties the queue; after the {@code last} time it holds no memory. */
    void clear(boolean last) {
        awaitCopies();
        tasks = new ArrayList<>();
        if (!lent.isEmpty()) {
            lent.clear();
        }
        buffer.clear(!budgeted && !last);
        MemoryBudget.unreserveCharged(granted);
        granted = 0;
        bytes = 0;
        valueBytes = 0;
        commits = 0;
        loads = false;
    }

    private Slab roomFor(BoxValues values) {
        return Slab.ofBytes(values.type(), values.box(), reserve((int) values.byteCount()));
    }

    private Task.WriteBox copyOf(Task.WriteBox write) {
        Slab room = roomFor(write.from());
        write.from().copyTo(room);
        return new Task.WriteBox(write.scope(), write.dataset(), room);
    }
}
