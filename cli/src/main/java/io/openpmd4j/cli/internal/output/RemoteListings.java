package io.openpmd4j.cli.internal.output;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.openpmd4j.Iteration;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Lists iterations side by side, since on a server each takes several round trips that depend on one another. */
public final class RemoteListings {
    private static final int AT_ONCE = 32;

    private static final Executor THREADS = work -> {
        Thread thread = new Thread(work, "openpmd-ls");
        thread.setDaemon(true);
        thread.start();
    };

    private record Outcome(Optional<Listing> listing, Set<Problem> problems) {}

    private RemoteListings() {}

    /** Gives what {@link Listing#of} gives, in the same order. */
    public static Iterable<Listing> of(List<Iteration> iterations, Set<Problem> problems) {
        return Iterables.concat(
                Iterables.transform(Lists.partition(iterations, AT_ONCE), some -> read(some, problems)));
    }

    private static List<Listing> read(List<Iteration> iterations, Set<Problem> problems) {
        List<CompletableFuture<Outcome>> pending = iterations.stream()
                .map(iteration -> CompletableFuture.supplyAsync(() -> read(iteration), THREADS))
                .toList();
        List<Listing> listings = new ArrayList<>();
        for (CompletableFuture<Outcome> next : pending) {
            Outcome outcome = next.join();
            outcome.listing.ifPresent(listings::add);
            problems.addAll(outcome.problems);
        }
        return listings;
    }

    private static Outcome read(Iteration iteration) {
        Set<Problem> problems = new LinkedHashSet<>();
        return new Outcome(Listing.of(iteration, problems), problems);
    }
}
