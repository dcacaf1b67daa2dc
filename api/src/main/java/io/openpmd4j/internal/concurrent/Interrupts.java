package io.openpmd4j.internal.concurrent;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Keeps a pending interrupt from calls that it would harm: NIO closes a channel for it, and the AWS SDK refuses a request. */
public final class Interrupts {
    /** A call that does I/O. */
    public interface Call<T extends @Nullable Object> {
        T make() throws IOException;
    }

    private Interrupts() {}

    /** Makes a call with the thread's interrupt cleared, and sets it again afterwards. */
    public static <T extends @Nullable Object> T putAside(Call<T> call) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return call.make();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
