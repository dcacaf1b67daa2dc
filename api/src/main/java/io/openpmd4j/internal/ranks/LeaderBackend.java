package io.openpmd4j.internal.ranks;

import com.google.common.collect.Lists;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.parts.JoinedTree;
import io.openpmd4j.internal.parts.Manifest;
import io.openpmd4j.internal.parts.PartLimits;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.wire.WireOutput;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rank 0. It writes its parts like any other, and is also the series' one ordinary writer, which publishes for all. */
final class LeaderBackend extends RankBackend {
    private final OpenSeries series;
    private final List<String> otherHosts;
    private final Set<String> rootAttributes = new HashSet<>();

    LeaderBackend(
            Location location,
            FormatContext context,
            OpenSeries series,
            FileCoordinator coordinator,
            List<String> otherHosts) {
        super(
                location,
                context,
                SeriesInfo.of(series.backend()),
                new PartLimits(series.backend().limits(), true),
                coordinator);
        this.series = series;
        this.otherHosts = otherHosts;
    }

    @Override
    public List<String> hosts(String own) {
        return Lists.asList(own, otherHosts.toArray(String[]::new));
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
            coordinator.answer(List.of(FileCoordinator.NOTHING));
            store.forget(draft);
        }
        if (!tasks.isEmpty()) {
            series.backend().execute(tasks);
        }
    }

    /** Adds the tasks that build the iteration, and leaves the last round to be answered. */
    private void assemble(Draft draft, List<Task> tasks) {
        JoinedTree tree = new JoinedTree(path(), draft.index(), "rank");
        tree.add(store.finish(draft));
        coordinator.gather(commitAction(draft), (manifest, rank) -> tree.add(Manifest.of(manifest)));
        PartFormat.Assembly assembly = tree.plan(format, context, coordinator.directory(), limits());
        List<byte[]> steps = assembly.steps();
        if (steps.stream().skip(1).anyMatch(step -> step.length > 0)) {
            coordinator.answer(steps.stream()
                    .map(step -> new WireOutput().bytes(step).toBytes())
                    .toList());
            runAssemblyStep(steps.get(0));
            coordinator.gather(assembleAction(draft));
        } else {
            runAssemblyStep(steps.get(0));
        }
        tree.foldersInUse().forEach((name, value) -> {
            if (rootAttributes.add(name)) {
                tasks.add(new Task.SetAttribute(Scope.ROOT, "", name, value));
            }
        });
        series.backend().adoptParts(draft.index(), assembly);
        tasks.addAll(tree.tasks());
    }

    @Override
    void removeTogether(String action, long first, long last) {
        coordinator.gather(action);
        series.backend().remove(first, last);
        coordinator.answer(List.of(FileCoordinator.NOTHING));
    }

    @Override
    public void close() {
        new Cleanup()
                .run(store::close)
                .run(() -> inSeries(() -> coordinator.end(series::close)))
                .finish();
    }
}
