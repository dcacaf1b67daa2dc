package io.openpmd4j.internal.remote;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.concurrent.Interrupts;
import java.io.IOException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Repeats requests to one server, with growing pauses. When the server asks for a pause, all threads keep it. */
public final class Retries {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(20);
    private static final Duration LONGEST_ASKED_PAUSE = Duration.ofMinutes(5);

    private final int retries;
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    /** An answer that says to try again. */
    private static final class Busy extends IOException {
        private final Duration pause;

        Busy(String reason, Duration pause) {
            super(reason);
            this.pause = pause.isNegative() ? Duration.ZERO : pause;
        }
    }

    public Retries(int retries) {
        this.retries = retries;
    }

    /** Returns whether an HTTP status says that the same request may succeed later. */
    public static boolean isPassing(int status) {
        return status == 408 || status == 429 || (status >= 500 && status != 501 && status != 505);
    }

    /** Returns the failure for such a status, with the header {@code Retry-After}: seconds, or a date. */
    public static IOException busy(String reason, @Nullable String retryAfter) {
        String asked = retryAfter == null ? "0" : retryAfter.strip();
        try {
            return new Busy(
                    reason,
                    asked.matches("\\d{1,15}")
                            ? Duration.ofSeconds(Long.parseLong(asked))
                            : Duration.between(
                                    Instant.now(), ZonedDateTime.parse(asked, DateTimeFormatter.RFC_1123_DATE_TIME)));
        } catch (DateTimeParseException unreadable) {
            return new Busy(reason, Duration.ZERO);
        }
    }

    /** Runs a request until it succeeds. Any failure becomes an error at the path, which says that it cannot do {@code action}. */
    public <T extends @Nullable Object> T run(String action, Path path, Interrupts.Call<T> request) {
        for (int attempt = 0; ; attempt++) {
            sleep(Duration.ofNanos(quietUntil.get() - System.nanoTime()), action, path);
            try {
                // An interrupt ends only a pause.
                return Interrupts.putAside(request);
            } catch (OpenPmdException e) {
                throw e.at(path.toString());
            } catch (IOException e) {
                String reason = e instanceof UnknownHostException
                        ? "the host is unknown"
                        : e.getMessage() != null ? e.getMessage() : e.getClass().getSimpleName();
                Duration asked = e instanceof Busy busy ? busy.pause : Duration.ZERO;
                if (asked.compareTo(LONGEST_ASKED_PAUSE) > 0) {
                    throw failure(action, path, reason + ", and asks to wait " + asked.toSeconds() + " s", e);
                }
                if (attempt == retries || e instanceof UnknownHostException || isDistrust(e)) {
                    throw failure(action, path, reason + (attempt == 0 ? "" : " (" + (attempt + 1) + " attempts)"), e);
                }
                quietUntil.accumulateAndGet(System.nanoTime() + asked.toNanos(), (a, b) -> a - b > 0 ? a : b);
                long most = Math.min(LONGEST_PAUSE.toNanos(), FIRST_PAUSE.toNanos() << Math.min(attempt, 20));
                sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(most / 2, most)), action, path);
            }
        }
    }

    private static boolean isDistrust(@Nullable Throwable failure) {
        return failure != null && (failure instanceof CertificateException || isDistrust(failure.getCause()));
    }

    private static void sleep(Duration pause, String action, Path path) {
        if (!Backoff.sleep(pause)) {
            throw new StorageException("cannot " + action + ": interrupted while waiting for the server")
                    .at(path.toString());
        }
    }

    private static StorageException failure(String action, Path path, String reason, IOException cause) {
        return new StorageException("cannot " + action + ": " + reason, cause).at(path.toString());
    }
}
