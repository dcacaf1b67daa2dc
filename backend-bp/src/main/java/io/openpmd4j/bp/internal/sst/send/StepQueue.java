package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.bp.internal.sst.SstSettings.Distribution;
import io.openpmd4j.bp.internal.write.StreamStep;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.text.Messages;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps that readers have not released, and those readers. It does no I/O on the network. Thread-safe. */
final class StepQueue {
    /** The longest that a wait may still take once the JVM shuts down. */
    private static final Duration PARTING = Duration.ofSeconds(2);

    private final long wantedReaders;
    private final long maxSteps;
    private final long maxBytes;
    private final boolean discards;
    private final Distribution distribution;
    private final Consumer<String> warnings;
    private final Map<Long, Subscriber> subscribers = new LinkedHashMap<>();

    /** The steps that wait for a reader to ask, when they go out on demand. */
    private final Deque<Step> unclaimed = new ArrayDeque<>();

    /** The readers that have asked for a step and have none yet, in the order in which they asked. */
    private final Set<Subscriber> asking = new LinkedHashSet<>();

    private Duration timeout;
    private long steps;
    private long bytes;
    private long nextNumber;
    private long turn;
    private long discarded;
    private boolean ending;

    /** A step in the queue. */
    static final class Step {
        final long number;
        final StreamStep.Metadata metadata;
        private final StepValues values;
        private final long bytes;
        private int readers;

        private Step(long number, StreamStep.Metadata metadata, StepValues values) {
            this.number = number;
            this.metadata = metadata;
            this.values = values;
            bytes = metadata.length() + values.footprint();
        }
    }

    StepQueue(SstSettings settings, Consumer<String> warnings) {
        wantedReaders = settings.readers();
        maxSteps = settings.queueSteps();
        maxBytes = settings.queueBytes();
        discards = settings.discards();
        distribution = settings.distribution();
        timeout = settings.timeout();
        this.warnings = warnings;
    }

    /** Hands a step to the readers, or discards it, and returns those to tell. It holds the values for as long as they are needed. */
    synchronized List<Subscriber> offer(StreamStep.Metadata metadata, StepValues values) {
        if (nextNumber == 0) {
            awaitReaders();
        }
        Step step = new Step(nextNumber, metadata, values);
        while (isFull(step)) {
            long patience = dropSilent();
            if (discards) {
                break;
            } else if (isFull(step)) {
                pause(patience);
            }
        }
        nextNumber++;
        if (subscribers.isEmpty() || isFull(step)) {
            discarded++;
            return List.of();
        }
        steps++;
        bytes += step.bytes;
        values.hold();
        return distribute(step);
    }

    /** An empty queue takes a step of any size. */
    private boolean isFull(Step next) {
        return steps > 0 && (steps >= maxSteps || next.bytes > maxBytes - bytes);
    }

    private List<Subscriber> distribute(Step step) {
        List<Subscriber> all = new ArrayList<>(subscribers.values());
        if (distribution == Distribution.ON_DEMAND) {
            all.stream().filter(subscriber -> !isAwaited(subscriber)).forEach(Subscriber::hear);
            unclaimed.add(step);
            return meetDemand();
        }
        List<Subscriber> chosen =
                distribution == Distribution.ALL ? all : List.of(all.get((int) (turn++ % all.size())));
        for (Subscriber subscriber : chosen) {
            assign(step, subscriber);
        }
        return chosen;
    }

    private void assign(Step step, Subscriber subscriber) {
        if (subscriber.held.isEmpty()) {
            subscriber.hear();
        }
        step.readers++;
        subscriber.held.put(step.number, step);
        subscriber.unannounced.add(step);
    }

    /** Returns the reader that has got a step, if any. Either steps wait or readers do, so one more of either makes one pair. */
    private List<Subscriber> meetDemand() {
        if (asking.isEmpty() || unclaimed.isEmpty()) {
            return List.of();
        }
        Subscriber first = asking.iterator().next();
        asking.remove(first);
        if (--first.demand > 0) {
            asking.add(first);
        }
        assign(unclaimed.remove(), first);
        if (ending && unclaimed.isEmpty()) {
            wakeAll();
        }
        return List.of(first);
    }

    private void awaitReaders() {
        long start = System.nanoTime();
        while (activeReaders() < wantedReaders) {
            long left = timeout.toNanos() - (System.nanoTime() - start);
            if (left <= 0) {
                throw new StorageException(activeReaders() + " of " + wantedReaders + " readers have joined within "
                        + Messages.seconds(timeout) + "; see the options adios2.sst.readers and adios2.sst.timeout");
            }
            pause(left);
        }
    }

    private long activeReaders() {
        return subscribers.values().stream()
                .filter(subscriber -> subscriber.active)
                .count();
    }

