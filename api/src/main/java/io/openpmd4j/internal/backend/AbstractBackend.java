package io.openpmd4j.internal.backend;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.ArrayList;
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
    public String name() {
        return location.format().name();
    }

    @Override
    public Path path() {
        return location.path();
    }

    @Override
    public void execute(List<Task> batch) {
        List<Task.ReadBox> reads = new ArrayList<>();
        long bytes = 0;
        for (Task task : batch) {
            if (task instanceof Task.ReadBox read) {
                reads.add(read);
                bytes += read.into().byteCount();
            }
        }
        if (reads.size() < batch.size()) {
            TaskReplay.Work work = drafts.apply(batch);
            if (!assemblies.isEmpty()) {
                adoptWhereDue(work);
            }
            store(work);
        }
        context.workers().forEach(reads, bytes, this::load);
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

    private void load(Task.ReadBox read) {
        try {
            read.outcome().complete(inspect(read.scope(), read.path(), view -> {
                if (view.identity() != read.identity()) {
                    throw Identities.rewritten();
                }
                StoredDataset dataset = view.dataset(read.path());
                if (dataset.type() != read.into().type()
                        || !dataset.shape().contains(read.into().box())) {
                    throw new DamagedDataException("the dataset was replaced while it was being read");
                }
                dataset.read(read.into());
                return read.into();
            }));
        } catch (OpenPmdException e) {
            read.outcome().completeExceptionally(e);
        }
    }
}
