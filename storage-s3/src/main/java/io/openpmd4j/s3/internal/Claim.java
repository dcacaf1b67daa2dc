package io.openpmd4j.s3.internal;

import static io.openpmd4j.s3.internal.Requests.NOT_FOUND;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.remote.Retries;
import io.openpmd4j.internal.storage.UrlPath;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The right to upload or delete one container or iteration, where that takes several requests: an object beside it, created
 * conditionally. Its holder rewrites it as a sign of life. Others watch for that change, so no clocks need agree.
 *
 * <pre>lines: the milliseconds that it lasts without a change, a random text, the marker, each key of a multipart upload</pre>
 */
final class Claim {
    static final String SUFFIX = "~upload";
    private static final int BEATS = 5;
    private static final int MAX_ATTEMPTS = 10;
    static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    private final Requests requests;
    private final Uploads uploads;
    private final UrlPath target;
    private final Duration silence;
    private Note note;
    private long beatenAt;
    private boolean inherited;
    private boolean lost;
    private boolean ended;

    /**
     * What a claim says.
     *
     * @param marker the file that makes the directory whole; empty if the target is a file
     * @param largeKeys some servers list unfinished uploads only by their exact key
     */
    record Note(String tag, Duration silence, String marker, List<String> largeKeys) {}

    private Claim(Requests requests, Uploads uploads, UrlPath target, Duration silence, Note note) {
        this.requests = requests;
        this.uploads = uploads;
        this.target = target;
        this.silence = silence;
        this.note = note;
    }

    /**
     * Takes the claim, after waiting out a dead writer. It then still has that one's {@link #note}, until the caller has tidied
     * up and {@linkplain #declare declares} its own.
     */
    static Claim take(Requests requests, Uploads uploads, UrlPath target, Note wanted) {
        Claim claim = new Claim(requests, uploads, target, wanted.silence, wanted);
        for (int attempt = 1; !claim.write(wanted, null); attempt++) {
            if (attempt == MAX_ATTEMPTS) {
                throw claim.inUse();
            }
            Note dead = claim.watch();
            if (dead != null && claim.write(dead, dead.tag)) {
                claim.inherited = true;
                break;
            }
        }
        claim.beatLater();
        return claim;
    }

    static Optional<Note> read(Requests requests, UrlPath target) throws IOException {
        UrlPath place = placeOf(target);
        return requests.once(
                        "look up",
                        place,
                        s3 -> s3.getObjectAsBytes(
                                get -> get.bucket(place.host()).key(place.key())),
                        NOT_FOUND)
                .map(object -> {
                    List<String> lines = List.of(new String(object.asByteArray(), UTF_8).split("\n", -1));
                    if (lines.size() < 3 || !lines.get(0).matches("\\d{1,9}")) {
                        throw new StorageException("it is no writer's claim, but has the name of one; rename it")
                                .at(place.toString());
                    }
                    return new Note(
                            object.response().eTag(),
                            Duration.ofMillis(Math.min(Long.parseLong(lines.get(0)), LONGEST_SILENCE.toMillis())),
                            lines.get(2),
                            lines.subList(3, lines.size()));
                });
    }

    synchronized Note note() {
        return note;
    }

    boolean isInherited() {
        return inherited;
    }

    synchronized void declare(Note own) {
        lost |= !write(own, note.tag);
        requireHeld();
    }

    /** Throws if another writer has taken over, as it may while this process is stopped. */
    synchronized void requireHeld() {
        if (!lost && System.nanoTime() - beatenAt > silence.toNanos() / 2) {
            lost = !write(note, note.tag);
        }
        if (lost) {
            throw new StorageException("another writer has taken over the upload, since this one gave no sign of life")
                    .at(target.toString());
        }
    }

    /** Leaves the claim to expire, so that what it covers stays hidden until the next writer deletes it. */
    synchronized void abandon() {
        ended = true;
    }

    synchronized void release() {
        ended = true;
        requireHeld();
        UrlPath place = placeOf(target);
        // Sent once: a second attempt could delete the claim of the next writer.
        new Retries(0)
                .run(
                        "delete",
                        place,
                        () -> requests.once(
                                "delete",
                                place,
                                s3 -> s3.deleteObject(
                                        delete -> delete.bucket(place.host()).key(place.key()))));
    }

    /** Returns the claim of another once it has expired, and null if it has gone. Throws if its writer lives. */
    private @Nullable Note watch() {
        Note first = look();
        Backoff wait = new Backoff(Duration.ofMillis(50));
        for (Note now = first; first != null && now != null; now = look()) {
            if (!now.tag.equals(first.tag) || Thread.currentThread().isInterrupted()) {
                throw inUse();
            }
            if (!wait.pause(first.silence) && !Thread.currentThread().isInterrupted()) {
                return first;
            }
        }
        return null;
    }

    private StorageException inUse() {
        return new StorageException("it is being written by another writer").at(target.toString());
    }

    private @Nullable Note look() {
        return requests.repeat("look up", target, () -> read(requests, target)).orElse(null);
    }

    /** Returns false if the object is not the expected version, or is there although none is expected. */
    private synchronized boolean write(Note next, @Nullable String expected) {
        long start = System.nanoTime();
        StringBuilder text = new StringBuilder(silence.toMillis() + "\n" + UUID.randomUUID() + "\n" + next.marker);
        next.largeKeys.forEach(key -> text.append('\n').append(key));
        Optional<String> tag =
                uploads.put(placeOf(target), ByteSource.wrap(text.toString().getBytes(UTF_8)), expected);
        if (tag.isPresent()) {
            note = new Note(tag.get(), silence, next.marker, next.largeKeys);
            beatenAt = start;
        }
        return tag.isPresent();
    }

    private void beatLater() {
        CompletableFuture.delayedExecutor(silence.toNanos() / BEATS, TimeUnit.NANOSECONDS, Workers.daemons())
                .execute(this::beat);
    }

    private synchronized void beat() {
        if (ended || lost) {
            return;
        }
        try {
            lost = !write(note, note.tag);
        } catch (StorageException tryAgainAtTheNextBeat) {
            // The upload itself reports a server that has failed.
        }
        beatLater();
    }

    private static UrlPath placeOf(UrlPath target) {
        return (UrlPath) target.resolveSibling(target.getFileName() + SUFFIX);
    }
}
