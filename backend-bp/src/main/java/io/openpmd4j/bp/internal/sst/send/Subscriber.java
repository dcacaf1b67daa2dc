package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.internal.net.Connection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** A reader that has registered, with all its ranks. The monitor of the {@link StepQueue} guards the fields that change. */
final class Subscriber {
    /** What the reader must show in each message. It is random, since other ranks of it connect with nothing else. */
    final long id;

    /** The ID that the reader has chosen for itself. */
    final long readerId;

    /** Whether it is this library. */
    final boolean isOurs;

    /** That of its first rank, on which it is told of steps. */
    final Connection connection;

    final Outbox outbox;

    /** The steps that it has not released. */
    final Map<Long, StepQueue.Step> held = new HashMap<>();

    /** Those of them that it has not been told of. */
    final Deque<StepQueue.Step> unannounced = new ArrayDeque<>();

    /** Whether it has accepted our answer. */
    boolean active;

    boolean toldOfEnd;

    /** The steps that it has asked for and not got, when they go out on demand. */
    long demand;

    /** When it last showed a sign of life, or was given something to do. */
    volatile long heardAt = System.nanoTime();

    Subscriber(long id, long readerId, boolean isOurs, Connection connection, Outbox outbox) {
        this.isOurs = isOurs;
        this.outbox = outbox;
        this.id = id;
        this.readerId = readerId;
        this.connection = connection;
    }

    void hear() {
        heardAt = System.nanoTime();
    }
}
