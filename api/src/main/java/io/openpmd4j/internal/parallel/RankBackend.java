package io.openpmd4j.internal.parallel;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Scope;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.backend.Task;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One of the ranks of a run. Opening, each commit, truncating and closing are {@link Rounds} that all ranks take part in. */
abstract class RankBackend extends PartBackend {
    final Rounds rounds;
    final PartFormat format;
    final PartStore store;

    RankBackend(Location location, FormatContext context, Outline outline, Limits limits, Rounds rounds) {
        super(location, context, outline, limits);
        this.rounds = rounds;
        format = location.format().parts();
        store = new PartStore(
                format,
                context,
                rounds.directory(),
                "rank" + context.options().rank().number(),
                outline.encoding() == Encoding.FILE);
    }

    /** Returns the published series, to read from. */
    abstract Backend published();

    /** Stores a batch's changes to the root, and publishes its commits. */
    abstract void publish(List<Task> rootChanges, List<Draft> commits);

    abstract void truncate(String step, long index);

    static String commitStep(Draft draft) {
        return "commit iteration " + Long.toUnsignedString(draft.index());
    }

    static String assemblyStep(Draft draft) {
        return "assemble iteration " + Long.toUnsignedString(draft.index());
    }

    final void run(byte[] chore) {
        if (chore.length > 0) {
            format.run(context, rounds.directory(), chore);
        }
    }

    @Override
    public final <T> T inspect(Scope scope, String path, Function<ScopeView, T> question) {
        return published().inspect(scope, path, question);
    }

    @Override
    public final void execute(List<Task> batch) {
        List<Task> reads = new ArrayList<>();
        List<Task> rootChanges = new ArrayList<>();
        for (Task task : batch) {
            if (task instanceof Task.ReadBox) {
                reads.add(task);
            } else if (task.scope().isRoot()) {
                rootChanges.add(task);
            }
        }
        if (reads.size() < batch.size()) {
            together(() -> publish(rootChanges, store.store(batch)));
        }
        if (!reads.isEmpty()) {
            published().execute(reads);
        }
    }

    @Override
    public final void truncateAfter(long index) {
        together(() -> truncate("truncate after iteration " + Long.toUnsignedString(index), index));
    }

    private void together(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            rounds.fail(e);
            throw e;
        }
    }
}
