package io.openpmd4j;

import io.openpmd4j.data.EdPic;
import io.openpmd4j.data.IoStatistics;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.backend.ProcessRecord;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.locate.SeriesSearch;
import io.openpmd4j.internal.locate.StagedOutput;
import io.openpmd4j.internal.queue.ExitFlush;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.ranks.Ranks;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.EdPicDefaults;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.RandomAccess;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The output of a simulation: numbered iterations in one file, or in one file each.
 *
 * <pre>{@code
 * try (Series series = Series.open("diags/sim_%T.h5")) {
 *     for (Iteration iteration : series.iterations()) {
 *         double[] ex = iteration.mesh("E").component("x").load().toDoubles();
 *     }
 * }
 * }</pre>
 *
 * <p>In a name, {@code %T} or {@code %06T} stands for the iteration's index, and the extension chooses the backend.
 * Indices are unsigned. Several threads may use one series. Errors are subclasses of {@link OpenPmdException}.
 */
public final class Series implements AutoCloseable {
    private final SeriesState state;
    private final IoHandler handler;
    private final ScopeHandle root;
    private final @Nullable ExitFlush exitFlush;
    private final @Nullable ProcessRecord record;
    private boolean hasLayout;
    private boolean edited;
    private List<String> writtenHosts = List.of();

    private Series(OpenSeries opened, Options options) {
        state = new SeriesState(opened, options);
        state.owner = this;
        handler = state.handler;
        Optional<Path> records = options.statisticsDirectory();
        record = records.isPresent() ? ProcessRecord.in(records.get()) : null;
        root = opened.writable() ? ScopeHandle.writableRoot(state) : ScopeHandle.stored(state, Scope.ROOT);
        state.conformance = opened.writable() && !options.plainTree() ? new Conformance(root) : null;
        hasLayout = opened.continued();
        if (opened.writable() && !opened.continued() && !options.plainTree()) {
            RootDefaults.addAll(root);
            hasLayout = true;
            // Creates the file now, so that a path that cannot be written fails here.
            handler.flush();
        }
        // Ranks must all add the same, and only one process is sure of what it finds stored.
        if (state.conformance != null
                && opened.continued()
                && options.rank().count() == 1
                && state.conformance.declaresEdPic()) {
            state.edPic = new EdPicCompletion(null);
        }
        if (opened.writable() && options.rankTable().isPresent()) {
            writtenHosts = state.backend.hosts(options.rankTable().get());
            RootDefaults.addRankTable(root, writtenHosts);
        }
        for (String key : options.ignoredKeys()) {
            opened.problems().accept(Problem.warning("options", key + " has no effect here"));
        }
        boolean defers = opened.writable() && (options.batch() > 1 || options.background());
        exitFlush = defers && options.flushOnExit() ? new ExitFlush(handler) : null;
    }

