package io.openpmd4j.internal.ranks;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.parts.PartLimits;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.wire.WireInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank above 0. It writes only its parts, and opens the series itself, as a reader, only if it is asked what is stored. */
final class MemberBackend extends RankBackend {
    private @Nullable OpenSeries reader;
    private volatile boolean readerBehind;

    MemberBackend(Location location, FormatContext context, SeriesInfo info, FileCoordinator coordinator) {
        super(location, context, info, new PartLimits(location.format().limits(info.encoding()), false), coordinator);
    }

    @Override
    synchronized Backend published() {
        boolean behind = readerBehind;
        readerBehind = false;
        if (reader == null) {
            reader = OpenSeries.toRead(location, context.options());
        } else if (behind) {
            reader.backend().refresh();
        }
        return reader.backend();
    }

    @Override
    void publish(List<Task> rootChanges, List<Draft> commits) {
        for (Draft draft : commits) {
            byte[] answer =
                    coordinator.ask(commitAction(draft), store.finish(draft).toBytes());
            if (answer.length > 0) {
                runAssemblyStep(new WireInput(answer).bytes());
                coordinator.ask(assembleAction(draft), FileCoordinator.NOTHING);
            }
            readerBehind = true;
            iterations().add(draft.index());
            store.forget(draft);
        }
    }

    @Override
    void removeTogether(String action, long first, long last) {
        closeReader();
        coordinator.ask(action, FileCoordinator.NOTHING);
        iterations().remove(first, last);
    }

    private synchronized void closeReader() {
        OpenSeries open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        new Cleanup()
                .run(this::closeReader)
                .run(store::close)
                .run(() -> inSeries(coordinator::leave))
                .finish();
    }
}
