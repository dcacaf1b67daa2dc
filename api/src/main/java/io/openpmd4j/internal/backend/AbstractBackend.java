package io.openpmd4j.internal.backend;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.plan.ReadPlanner;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What both backends do alike: they split a batch into its changes and its loads. */
abstract class AbstractBackend implements Backend {
    final Location location;
    final FormatContext context;
    final TaskReplay drafts = new TaskReplay();

    private final Map<Long, PartFormat.Assembly> assemblies = new ConcurrentHashMap<>();

    AbstractBackend(Location location, FormatContext context) {
        this.location = location;
        this.context = context;
    }

    abstract void store(TaskReplay.Work work);

    abstract ContainerWriter writerOf(Draft iteration);

    @Override
    public void adoptParts(long index, PartFormat.Assembly assembly) {
        assemblies.put(index, assembly);
    }

    @Override
    public void requireEditable(Scope scope) {
        if (location.storage().isRemote()) {
            throw new UnsupportedFeatureException("an object store cannot replace what it has in one step; convert the"
                            + " series to a local one, edit that, and convert it back")
                    .at(path().toString());
        }
        if (!location.format().edits()) {
            throw new UnsupportedFeatureException("the " + name() + " backend cannot edit what it has stored")
                    .at(path().toString());
        }
    }

    @Override
    public String name() {
        return location.format().name();
    }

    @Override
    public Path path() {
        return location.path();
    }

    @Override
    public void execute(List<Task> batch) {
        if (batch.size() == 1 && batch.get(0) instanceof Task.ReadBox read) {
            loadAlone(read);
            return;
        }
        List<Task.ReadBox> reads = new ArrayList<>();

        for (Task task : batch) {
            if (task instanceof Task.ReadBox read) {
                reads.add(read);
            }
        }
        if (reads.size() < batch.size()) {
            TaskReplay.Work work = drafts.apply(batch);
            if (!assemblies.isEmpty()) {
                adoptWhereDue(work);
            }
            store(work);
        }
        if (!reads.isEmpty()) {
            loadTogether(reads);
        }
    }

    private void adoptWhereDue(TaskReplay.Work work) {
        work.discards.forEach(draft -> assemblies.remove(draft.index()));
        List<Draft> due = new ArrayList<>(work.writes.keySet());
        due.addAll(work.commits);
        for (Draft draft : due) {
            PartFormat.Assembly assembly = draft.isRoot() ? null : assemblies.remove(draft.index());
            if (assembly != null) {
                writerOf(draft).adopt(draft, assembly);
            }
        }
    }

    private void loadTogether(List<Task.ReadBox> reads) {
        Map<List<Object>, List<Task.ReadBox>> byDataset = new LinkedHashMap<>();
        long bytes = 0;
        for (Task.ReadBox read : reads) {
            byDataset
                    .computeIfAbsent(List.of(read.scope(), read.identity(), read.path()), key -> new ArrayList<>(1))
                    .add(read);
            bytes += read.into().byteCount();
        }
        context.workers().forEach(List.copyOf(byDataset.values()), bytes, together -> {
            try {
                load(together);
            } catch (OpenPmdException e) {
                // A damaged chunk must fail only the loads that touch it.
                together.forEach(this::loadAlone);
            }
        });
    }

    private void loadAlone(Task.ReadBox read) {
        try {
            load(List.of(read));
        } catch (OpenPmdException e) {
            read.outcome().completeExceptionally(e);
        }
    }

    /** Runs loads of one dataset. */
    private void load(List<Task.ReadBox> reads) {
        Task.ReadBox first = reads.get(0);
        inspect(first.scope(), first.path(), view -> {
            if (view.identity() != first.identity()) {
                throw Identities.rewritten();
            }
            StoredDataset dataset = view.dataset(first.path());
            List<Slab> targets = new ArrayList<>(reads.size());
            for (Task.ReadBox read : reads) {
                if (dataset.type() != read.into().type()
                        || !dataset.shape().contains(read.into().box())) {
                    throw new DamagedDataException("the dataset was replaced while it was being read");
                }
                targets.add(read.into());
            }
            if (targets.size() == 1) {
                dataset.read(first.into());
            } else {
                ReadPlanner.read(dataset, targets, context.workers());
            }
            view.requireIntact();
            return dataset;
        });
        for (Task.ReadBox read : reads) {
            read.outcome().complete(read.into());
        }
    }
}
