package io.openpmd4j.viewer.internal.http;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * Lets the newest request win. Each part of a page has a lane, in which one request runs at a time. A new one cancels
 * the others, so dragging a slider reads only where it starts and where it stops.
 */
final class Lanes {
    private final Map<String, Reply> newest = new HashMap<>();
    private final Set<String> busy = new HashSet<>();

    void run(String lane, Reply reply, Runnable work) {
        enter(lane, reply);
        try {
            work.run();
        } finally {
            leave(lane, reply);
        }
    }

    synchronized void cancelAll() {
        newest.values().forEach(Reply::cancel);
        notifyAll();
    }

    private synchronized void enter(String lane, Reply reply) {
        Reply other = newest.get(lane);
        // Requests come over several connections, and can overtake each other.
        if (other != null && other.turn > reply.turn) {
            throw new CancellationException();
        }
        newest.put(lane, reply);
        if (other != null) {
            other.cancel();
            notifyAll();
        }
        while (busy.contains(lane)) {
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            }
            reply.requireWanted();
        }
        busy.add(lane);
    }

    private synchronized void leave(String lane, Reply reply) {
        busy.remove(lane);
        newest.remove(lane, reply);
        notifyAll();
    }
}
