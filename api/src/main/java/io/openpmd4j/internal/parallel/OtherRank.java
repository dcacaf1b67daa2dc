package io.openpmd4j.internal.parallel;

import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.Connection;
import io.openpmd4j.internal.backend.Task;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.WireInput;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.storage.Cleanup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank above 0. It writes only its parts, and opens the series itself, as a reader, only if it is asked what is stored. */
final class OtherRank extends RankBackend {
    private @Nullable Connection reader;
    private volatile boolean readerBehind;

    OtherRank(Location location, FormatContext context, Outline outline, Rounds rounds) {
        super(location, context, outline, new PartLimits(location.format().limits(outline.encoding()), false), rounds);
    }

    @Override
    synchronized Backend published() {
        boolean behind = readerBehind;
        readerBehind = false;
        if (reader == null) {
            reader = Connection.toRead(location, context.options());
        } else if (behind) {
            reader.backend().refresh();
        }
        return reader.backend();
    }

    @Override
    void publish(List<Task> rootChanges, List<Draft> commits) {
        for (Draft draft : commits) {
            byte[] answer = rounds.ask(commitStep(draft), store.finish(draft).toBytes());
            if (answer.length > 0) {
                run(new WireInput(answer).bytes());
                rounds.ask(assemblyStep(draft), Rounds.NOTHING);
            }
            readerBehind = true;
            iterations().add(draft.index());
            store.forget(draft);
        }
    }

    @Override
    void truncate(String step, long index) {
        closeReader();
        rounds.ask(step, Rounds.NOTHING);
        iterations().removeAfter(index);
    }

    private synchronized void closeReader() {
        Connection open = reader;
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
                .run(rounds::leave)
                .finish();
    }
}
