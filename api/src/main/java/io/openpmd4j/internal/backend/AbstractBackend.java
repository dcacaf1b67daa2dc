package io.openpmd4j.internal.backend;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.locate.Location;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What both backends do alike: they split a batch into its changes and its loads. */
abstract class AbstractBackend implements Backend {
    final Location location;
    final FormatContext context;
    final Drafts drafts = new Drafts();

    AbstractBackend(Location location, FormatContext context) {
        this.location = location;
        this.context = context;
    }

    abstract void store(Drafts.Work work);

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
            store(drafts.apply(batch));
        }
        context.workers().forEach(reads, bytes, this::load);
    }

    private void load(Task.ReadBox read) {
        try {
            read.outcome().complete(inspect(read.scope(), read.path(), view -> {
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
