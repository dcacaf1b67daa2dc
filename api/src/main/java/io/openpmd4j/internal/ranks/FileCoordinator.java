package io.openpmd4j.internal.ranks;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.parts.SharedDirectory;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import io.openpmd4j.options.Rank;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;

/**
 * The numbered rounds in which the ranks of a run act together. In round k every other rank posts {@code k.<rank>},
 * which names the action that it is taking, and waits; rank 0 gathers them and posts its answer {@code k.0}. A message is
 * deleted by its author once it is known to have been read. The first failure ends the run for all.
 */
final class FileCoordinator {
    static final byte[] NOTHING = {};

    private static final String CLOSE = "close the series";
    private static final String FAILED = "";

    /** How long rank 0 stays after a failure, to tidy up once the others have read of it. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(2);

    private final WritableStorage storage;
    private final Path directory;
    private final Rank rank;
    private final Duration timeout;
    private long round;
    private boolean allPosted;

    /** Whether this rank posts no more messages: the run has failed, or the rank is waiting for an answer. */
    private boolean stopped;

    FileCoordinator(WritableStorage storage, Path directory, Rank rank, Duration timeout) {
        this.storage = storage;
        this.directory = directory;
        this.rank = rank;
        this.timeout = timeout;
    }

    Path directory() {
        return directory;
    }

    /** Waits, on rank 0, until all have taken this action, and hands over their messages in the order of the ranks. */
    void gather(String action, ObjIntConsumer<byte[]> reader) {
        RankWait wait = new RankWait(timeout);
        for (int other = 1; other < rank.count(); other++) {
            while (storage.kind(messageFile(round, other)) == Kind.ABSENT) {
                if (!wait.pause()) {
                    failNamingMissingRanks(wait, action);
                }
            }
        }
        allPosted = true;
        storage.delete(messageFile(round - 1, 0));
        for (int other = 1; other < rank.count(); other++) {
            WireInput message = new WireInput(MessageFile.read(storage, messageFile(round, other), 0));
            String taken = message.text();
            if (taken.equals(FAILED)) {
                throw failureIn(message);
            } else if (!taken.equals(action)) {
                throw new MisuseException("rank 0 is about to " + action + ", but rank " + other + " to " + taken);
            }
            reader.accept(message.bytes(), other);
        }
    }

    void gather(String action) {
        gather(action, (message, other) -> {});
    }

    /** Ends the round, on rank 0, with one answer for all or one for each. */
    void answer(List<byte[]> answers) {
        List<byte[]> messages = new ArrayList<>(answers.size());
        for (byte[] answer : answers) {
            messages.add(new WireOutput().flag(true).bytes(answer).toBytes());
        }
        post(messages);
        round++;
        allPosted = false;
    }

    /** Takes an action, on any other rank, and returns the answer. */
    byte[] ask(String action, byte[] content) {
        post(List.of(new WireOutput().text(action).bytes(content).toBytes()));
        // Rank 0 may be reading this message from now on, so if this rank fails, fail() must not replace it.
        // The rank counts as stopped until a good answer comes.
        stopped = true;
        RankWait wait = new RankWait(timeout);
        while (storage.kind(messageFile(round, 0)) == Kind.ABSENT) {
            if (action.equals(CLOSE) && storage.kind(directory) == Kind.ABSENT) {
                return NOTHING;
            }
            if (!wait.pause()) {
                failNamingMissingRanks(wait, action);
            }
        }
        WireInput answer = new WireInput(MessageFile.read(storage, messageFile(round, 0), rank.number()));
        storage.delete(messageFile(round, rank.number()));
        if (!answer.flag()) {
            throw failureIn(answer);
        }
        stopped = false;
        round++;
        return answer.bytes();
    }

    /** Tells the other ranks, if it can, of this one's failure, so that they need not wait for their timeout. */
    void fail(Throwable failure) {
        if (stopped) {
            return;
        }
        stopped = true;
        String reason = failure instanceof OpenPmdException known ? known.reason() : failure.toString();
        WireOutput message = rank.number() == 0
                ? new WireOutput().flag(false).text("rank 0 reports: " + reason)
                : new WireOutput().text(FAILED).text("rank " + rank.number() + " failed: " + reason);
        message.text(failure instanceof OpenPmdException known ? known.place() : "");
        try {
            post(List.of(message.toBytes()));
        } catch (OpenPmdException e) {
            failure.addSuppressed(e);
        }
    }

    private static StorageException failureIn(WireInput message) {
        return new StorageException(message.text()).at(message.text());
    }

    /** Waits, on any other rank, until rank 0 has closed the series, which it shows by removing the directory. */
    void leave() {
        if (!stopped) {
            ask(CLOSE, NOTHING);
        }
    }

    /** Ends the run on rank 0. After a failure the directory stays, unless every rank has read why. */
    void end(Runnable closeSeries) {
        try {
            if (!stopped) {
                gather(CLOSE);
            }
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        } finally {
            close(closeSeries, !stopped || allHaveRead());
        }
    }

    private void close(Runnable closeSeries, boolean removable) {
        try {
            try {
                if (removable) {
                    // While the lock is held, no other writer is deleting the same files.
                    storage.list(directory).forEach(name -> storage.deleteTree(directory.resolve(name)));
                }
            } finally {
                closeSeries.run();
            }
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
        if (removable) {
            storage.delete(directory);
            SharedDirectory.removeParentIfEmpty(storage, directory);
        }
    }

    private boolean allHaveRead() {
        RankWait wait = new RankWait(GRACE_PERIOD);
        for (int other = 1; allPosted && other < rank.count(); other++) {
            while (storage.kind(messageFile(round, other)) != Kind.ABSENT) {
                if (Thread.currentThread().isInterrupted() || !wait.pause()) {
                    return false;
                }
            }
        }
        return allPosted;
    }

    private void failNamingMissingRanks(RankWait wait, String action) {
        Set<String> names = new HashSet<>(storage.list(directory));
        // Those who have read an answer have taken their messages back.
        if (storage.kind(messageFile(round, 0)) == Kind.ABSENT) {
            wait.failNamingMissingRanks(rank.count(), other -> names.contains(round + "." + other), action);
        }
    }

    private void post(List<byte[]> messages) {
        Path draft = directory.resolve(round + "." + rank.number() + (stopped ? ".failure" : ".new"));
        MessageFile.post(storage, draft, messageFile(round, rank.number()), messages);
    }

    private Path messageFile(long number, int author) {
        return directory.resolve(number + "." + author);
    }
}
