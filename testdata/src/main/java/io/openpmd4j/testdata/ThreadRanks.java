package io.openpmd4j.testdata;

import io.openpmd4j.options.Rank;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Runs a program on threads that stand for ranks. They share nothing but the file system, as processes would. */
public final class ThreadRanks {
    private ThreadRanks() {}

    /** Fails if any rank does. */
    public static void run(int count, Consumer<Rank> program) {
        List<Throwable> failures =
                outcomes(count, program).stream().flatMap(Optional::stream).toList();
        if (!failures.isEmpty()) {
            throw new AssertionError(failures.size() + " ranks failed: " + failures, failures.get(0));
        }
    }

    /** Returns what each rank threw. */
    public static List<Optional<Throwable>> outcomes(int count, Consumer<Rank> program) {
        List<CompletableFuture<Optional<Throwable>>> ranks = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            Rank rank = Rank.of(number, count);
            ranks.add(CompletableFuture.runAsync(() -> program.accept(rank), work -> new Thread(work).start())
                    .handle((done, failure) -> Optional.ofNullable(failure).map(Throwable::getCause)));
        }
        return ranks.stream().map(CompletableFuture::join).toList();
    }
}
