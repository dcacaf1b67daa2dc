package io.openpmd4j.internal.queue;

import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.tree.Scope;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Tasks that wait for a flush, with the write buffer that holds their copied values. Not thread-safe. */
final class TaskQueue {
    /** Roughly what a task and its share of the draft take on the heap. */
    static final int TASK_BYTES = 160;

    private final int capacity;
    private List<Task> tasks = new ArrayList<>();
    private final Set<Task> lent = Collections.newSetFromMap(new IdentityHashMap<>());
    private ByteBuffer memory = ByteBuffer.allocate(0);
    private long bytes;
    private int commits;
    private boolean loads;

    TaskQueue(long capacity) {
        this.capacity = (int) capacity;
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

    boolean hasRoomFor(long valueBytes) {
        return bytes + TASK_BYTES + valueBytes <= capacity;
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

    /** Takes room in the write buffer, which grows only as far as it is needed. */
    ByteBuffer reserve(int length) {
        int aligned = (length + 7) & -8;
        if (memory.remaining() < aligned) {
            // Queued tasks keep the old block alive until they have run.
            memory = ByteBuffer.allocate((int) Math.max(
                    aligned, Math.min(capacity, Math.max(4096, 2L * memory.capacity()))));
        }
        ByteBuffer room = memory.slice(memory.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        memory.position(memory.position() + aligned);
        bytes += length;
        return room;
    }

    Task.WriteBox copyOf(Task.WriteBox write) {
        Slab from = write.from();
        Slab copy = Slab.ofBytes(from.type(), from.box(), reserve((int) from.byteCount()));
        from.copyRun(0, copy, 0, from.box().count());
        return new Task.WriteBox(write.scope(), write.path(), copy);
    }

    /** Copies all lent memory into the buffer, if it fits, and returns whether none is lent any more. */
    boolean endLoans() {
        long needed = 0;
        for (Task write : lent) {
            needed += ((Task.WriteBox) write).from().byteCount();
        }
        if (needed > 0 && !hasRoomFor(needed)) {
            return false;
        }
        if (needed > 0) {
            tasks.replaceAll(task -> lent.remove(task) ? copyOf((Task.WriteBox) task) : task);
        }
        return true;
    }

    /** Drops the writes of an iteration that is being discarded, so that none of the caller's memory stays on loan. */
    void dropLoans(Scope scope) {
        if (!lent.isEmpty()) {
            tasks.removeIf(task -> task.scope().equals(scope) && lent.remove(task));
        }
    }

    void clear() {
        tasks = new ArrayList<>();
        lent.clear();
        memory.clear();
        bytes = 0;
        commits = 0;
        loads = false;
    }
}
