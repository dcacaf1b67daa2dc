package io.openpmd4j.internal.backend;

import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.locate.StagedReplacement;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.RankTable;
import io.openpmd4j.internal.storage.DryRunStorage;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A series that has been opened: its backend, and what lives and ends with it.
 *
 * @param lock null when reading
 * @param continued whether a writer found the series there already
 */
public record OpenSeries(
        Backend backend,
        MeteredStorage storage,
        ProblemLog problems,
        WritableStorage.@Nullable Lock lock,
        boolean continued)
        implements AutoCloseable {
    public static OpenSeries toRead(Path path, Options options) {
        return toRead(Locator.toRead(path, options), options);
    }

    public static OpenSeries toRead(Location found, Options options) {
        try {
            return read(found, options);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, found.storage()::release);
        }
    }

    private static OpenSeries read(Location found, Options options) {
        MeteredStorage storage = new MeteredStorage(found.storage());
        Location location = found.through(storage);
        ProblemLog problems = new ProblemLog();
        FormatContext context = new FormatContext(storage, options, problems);
        if (location.pattern() == null) {
            return new OpenSeries(SingleFileBackend.open(location, context), storage, problems, null, false);
        }
        Backend backend = new FilePerIterationBackend(location, context, true);
        if (!storage.isRemote() && backend.iterations().size() == 0) {
            throw Locator.noMatch(found.storage(), location.pattern());
        }
        return new OpenSeries(backend, storage, problems, null, false);
    }

    /** Creates a series or, with {@code append}, continues it if it exists. */
    public static OpenSeries toWrite(Path path, Options options, boolean append) {
        return toWrite(path, options, append, null);
    }

    /** Lets {@code rendezvous} take over the directory of parts, once the lock is held and before anything changes. */
    public static OpenSeries toWrite(
            Path path, Options options, boolean append, @Nullable Consumer<Location> rendezvous) {
        Location stream = Locator.toStream(path, options);
        if (stream != null) {
            return SendingBackend.open(stream, options);
        }
        return toWrite(Locator.toWrite(path, options), options, append, rendezvous, false);
    }

    /** Continues a series that is found as a reader finds it. In a dry run, nothing of it changes. */
    public static OpenSeries toEdit(Path path, Options options, boolean dryRun) {
        if (options.rank().count() > 1) {
            throw new UnsupportedFeatureException("a series is edited by one writer; open it without a rank")
                    .at(path.toString());
        }
        Locator.requireWritable(Storages.restoreUrl(path));
        Location found = Locator.toRead(path, options);
        try {
            // The path may have been that of an archive with one series in it.
            Locator.requireWritable(found.path());
            if (found.pattern() != null && found.containers().isEmpty()) {
                throw Locator.noMatch(found.storage(), found.pattern());
            }
        } finally {
            found.storage().release();
        }
        Location output = Storages.isUrl(found.path())
                ? Locator.toWrite(found.path(), options)
                : found.through(Storages.toWrite(found.path()));
        if (!dryRun) {
            return toWrite(output, options, true, null, true);
        }
        OpenSeries opened = toWrite(output.through(new DryRunStorage(output.storage())), options, true, null, true);
        return new OpenSeries(
                new DryRunBackend(opened.backend), opened.storage, opened.problems, opened.lock, opened.continued);
    }

    private static OpenSeries toWrite(
            Location found, Options options, boolean append, @Nullable Consumer<Location> rendezvous, boolean editing) {
        MeteredStorage storage = new MeteredStorage(found.storage());
        Location location = found.through(storage);
        Encoding encoding = Locator.encodingOf(location, options);
        ProblemLog problems = new ProblemLog();
        FormatContext context = new FormatContext(storage, options, problems);
        for (Path changed : storage.createDirectories(location.directory())) {
            if (context.sync()) {
                storage.syncDirectory(changed);
            }
        }
        WritableStorage.Lock lock = location.lock();
        try {
            storage.guardWith(lock);
            if (rendezvous != null) {
                location.shutOutOldWriters(context);
                rendezvous.accept(location);
            }
            new StagedReplacement(location).recover();
            boolean continued = append && !location.containers().isEmpty();
            if (!continued) {
                for (Path container : location.containersToReplace(options.overwrite())) {
                    location.delete(container, context.sync());
                }
            }
            for (Path leftover : location.leftovers()) {
                if (rendezvous == null || !leftover.equals(location.parts())) {
                    location.deleteLeftover(leftover, context);
                }
            }
            return new OpenSeries(
                    writingBackend(location, context, encoding, continued, editing),
                    storage,
                    problems,
                    lock,
                    continued);
        } catch (RuntimeException e) {
            throw Cleanup.after(Cleanup.after(e, lock::close), storage::release);
        }
    }

    private static Backend writingBackend(
            Location location, FormatContext context, Encoding encoding, boolean continued, boolean editing) {
        if (location.pattern() != null) {
            FilePerIterationBackend backend = new FilePerIterationBackend(location, context, false);
            try {
                if (continued) {
                    backend.inheritRoot();
                }
                return backend;
            } catch (OpenPmdException e) {
                throw Cleanup.after(e, backend::close);
            }
        }
        try {
            return continued
                    ? SingleFileBackend.append(location, context, editing)
                    : SingleFileBackend.create(location, context, encoding);
        } catch (OpenPmdException e) {
            throw e.at(location.path().toString());
        }
    }

    /** Removes the rank table of a continued container, unless it has just these hosts. No batch may be running. */
    public void removeOtherRankTable(List<String> hosts) {
        if (!backend.keptPaths().contains(RankTable.NAME)) {
            return;
        }
        List<String> stored = backend.inspect(Scope.ROOT, RankTable.NAME, view -> {
            StoredDataset table = view.kind(RankTable.NAME) == Tree.Kind.DATASET ? view.dataset(RankTable.NAME) : null;
            if (table == null || !RankTable.fits(table.type(), table.shape())) {
                throw new MisuseException("it is no rank table, and so is not replaced by one; remove it first")
                        .at(Scope.ROOT.describe(backend.path(), RankTable.NAME));
            }
            Values rows = Values.allocate(table.type(), table.shape().count());
            table.read(Slab.of(table.shape(), rows));
            return RankTable.decode(rows, table.shape());
        });
        if (!stored.equals(hosts)) {
            backend.planRootChanges(List.of(new RootChange(RankTable.NAME, null, null)))
                    .run();
        }
    }

    public boolean writable() {
        return lock != null;
    }

    @Override
    public void close() {
        try (lock) {
            backend.close();
        } finally {
            storage.release();
        }
    }
}
