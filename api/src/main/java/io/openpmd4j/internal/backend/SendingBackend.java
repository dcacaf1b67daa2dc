package io.openpmd4j.internal.backend;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** A series that sends each committed iteration to the readers of a stream, and keeps none. */
final class SendingBackend extends AbstractBackend {
    private final Encoding encoding;
    private final StreamFormat.Sender sender;
    private final RepeatedRoot repeatedRoot;
    private final IndexSet committed = new IndexSet();
    private boolean rootIsUnsent;

    private SendingBackend(Location location, FormatContext context, Encoding encoding, StreamFormat.Sender sender) {
        super(location, context);
        this.encoding = encoding;
        this.sender = sender;
        repeatedRoot = new RepeatedRoot(location.format(), sender.limits());
    }

    static OpenSeries open(Location found, Options options) {
        MeteredStorage storage = new MeteredStorage(found.storage());
        Location location = found.through(storage);
        Encoding encoding = Locator.encodingOf(location, options);
        ProblemLog problems = new ProblemLog();
        FormatContext context = new FormatContext(storage, options, problems);
        StreamFormat streams = location.format().streams();
        storage.createDirectories(location.directory());
        WritableStorage.Lock lock = location.lock();
        try {
            if (storage.kind(location.path()) == FileStatus.Kind.DIRECTORY) {
                throw new MisuseException("it is a directory, so no stream can have this name");
            }
            if (!options.overwrite() && storage.kind(location.path()) != FileStatus.Kind.ABSENT) {
                streams.requireReplaceable(storage, location.path());
            }
            location.leftovers().forEach(storage::deleteTree);
            StreamFormat.Sender sender = streams.send(context, location.path(), encoding, storage::countWritten);
            return new OpenSeries(
                    new SendingBackend(location, context, encoding, sender), storage, problems, lock, false);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e.at(location.path().toString()), lock::close);
        }
    }

    @Override
    public boolean isStream() {
        return true;
    }

    @Override
    public long discardedIterations() {
        return sender.discarded();
    }

    @Override
    public Encoding encoding() {
        return encoding;
    }

    @Override
    public String iterationFormat() {
        return encoding == Encoding.VARIABLE ? "/data" : "/data/%T/";
    }

    @Override
    public IndexSet iterations() {
        return committed;
    }

    @Override
    public Set<String> keptPaths() {
        return Set.of();
    }

    @Override
    public void requireEditable(Scope scope) {
        throw new UnsupportedFeatureException("what a stream has sent cannot be changed").at(path().toString());
    }

    @Override
    public Limits limits() {
        return repeatedRoot;
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        throw new MisuseException("the writer of a stream keeps nothing of what it has committed")
                .at(scope.describe(path(), path));
    }

    @Override
    void store(TaskReplay.Work work) {
        rootIsUnsent |= !work.rootChanges.isEmpty();
        List<Piece> rootPieces = work.writes.remove(drafts.root);
        if (rootPieces != null) {
            repeatedRoot.keep(rootPieces);
        }
        work.discards.forEach(sender::abandon);
        for (Draft draft : work.commits) {
            List<Piece> pieces = work.writes.remove(draft);
            sender.send(draft, pieces != null ? pieces : List.of(), drafts.root, repeatedRoot.pieces());
            committed.add(draft.index());
            rootIsUnsent = false;
        }
        work.writes.forEach(sender::write);
    }

    @Override
    ContainerWriter writerOf(Draft iteration) {
        throw new UnsupportedOperationException("a stream has no parts");
    }

    @Override
    public void remove(long first, long last) {
        if (committed.between(first, last).length > 0) {
            throw new UnsupportedFeatureException("an iteration that was sent cannot be taken back");
        }
    }

    @Override
    public boolean refresh() {
        throw new UnsupportedOperationException("only a reader follows a series");
    }

    @Override
    public void close() {
        sender.close();
        if (rootIsUnsent && committed.size() > 0) {
            warn("the root was changed after the last iteration, and no reader has seen that");
        }
        if (sender.discarded() > 0) {
            warn(sender.discarded() + " of " + committed.size()
                    + " iterations were discarded, because the queue was full or no reader was there");
        }
    }

    private void warn(String message) {
        context.problems().accept(Problem.warning(path().toString(), message));
    }
}