    /** Tells the readers that no more steps come, and waits until each knows that and has released its steps. */
    synchronized void end() {
        subscribers.values().stream()
                .filter(subscriber -> !isAwaited(subscriber))
                .forEach(Subscriber::hear);
        ending = true;
        wakeAll();
        for (long patience = dropSilent(); subscribers.values().stream().anyMatch(this::isAwaited); ) {
            pause(patience);
            patience = dropSilent();
        }
    }

    private void wakeAll() {
        subscribers.values().forEach(subscriber -> subscriber.connection.wake());
    }

    private boolean isAwaited(Subscriber subscriber) {
        return !subscriber.held.isEmpty() || !unclaimed.isEmpty() || (ending && !subscriber.toldOfEnd);
    }

    /** Drops the readers that hold the writer up and have been silent for too long. Returns the nanoseconds until the next has. */
    private long dropSilent() {
        long patience = timeout.toNanos();
        for (Subscriber subscriber : List.copyOf(subscribers.values())) {
            long left = timeout.toNanos() - (System.nanoTime() - subscriber.heardAt);
            if (isAwaited(subscriber) && left <= 0) {
                leave(subscriber, "was silent for " + Messages.seconds(timeout));
            } else if (isAwaited(subscriber)) {
                patience = Math.min(patience, left);
            }
        }
        return patience;
    }

    private void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StorageException("the wait for the readers was interrupted", e);
        }
    }

    /** Shortens all waits, so that the JVM can end. */
    synchronized void hurry() {
        timeout = timeout.compareTo(PARTING) < 0 ? timeout : PARTING;
        notifyAll();
    }

    /** Adds a reader, which gets every step from now on. Returns the number of the next. */
    synchronized long join(Subscriber subscriber) {
        subscribers.put(subscriber.id, subscriber);
        return nextNumber;
    }

    synchronized @Nullable Subscriber find(long id) {
        return subscribers.get(id);
    }

    synchronized void activate(Subscriber subscriber) {
        subscriber.active = true;
        notifyAll();
    }

    synchronized void demand(Subscriber subscriber) {
        if (subscribers.containsKey(subscriber.id)) {
            subscriber.demand++;
            asking.add(subscriber);
            meetDemand().forEach(served -> served.connection.wake());
        }
    }

    /** Returns the next step to tell a reader of, if there is one. */
    synchronized @Nullable Step nextToAnnounce(Subscriber subscriber) {
        return subscriber.active ? subscriber.unannounced.poll() : null;
    }

    /** Returns the number of the last step, if it is time to tell a reader of the end. */
    synchronized OptionalLong endToAnnounce(Subscriber subscriber) {
        boolean due = ending && subscriber.active && !subscriber.toldOfEnd;
        return due && subscriber.unannounced.isEmpty() && unclaimed.isEmpty()
                ? OptionalLong.of(nextNumber - 1)
                : OptionalLong.empty();
    }

    synchronized void toldOfEnd(Subscriber subscriber) {
        subscriber.toldOfEnd = true;
        notifyAll();
    }

    /** Returns the values of a step that a reader holds, for the caller to close. */
    synchronized @Nullable StepValues borrow(Subscriber subscriber, long number) {
        Step step = subscriber.held.get(number);
        return step == null ? null : step.values.hold();
    }

    synchronized void release(Subscriber subscriber, long number) {
        Step step = subscriber.held.remove(number);
        if (step != null) {
            subscriber.unannounced.remove(step);
            if (--step.readers == 0) {
                free(step);
            }
            notifyAll();
        }
    }

    /** Removes a reader and releases its steps. A reason is given unless it left as it should. */
    synchronized void leave(Subscriber subscriber, @Nullable String reason) {
        if (subscribers.remove(subscriber.id) == null) {
            return;
        }
        if (reason != null && (!subscriber.toldOfEnd || !subscriber.held.isEmpty())) {
            warnings.accept("the reader at " + subscriber.connection.peer() + " " + reason
                    + "; it was dropped, and its " + subscriber.held.size() + " steps were released");
        }
        subscriber.connection.close();
        asking.remove(subscriber);
        List.copyOf(subscriber.held.keySet()).forEach(number -> release(subscriber, number));
        while (subscribers.isEmpty() && !unclaimed.isEmpty()) {
            discarded++;
            free(unclaimed.remove());
        }
        notifyAll();
    }

    /** Removes all readers, whatever they hold. */
    synchronized void clear() {
        List.copyOf(subscribers.values()).forEach(subscriber -> leave(subscriber, null));
    }

    private void free(Step step) {
        steps--;
        bytes -= step.bytes;
        try {
            step.values.close();
        } catch (StorageException e) {
            warnings.accept("a step's spill file stays until the stream ends: " + e.getMessage());
        }
    }

    synchronized long discarded() {
        return discarded;
    }
}
