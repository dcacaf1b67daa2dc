package io.openpmd4j.internal.queue;

/** Flushes a series' waiting commits when the JVM shuts down. It closes nothing, so the program's own hook can still write. */
public final class ExitFlush {
    private final Thread hook;

    public ExitFlush(IoHandler handler) {
        hook = new Thread(handler::stopDeferring, "openpmd4j-exit-flush");
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            handler.stopDeferring();
        }
    }

    public void cancel() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The hook is running or has run, and finds nothing waiting.
        }
    }
}
