package io.openpmd4j.internal.parts;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.options.StorageOptions;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The directory in which tasks leave the parts of one iteration, as {@code part.<number>}. Its name is random, so nothing
 * that was meant for another run, or for an earlier try at the iteration, lands in it; once it is gone, late tasks fail.
 *
 * @param series the absolute path of the series
 * @param name its name inside the series' hidden directory
 * @param remote how to reach the object store; null for a file system
 */
public record SharedDirectory(
        String series,
        String backend,
        Encoding encoding,
        String iterationFormat,
        Durability durability,
        boolean plainTree,
        long index,
        String name,
        @Nullable StorageOptions remote)
        implements Serializable {
    private static final String PART = "part.";
    private static final String DONE = "done.";
    private static final String OPEN = "open";

    /** Creates the directory, for the holder of the series' lock. */
    public static SharedDirectory create(OpenSeries series, Options options, long index) {
        Backend backend = series.backend();
        SharedDirectory shared = new SharedDirectory(
                backend.path().toAbsolutePath().toString(),
                backend.name(),
                backend.encoding(),
                backend.iterationFormat(),
                options.durability(),
                options.plainTree(),
                index,
                MessageFile.uniqueName(),
                series.storage().isRemote() ? options.storage() : null);
        Location location = shared.locate(series.storage());
        try {
            location.format().parts();
        } catch (OpenPmdException e) {
            throw e.at(backend.path().toString());
        }
        location.output().createDirectories(shared.pathIn(location));
        if (shared.remote != null) {
            // An object store has no empty directories.
            location.output().create(shared.pathIn(location).resolve(OPEN)).close();
            location.output().share(shared.pathIn(location), OPEN);
        }
        return shared;
    }

    /** Returns what the driver must run, apart from any batch, before the first attempt; null if there is nothing. */
    public @Nullable Runnable preparation(Backend backend) {
        Location location = locate();
        return location.pattern() == null && location.format().parts().sharesContainer()
                ? () -> backend.shareContainer(pathIn(location))
                : null;
    }

    /** Returns a task's options with those that the driver decides. */
    public Options overrule(Options options) {
        return options.withDurability(durability)
                .withPlainTree(plainTree)
                .withBatch(1)
                .withBackground(false)
                .withRank(Rank.of(0, 1));
    }

    /** Starts an attempt at a part. */
    public OpenSeries attempt(int number, Options options) {
        Location found = locate();
        Path directory = existing(found);
        MeteredStorage storage = new MeteredStorage(found.storage());
        ProblemLog problems = new ProblemLog();
        return new TaskPartBackend(
                        found.through(storage),
                        new FormatContext(storage, options, problems),
                        new PartBackend.SeriesInfo(encoding, iterationFormat, new IndexSet(), Set.of()),
                        directory,
                        directory.resolve(PART + number))
                .toOpenSeries(storage, problems, false);
    }

    /** Joins the trees of the parts below {@code count}, which must be all that there are. Changes nothing. */
    public JoinedTree join(int count, WritableStorage storage) {
        Path directory = existing(locate(storage));
        Set<String> present = new HashSet<>(storage.list(directory));
        present.removeIf(file -> !file.startsWith(PART));
        List<String> missing = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            if (!present.remove(PART + number)) {
                missing.add(Integer.toString(number));
            }
        }
        if (!missing.isEmpty()) {
            throw new MisuseException("of " + count + " parts these are missing: " + Messages.list(missing))
                    .at(place());
        } else if (!present.isEmpty()) {
            throw new MisuseException(count + " parts are expected, but there is also "
                            + Messages.list(present.stream().sorted().toList()))
                    .at(place());
        }
        JoinedTree tree = new JoinedTree(Locator.pathOf(series), index, "part");
        try {
            for (int number = 0; number < count; number++) {
                tree.add(Manifest.of(MessageFile.read(storage, directory.resolve(PART + number), 0)));
            }
        } catch (OpenPmdException e) {
            throw e.at(series);
        }
        return tree;
    }

    public PartFormat.Assembly plan(JoinedTree tree, FormatContext context, Limits limits) {
        Location location = locate();
        try {
            return tree.plan(location.format().parts(), context, pathIn(location), limits);
        } catch (OpenPmdException e) {
            throw e.at(series);
        }
    }

    /** Runs one assembly step, and leaves a file to say so. */
    public void run(int number, byte[] step) {
        Location location = locate();
        FormatContext context = new FormatContext(location.storage(), overrule(Options.defaults()), problem -> {});
        Path directory = existing(location);
        location.format().parts().run(context, directory, step);
        Path done = directory.resolve(MessageFile.uniqueName());
        location.output().create(done).close();
        location.output().rename(done, directory.resolve(DONE + number));
    }

    /** Runs the assembly in this process, as it must in an object store: the iteration is built on the driver's disk. */
    public void runAll(List<byte[]> steps, FormatContext context) {
        Location location = locate(context.storage());
        for (byte[] step : steps) {
            if (step.length > 0) {
                location.format().parts().run(context, pathIn(location), step);
            }
        }
    }

    /** Refuses to go on after a runner that has left out an assembly step, whose values would read as zero. */
    public void requireDone(int count) {
        Location location = locate();
        long done = location.storage().list(existing(location)).stream()
                .filter(file -> file.startsWith(DONE))
                .count();
        if (done < count) {
            throw new MisuseException("the runner returned with " + done + " of " + count + " tasks done").at(place());
        }
    }

    /** Deletes the directory, first taking it out of the reach of attempts that are still running. */
    public void delete(WritableStorage ofSeries) {
        Location location = locate(ofSeries);
        WritableStorage storage = location.output();
        if (remote != null) {
            storage.deleteTree(pathIn(location));
            return;
        }
        Path away = Staging.beside(pathIn(location));
        if (storage.renamesOpenFiles()) {
            storage.rename(pathIn(location), away);
        } else {
            // A late attempt may have a file open in it.
            storage.deleteTree(pathIn(location));
        }
        storage.deleteTree(away);
        removeParentIfEmpty(storage, away);
    }

    public static void removeParentIfEmpty(WritableStorage storage, Path directory) {
        try {
            storage.delete(Staging.parentOf(directory));
        } catch (StorageException stillInUse) {
            // Whoever leaves it last removes it.
        }
    }

    public String place() {
        return series + ", iteration " + Long.toUnsignedString(index);
    }

    private Location locate() {
        Options options = Options.defaults().withBackend(backend);
        return Locator.toWrite(Locator.pathOf(series), remote == null ? options : options.withStorage(remote));
    }

    /** What the driver has built for an object store is in its own storage alone. */
    private Location locate(ReadableStorage ofSeries) {
        return remote == null ? locate() : locate().through(ofSeries);
    }

    private Path pathIn(Location location) {
        return location.parts().resolve(name);
    }

    private Path existing(Location location) {
        Path directory = pathIn(location);
        if (location.storage().kind(directory) != Kind.DIRECTORY) {
            throw new StorageException(directory + " is not there; the iteration was published or"
                            + " discarded, or this machine does not share the driver's file system")
                    .at(place());
        }
        return directory;
    }
}
