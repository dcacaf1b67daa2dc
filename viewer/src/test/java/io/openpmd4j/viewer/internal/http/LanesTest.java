package io.openpmd4j.viewer.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LanesTest {
    private final Lanes lanes = new Lanes();
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @Test
    @Timeout(60)
    void theNewestRequestCancelsTheRunningOneAndTheWaitingOnesNeverRun() throws InterruptedException {
        CompletableFuture<Void> release = new CompletableFuture<>();
        Reply running = reply();
        List<Thread> threads = List.of(
                startAndAwaitBlocking("first", running, release::join),
                startAndAwaitBlocking("second", reply(), () -> {}),
                startAndAwaitBlocking("third", reply(), () -> {}));
        lanes.run("another lane", reply(), () -> ran.add("beside"));
        assertThatThrownBy(() -> running.progress(0.5)).isInstanceOf(CancellationException.class);
        release.complete(null);
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(ran).containsExactly("first", "beside", "third");
    }

    @Test
    void aRequestThatWasOvertakenDoesNotCancelTheNewerOne() {
        Reply newer = new Reply(OutputStream.nullOutputStream(), 2);
        Reply older = new Reply(OutputStream.nullOutputStream(), 1);
        lanes.run("lane", newer, () -> {
            assertThatThrownBy(() -> lanes.run("lane", older, () -> ran.add("older")))
                    .isInstanceOf(CancellationException.class);
            newer.requireWanted();
            ran.add("newer");
        });
        assertThat(ran).containsExactly("newer");
    }

    private Thread startAndAwaitBlocking(String name, Reply reply, Runnable work) {
        Thread thread = new Thread(() -> lanes.run("lane", reply, () -> {
            ran.add(name);
            work.run();
        }));
        thread.setUncaughtExceptionHandler((dead, cancellation) -> {});
        thread.start();
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        return thread;
    }

    private static Reply reply() {
        return new Reply(OutputStream.nullOutputStream(), 0);
    }
}