    /** Starts a series on a connection, which it then owns. */
    static Series on(OpenSeries opened, Options options) {
        try {
            return new Series(opened, options);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, opened::close);
        }
    }

    /**
     * Returns the path that a series' name stands for, be it a local one or a URL, for the methods that take a path. The text of a
     * URL's path shows neither its password nor its query, and {@link java.nio.file.Files} cannot use it.
     */
    public static Path pathOf(String name) {
        return Locator.pathOf(name);
    }

    /** Opens a series for reading, with the default options. */
    public static Series open(String path) {
        return open(path, Options.defaults());
    }

    /** Opens a series for reading, with the default options. */
    public static Series open(Path path) {
        return open(path, Options.defaults());
    }

    /** Opens a series for reading; see {@link #open(Path, Options)}. */
    public static Series open(String path, Options options) {
        return open(Locator.pathOf(path), options);
    }

    /**
     * Opens a series for reading. This only lists the iterations; everything else is parsed on first touch.
     *
     * @param path a file, a pattern, or a directory that holds one series; one file of a file-based series gives that
     *     iteration alone, and the extension {@code .%E} stands for the one on disk
     */
    public static Series open(Path path, Options options) {
        return on(OpenSeries.toRead(path, options), options);
    }

    /** Creates a series, with the default options. */
    public static Series create(String path) {
        return create(path, Options.defaults());
    }

    /** Creates a series, with the default options. */
    public static Series create(Path path) {
        return create(path, Options.defaults());
    }

    /** Creates a series; see {@link #create(Path, Options)}. */
    public static Series create(String path, Options options) {
        return create(Locator.pathOf(path), options);
    }

    /** Creates a series and any missing directories. An existing one is refused, unless the options say to overwrite it.
     * A name that ends in {@code .sst} starts a stream, which sends each committed iteration to its {@link Follower}s. */
    public static Series create(Path path, Options options) {
        return on(toWrite(path, options, false), options);
    }

    /**
     * Creates a series that appears only when {@code writer} has returned, and not at all if that throws. One that the options
     * say to overwrite stays until then, and may be read meanwhile. In S3, one that replaces none appears iteration by iteration.
     */
    public static void createWhole(Path path, Options options, Consumer<? super Series> writer) {
        if (options.rank().count() > 1) {
            throw new UnsupportedFeatureException("ranks write in place, one whole iteration at a time")
                    .at(path.toString());
        }
        StagedOutput.build(Locator.toWrite(path, options), path, options, staged -> {
            try (Series series = create(staged, options)) {
                writer.accept(series);
            }
        });
    }

    /** Returns whether {@link #create} would find the path taken, or any file of the pattern, be it readable or not. */
    public static boolean exists(Path path, Options options) {
        Location location = Locator.toWrite(path, options);
        try {
            return !location.containers().isEmpty();
        } finally {
            location.storage().release();
        }
    }

    /** Continues a series, or creates it, with the default options. */
    public static Series append(String path) {
        return append(path, Options.defaults());
    }

    /** Continues a series, or creates it, with the default options. */
    public static Series append(Path path) {
        return append(path, Options.defaults());
    }

    /** Continues a series, or creates it; see {@link #append(Path, Options)}. */
    public static Series append(String path, Options options) {
        return append(Locator.pathOf(path), options);
    }

    /**
     * Continues a series that this library or another wrote, or creates it if it is missing. Whatever a killed writer
     * left unfinished is removed. To restart from a checkpoint, call {@link #truncateAfter}.
     */
    public static Series append(Path path, Options options) {
        return on(toWrite(path, options, true), options);
    }

    /** Opens a series to edit it, with the default options. */
    public static Series edit(String path) {
        return edit(path, Options.defaults());
    }

    /** Opens a series to edit it, with the default options. */
    public static Series edit(Path path) {
        return edit(path, Options.defaults());
    }

    /** Opens a series to edit it; see {@link #edit(Path, Options)}. */
    public static Series edit(String path, Options options) {
        return edit(Locator.pathOf(path), options);
    }

    /**
     * Opens a series that must exist for {@link #editIteration} and {@link #editRoot}. It is {@link #append(Path, Options)} for
     * any path that {@link #open(Path, Options)} takes. One file of a file-based series can be edited, but takes no other iteration.
     */
    public static Series edit(Path path, Options options) {
        return toEdit(path, options, false);
    }

    /**
     * Opens a series as {@link #edit(Path, Options)} does, for a dry run. It refuses the same calls and reports the same
     * breaches of the standard, but stores nothing: after its commit an iteration reads as it did before.
     */
    public static Series editDryRun(Path path, Options options) {
        return toEdit(path, options, true);
    }

    private static Series toEdit(Path path, Options options, boolean dryRun) {
        Series series = on(OpenSeries.toEdit(path, options, dryRun), options);
        series.edited = true;
        return series;
    }

    private static OpenSeries toWrite(Path path, Options options, boolean append) {
        if (options.rank().count() > 1 && Locator.toStream(path, options) != null) {
            throw new UnsupportedFeatureException(
                            "ranks cannot send one stream together; give each a stream of its own")
                    .at(path.toString());
        }
        return options.rank().count() > 1
                ? Ranks.toWrite(path, options, append)
                : OpenSeries.toWrite(path, options, append);
    }

    /**
     * Returns a path or a pattern for each series in a directory and in those below it, by the files' names and without hidden
     * ones. What only looks like a series, or is a directory that cannot be read, shows when it is opened. A path that is itself a series,
     * or no directory, gives that path.
     */
    public static List<Path> find(Path directory) {
        return SeriesSearch.find(directory);
    }

    /** Returns the version of this library. */
    public static String libraryVersion() {
        return RootDefaults.libraryVersion();
    }

    /** Returns the series' file, or its pattern. */
    public Path path() {
        return state.backend.path();
    }

    /** Returns the backend's name, such as {@code hdf5}. */
    public String backend() {
        return state.backend.name();
    }

    /** Returns the options with which the series was opened. */
    public Options options() {
        return state.options;
    }

    /** Returns whether the series is sent or received over the network, as one whose name ends in {@code .sst} is. */
    public boolean isStream() {
        return state.backend.isStream();
    }

    /**
     * Returns how many iterations a stream has dropped so far; 0 for files. A writer counts those that it gave to no reader,
     * and a reader those that it has missed since its first.
     */
    public long discardedIterations() {
        return state.backend.discardedIterations();
    }

    /** Returns what the backend can write. */
    public Capabilities capabilities() {
        return Capabilities.of(backend());
    }

    /** Returns how the iterations are laid out. */
    public Encoding encoding() {
        return state.backend.encoding();
    }

    /**
     * Returns the root of the plain tree; in a file-based series, that of the newest readable file. A writer's changes
     * to it are published by the next flush, and its iterations are reached through {@link #iterations}.
     */
    public Group root() {
        return new Group(root, "");
    }

    /** Returns the group with the series' attributes, such as {@code author}: the root, unless the series starts below it. */
    public Group group() {
        return root.isBeingWritten()
                ? root()
                : new Group(root, root.queryStored("", view -> view.layout().seriesPath()));
    }

    /**
     * Sets the recommended attribute {@code author}, by convention a name and an e-mail address. After {@link #edit(Path)} it does
     * so in every file, as {@link #editRoot} does.
     */
    public Series setAuthor(String author) {
        if (edited) {
            editRoot(top -> top.set("author", author));
        } else {
            root().set("author", author);
        }
        return this;
    }

    /** Names the program that writes the series, in place of this library; after {@link #edit(Path)}, in every file. */
    public Series setSoftware(String name, String version) {
        if (edited) {
            editRoot(top -> setSoftware(top, name, version));
        } else {
            setSoftware(root(), name, version);
        }
        return this;
    }

    private static void setSoftware(Group top, String name, String version) {
        top.set("software", name);
        top.set("softwareVersion", version);
    }

    /**
     * Declares the extension ED-PIC. Each later commit gives the meshes and species that are new in its iteration the
     * extension's attributes that they lack. Records then count as those of one real particle, unless {@link
     * ParticleRecord#setWeighting} says otherwise, and a species without {@code weighting} gets a constant one of 1.
     *
     * <p>Without this call, a process that appends to such a series goes on with the methods that were stored last.
     */
    public Series setEdPic(EdPic methods) {
        synchronized (handler) {
            root().setAttribute("openPMDextension", EdPicDefaults.declaredIn(root().attributes()));
            state.edPic = new EdPicCompletion(methods);
        }
        return this;
    }

    /**
     * Returns the host of each rank that wrote the series, by the numbers of {@code Block.writer}; the list is empty if the
     * writer {@linkplain Options#withRankTable recorded} none. After a restart it is that of the last run that recorded one.
     */
    public List<String> rankTable() {
        return writtenHosts.isEmpty() ? root().rankTable() : writtenHosts;
    }

    /** Returns the committed iterations in rising order. The list parses nothing, and does not change. */
    public List<Iteration> iterations() {
        long[] indices = state.indices().toArray();
        class Views extends AbstractList<Iteration> implements RandomAccess {
            @Override
            public Iteration get(int position) {
                return view(indices[position]);
            }

            @Override
            public int size() {
                return indices.length;
            }

            @Override
            public String toString() {
                return "iterations "
                        + Messages.indices(Arrays.stream(indices).boxed().toList());
            }
        }
        return new Views();
    }

    /** Returns whether an iteration is committed. */
    public boolean hasIteration(long index) {
        state.requireOpen();
        return state.opened.writable() ? state.committed.contains(index) : state.backend.has(index);
    }

    /** Returns a committed iteration that must exist. */
    public Iteration iteration(long index) {
        if (!hasIteration(index)) {
            String hint = index == -1
                    ? "; lastIteration gives the last"
                    : state.opened.writable() && state.indices().size() == 0
                            ? "; createIteration starts a new one"
                            : "";
            throw root.misuse(
                    "",
                    "there is no iteration " + Long.toUnsignedString(index) + "; there are: " + state.indices() + hint);
        }
        return view(index);
    }

    /** Returns the committed iteration with the highest index, if there is any. */
    public Optional<Iteration> lastIteration() {
        OptionalLong last = state.indices().last();
        return last.isPresent() ? Optional.of(view(last.getAsLong())) : Optional.empty();
    }

    /**
     * Returns the last iteration that {@linkplain Iteration#isWhole is whole}, if there is any: the one to analyse, or to restart
     * from, after another program was killed while it wrote. The damage of later ones is added to {@link #problems}.
     */
    public Optional<Iteration> lastWholeIteration() {
        List<Iteration> all = iterations();
        for (int position = all.size() - 1; position >= 0; position--) {
            Iteration iteration = all.get(position);
            if (iteration.isWhole()) {
                if (position < all.size() - 1) {
                    state.opened
                            .problems()
                            .accept(Problem.error(
                                    toString(),
                                    "iteration " + Long.toUnsignedString(iteration.index())
                                            + " is the last that is whole"));
                }
                return Optional.of(iteration);
            }
        }
        return Optional.empty();
    }

    /** Opens a new iteration for writing. Several may be open at once; an index that exists is refused. */
    public Iteration createIteration(long index) {
        synchronized (handler) {
            state.requireWritable();
            requireAllFiles();
            if (state.committed.contains(index) || state.openIterations.containsKey(index)) {
                throw root.misuse(
                        "",
                        "iteration " + Long.toUnsignedString(index)
                                + (state.committed.contains(index)
                                        ? " exists already; to restart from an earlier one, call truncateAfter"
                                        : " is open already"));
            }
            if (!hasLayout) {
                RootDefaults.addLayout(root);
                hasLayout = true;
            }
            if (record != null) {
                record.sample();
            }
            ScopeHandle tree = ScopeHandle.newIteration(state, index);
            state.openIterations.put(index, tree);
            Iteration iteration = new Iteration(tree, root);
            if (!state.options.plainTree()) {
                iteration.set("time", BaseRecord.ZERO);
                iteration.set("dt", BaseRecord.ONE);
                iteration.set("timeUnitSI", BaseRecord.ONE);
            }
            return iteration;
        }
    }

    /**
     * Opens a committed iteration to change it, with the calls that write a new one and with {@link Node#removeAttribute} and
     * {@link Group#remove}. Its commit replaces the stored iteration whole or not at all, and copies no array that it has not
     * touched. Until then it can load the stored values, wherever it has stored none of its own.
     *
     * <pre>{@code
     * try (Series series = Series.edit("run.h5"); Iteration iteration = series.editIteration(200)) {
     *     iteration.mesh("E").component("x").setUnitSI(1e9);
     *     iteration.group().remove("meshes/rho");
     *     iteration.commit();
     * }
     * }</pre>
     */
    public Iteration editIteration(long index) {
        synchronized (handler) {
            state.requireWritable();
            if (state.openIterations.containsKey(index)) {
                throw root.misuse("", "iteration " + Long.toUnsignedString(index) + " is open already");
            }
            ScopeHandle tree = ScopeHandle.edited(
                    state,
                    Scope.iteration(iteration(index).index()),
                    state.editor().ofIteration(index));
            state.openIterations.put(index, tree);
            if (state.conformance != null) {
                state.conformance.startEdit(tree);
            }
            return new Iteration(tree, root);
        }
    }

    /**
     * Changes what lies outside the iterations, in every file of the series. The callback gets the root, in which it sets and
     * removes attributes and removes nodes. The changes are stored when it returns, and dropped if it throws.
     *
     * <p>In contrast, what a writer sets through {@link #root} holds from then on: earlier files and steps keep their values.
     */
    public void editRoot(Consumer<? super Group> changes) {
        synchronized (handler) {
            root.changes().editRoot(draft -> changes.accept(new Group(draft, "")));
        }
    }

    /** Opens a new iteration for the tasks of a scheduler to write in parts. HDF5, BP and Zarr can; other backends refuse. */
    public SharedIteration shareIteration(long index) {
        synchronized (handler) {
            if (isStream()) {
                throw new UnsupportedFeatureException("tasks cannot write the parts of a stream").at(toString());
            }
            return new SharedIteration(root, createIteration(index));
        }
    }

    /** Removes the iterations above {@code index}, newest first, as a restart from that checkpoint must. */
    public void truncateAfter(long index) {
        synchronized (handler) {
            requireNoneOpen("truncated");
            if (index != -1) {
                long[] unwanted = state.committed.between(index + 1, -1);
                remove(() -> state.backend.remove(index + 1, -1), unwanted);
            }
        }
    }

    /** Removes one iteration, which must exist and may be damaged. Its index is free again. */
    public void removeIteration(long index) {
        removeIterations(index);
    }

    /** Removes iterations that must all exist. In a series of one file that costs about as much as removing one. */
    public void removeIterations(long... indices) {
        synchronized (handler) {
            requireNoneOpen("cut");
            IndexSet chosen = new IndexSet();
            for (long index : indices) {
                chosen.add(iteration(index).index());
            }
            long[] unwanted = chosen.between(0, -1);
            remove(() -> state.backend.remove(unwanted), unwanted);
        }
    }

    /**
     * Hands everything that is queued to the backend in one call, and waits for it. Waiting commits become visible, and
     * lent arrays are the caller's again. An open iteration stays invisible.
     */
    public void flush() {
        synchronized (handler) {
            state.requireOpen();
            if (state.opened.writable() && !hasLayout && !handler.hasFailed()) {
                // Even a plain tree with nothing in it gets its file.
                root.changes().ensureStored();
            }
            handler.flush();
        }
    }

    /** Returns what has been tolerated, or found damaged, in the parts of the series that were touched so far. */
    public List<Problem> problems() {
        return state.opened.problems().list();
    }

    /** Returns the size of all of the series' files. There is none for many files in a remote place, which would take a request each. */
    public OptionalLong storedBytes() {
        state.requireOpen();
        return SeriesSearch.storedBytes(state.opened.storage(), path());
    }

    /** Returns the I/O of this series so far. */
    public IoStatistics statistics() {
        return handler.statistics(state.opened.storage());
    }

    /** Flushes and closes. Iterations that are still open are discarded, and reported by an error. */
    @Override
    public void close() {
        synchronized (handler) {
            if (!state.markClosed()) {
                return;
            }
            IndexSet open = openIndices();
            Cleanup cleanup = new Cleanup();
            for (ScopeHandle iteration : List.copyOf(state.openIterations.values())) {
                cleanup.run(() -> iteration.end(false));
            }
            cleanup.run(handler::finish).run(state.opened::close);
            if (exitFlush != null) {
                exitFlush.cancel();
            }
            if (record != null) {
                ProcessRecord kept = record;
                cleanup.run(() -> kept.add(statistics(), state.options.rank()));
            }
            cleanup.finish();
            if (open.size() > 0 && !handler.hasFailed()) {
                throw root.misuse(
                        "",
                        "the series was closed with open iterations, which are discarded: " + open
                                + "; call commit() or discard() first");
            }
        }
    }

    @Override
    public String toString() {
        return path().toString();
    }

    /** Looks for new iterations, and returns whether a writer may add more. */
    boolean refresh() {
        state.requireOpen();
        return state.backend.refresh();
    }

    /** Returns the identity that an iteration has in storage now; nothing if it is gone. */
    OptionalLong identityOf(long index) {
        return state.backend.identityOf(index);
    }

    long[] indices() {
        return state.indices().toArray();
    }

    private Iteration view(long index) {
        return new Iteration(ScopeHandle.stored(state, Scope.iteration(index)), root);
    }

    private void requireNoneOpen(String change) {
        state.requireWritable();
        if (!state.openIterations.isEmpty()) {
            throw root.misuse("", "a series cannot be " + change + " while iterations are open: " + openIndices());
        }
    }

    private void requireAllFiles() {
        if (state.backend.isOneOfTheFiles()) {
            throw root.misuse("", "it is one file of a file-based series; name the pattern with %T");
        }
    }

    private void remove(Runnable removal, long[] unwanted) {
        if (unwanted.length > 0) {
            requireAllFiles();
        }
        try {
            handler.runAlone(removal, unwanted);
        } finally {
            for (long index : unwanted) {
                if (!state.backend.iterations().contains(index)) {
                    state.committed.remove(index, index);
                }
            }
        }
    }

    private IndexSet openIndices() {
        IndexSet open = new IndexSet();
        for (long index : state.openIterations.keySet()) {
            open.add(index);
        }
        return open;
    }
}
