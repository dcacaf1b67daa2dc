package io.openpmd4j.internal.ranks;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import io.openpmd4j.options.Rank;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Brings the ranks of one run to a directory that no earlier run has used, without clocks.
 *
 * <p>Rank 0 holds the lock and empties the series' hidden directory. Every other rank keeps an empty file there, named
 * {@code hello.<job>.<count>.<rank>.<random>}, and puts it back if it goes; so those that rank 0 then finds come from
 * live processes. Its {@code welcome} repeats each name with that of the new directory, and a rank believes only a
 * welcome that has its own random name.
 */
final class RankRendezvous {
    static final String ACTION = "open the series";

    private static final String WELCOME = "welcome";
    private static final int CLEARING_ATTEMPTS = 3;

    private final WritableStorage storage;
    private final Path parts;
    private final Rank rank;
    private final Duration timeout;
    private final String prefix;

    RankRendezvous(WritableStorage storage, Path parts, Rank rank, Duration timeout) {
        this.storage = storage;
        this.parts = parts;
        this.rank = rank;
        this.timeout = timeout;
        prefix = "hello." + Integer.toHexString(rank.job().hashCode()) + "." + rank.count() + ".";
    }

    /** Waits, on rank 0, for all other ranks, and returns the run's directory. */
    Path gatherRanks() {
        storage.createDirectories(parts);
        clear();
        RankWait wait = new RankWait(timeout);
        Map<Integer, String> present = hellos(true);
        for (; present.size() < rank.count() - 1; present = hellos(true)) {
            if (!wait.pause()) {
                wait.failNamingMissingRanks(rank.count(), present::containsKey, ACTION);
            }
        }
        String run = MessageFile.uniqueName();
        storage.createDirectory(parts.resolve(run));
        List<byte[]> welcomes = new ArrayList<>();
        for (int other = 0; other < rank.count(); other++) {
            welcomes.add(new WireOutput()
                    .text(present.getOrDefault(other, ""))
                    .text(run)
                    .toBytes());
        }
        MessageFile.post(storage, parts.resolve(run).resolve(WELCOME), parts.resolve(WELCOME), welcomes);
        return parts.resolve(run);
    }

    /** Deletes the files of the rendezvous, once every rank has been heard from in the run's directory. */
    void removeFiles() {
        hellos(false).values().forEach(name -> storage.delete(parts.resolve(name)));
        storage.delete(parts.resolve(WELCOME));
    }

    /** Waits, on any other rank, to be welcomed, and returns the run's directory. */
    Path answer() {
        String hello = prefix + rank.number() + "." + MessageFile.uniqueName();
        RankWait wait = new RankWait(timeout);
        while (true) {
            Path run = welcomeFor(hello);
            if (run != null) {
                return run;
            }
            boolean greeted = greet(parts.resolve(hello));
            if (!wait.pause()) {
                if (!greeted) {
                    throw wait.timedOut(List.of("0"), rank.count(), ACTION);
                }
                wait.failNamingMissingRanks(rank.count(), hellos(false)::containsKey, ACTION);
            }
        }
    }

    private void clear() {
        for (int attempt = 1; ; attempt++) {
            try {
                storage.list(parts).forEach(name -> storage.deleteTree(parts.resolve(name)));
                return;
            } catch (StorageException e) {
                // A rank that has outlived its run may be adding files.
                if (attempt == CLEARING_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private Map<Integer, String> hellos(boolean refuseTwins) {
        Map<Integer, String> byRank = new HashMap<>();
        for (String name : storage.list(parts)) {
            int end = name.lastIndexOf('.');
            long number = name.startsWith(prefix) && end > prefix.length()
                    ? NodePaths.parseIndex(name.substring(prefix.length(), end)).orElse(0)
                    : 0;
            if (number > 0 && number < rank.count() && byRank.put((int) number, name) != null && refuseTwins) {
                throw new MisuseException("two processes say that they are rank " + number + " of " + rank.count());
            }
        }
        return byRank;
    }

    private boolean greet(Path hello) {
        try {
            if (storage.kind(hello) == Kind.ABSENT) {
                if (storage.kind(parts) == Kind.ABSENT) {
                    return false;
                }
                storage.create(hello).close();
            }
            return true;
        } catch (StorageException removedMeanwhile) {
            return false;
        }
    }

    private @Nullable Path welcomeFor(String hello) {
        Path welcome = parts.resolve(WELCOME);
        if (storage.kind(welcome) == Kind.ABSENT) {
            return null;
        }
        try {
            WireInput message = new WireInput(MessageFile.read(storage, welcome, rank.number()));
            return message.text().equals(hello) ? parts.resolve(message.path()) : null;
        } catch (OpenPmdException ofAnEarlierRun) {
            return null;
        }
    }
}
