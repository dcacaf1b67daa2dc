package io.openpmd4j.internal.parallel;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Connection;
import io.openpmd4j.internal.backend.Scope;
import io.openpmd4j.internal.backend.Task;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.WireOutput;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.storage.Cleanup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rank 0. It writes its parts like any other, and is also the series' one ordinary writer, which publishes for all. */
final class FirstRank extends RankBackend {
    private final Connection series;
    private final Set<String> rootAttributes = new HashSet<>();

    FirstRank(Location location, FormatContext context, Connection series, Rounds rounds) {
        super(
                location,
                context,
                Outline.of(series.backend()),
                new PartLimits(series.backend().limits(), true),
                rounds);
        this.series = series;
    }

    @Override
    Backend published() {
        return series.backend();
    }

    @Override
    void publish(List<Task> rootChanges, List<Draft> commits) {
        for (Task task : rootChanges) {
            if (task instanceof Task.SetAttribute set && set.path().isEmpty()) {
                rootAttributes.add(set.name());
            }
        }
        List<Task> tasks = new ArrayList<>(rootChanges);
        for (Draft draft : commits) {
            assemble(draft, tasks);
            tasks.add(new Task.Commit(Scope.iteration(draft.index())));
            series.backend().execute(tasks);
            tasks = new ArrayList<>();
            rounds.answer(List.of(Rounds.NOTHING));
            store.forget(draft);
        }
        if (!tasks.isEmpty()) {
            series.backend().execute(tasks);
        }
    }

    /** Adds the tasks that build the iteration, and leaves the last round to be answered. */
    private void assemble(Draft draft, List<Task> tasks) {
        JoinedTree tree = new JoinedTree(draft.index(), "rank");
        tree.add(store.finish(draft));
        rounds.gather(commitStep(draft), (manifest, rank) -> tree.add(Manifest.of(manifest)));
        PartFormat.Assembly assembly = tree.plan(format, context, rounds.directory(), limits());
        List<byte[]> chores = assembly.chores();
        if (chores.stream().anyMatch(chore -> chore.length > 0)) {
            rounds.answer(chores.stream()
                    .map(chore -> new WireOutput().bytes(chore).toBytes())
                    .toList());
            run(chores.get(0));
            rounds.gather(assemblyStep(draft));
        }
        tree.foldersInUse().forEach((name, value) -> {
            if (rootAttributes.add(name)) {
                tasks.add(new Task.SetAttribute(Scope.ROOT, "", name, value));
            }
        });
        tasks.addAll(tree.tasks(assembly));
    }

    @Override
    void truncate(String step, long index) {
        rounds.gather(step);
        series.backend().truncateAfter(index);
        rounds.answer(List.of(Rounds.NOTHING));
    }

    @Override
    public void close() {
        new Cleanup().run(store::close).run(() -> rounds.end(series::close)).finish();
    }
}
