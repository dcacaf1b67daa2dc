package io.openpmd4j.internal.ranks;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.parts.PartBackend;
import io.openpmd4j.internal.parts.PartStore;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One of the ranks of a run. Opening, each commit, truncating and closing are rounds of the {@link FileCoordinator}, which need all ranks. */
abstract class RankBackend extends PartBackend {
    final FileCoordinator coordinator;
    final PartFormat format;
    final PartStore store;

    RankBackend(Location location, FormatContext context, SeriesInfo info, Limits limits, FileCoordinator coordinator) {
        super(location, context, info, limits);
        this.coordinator = coordinator;
        format = location.format().parts();
        store = new PartStore(
                format,
                context,
                coordinator.directory(),
                "rank" + context.options().rank().number(),
                info.encoding() == Encoding.FILE);
    }

    /** Returns the published series, to read from. */
    abstract Backend published();

    /** Stores a batch's changes to the root, and publishes its commits. */
    abstract void publish(List<Task> rootChanges, List<Draft> commits);

    abstract void removeTogether(String action, long first, long last);

    static String commitAction(Draft draft) {
        return "commit iteration " + Long.toUnsignedString(draft.index());
    }

    static String assembleAction(Draft draft) {
        return "assemble iteration " + Long.toUnsignedString(draft.index());
    }

    final void runAssemblyStep(byte[] step) {
        if (step.length > 0) {
            format.run(context, coordinator.directory(), step);
        }
    }

    @Override
    public final <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        return published().inspect(scope, path, query);
    }

    @Override
    public void countSpecies(long index, List<SpeciesCount> species) {
        store.countSpecies(index, species);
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
    public final void remove(long first, long last) {
        String action = first == last
                ? "remove iteration " + Long.toUnsignedString(first)
                : "truncate after iteration " + Long.toUnsignedString(first - 1);
        together(() -> removeTogether(action, first, last));
    }

    /** Runs a round. If that fails, the other ranks are told. */
    private void together(Runnable round) {
        try {
            inSeries(round);
        } catch (RuntimeException | Error e) {
            coordinator.fail(e);
            throw e;
        }
    }

    /** Gives the series as the place of an error that has none, such as a timeout. */
    final void inSeries(Runnable work) {
        try {
            work.run();
        } catch (OpenPmdException e) {
            throw e.place().isEmpty() ? e.at(path().toString()) : e;
        }
    }
}
