package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.IterationFinder;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.Scope;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A container that is open for reading, with its iterations found. Errors that leave it name the file. */
final class OpenContainer implements AutoCloseable {
    private static final int CACHE_BYTES = 512 << 10;

    /** Queries for metadata come in bursts, which share one look at the file. Each load has its own. */
    private static final long CHECK_NANOS = 200_000;

    private final Path file;
    private final Consumer<Problem> problems;
    private final ContainerReader reader;
    private final ReadableStorage storage;
    private final boolean grows;
    private final ParsedNode.Links links = new ParsedNode.Links();
    private final LruCache<Scope, ScopeView> views = new LruCache<>(CACHE_BYTES);
    /** The latest iteration that took long to parse. Two such would push each other out of the budget at every query. */
    private volatile SoftReference<@Nullable ScopeView> costly = new SoftReference<>(null);

    private ParsedNode root;
    private long fingerprint;
    private long overwrites;
    private volatile long checkedAt = System.nanoTime();
    private @Nullable SeriesLayout layout;

    /** @param grows whether iterations may be added to the file, so that its size and time say nothing about those it has */
    OpenContainer(Format format, FormatContext context, Path file, boolean grows) {
        this.file = file;
        this.grows = grows;
        storage = context.storage();
        problems = context.problems();
        try {
            Location.prefetch(storage, format, file);
            FileStatus status = context.storage().status(file);
            fingerprint = grows ? status.key() : status.fingerprint();
            reader = format.open(context, file);
        } catch (OpenPmdException e) {
            throw e.at(file.toString());
        }
        try {
            root = new ParsedNode(reader.root(), links);
            layout = IterationFinder.find(view(Scope.ROOT, 0), storage.isRemote() && grows);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e.at(file.toString()), this::close);
        }
    }

    /** Takes over a step of a stream, whose number stands in for the status of a file. */
    OpenContainer(ContainerReader step, FormatContext context, Path stream, long number) {
        file = stream;
        grows = false;
        storage = context.storage();
        problems = context.problems();
        fingerprint = number;
        reader = step;
        try {
            root = new ParsedNode(reader.root(), links);
            layout = IterationFinder.find(view(Scope.ROOT, 0), false);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e.at(file.toString()), this::close);
        }
    }

    boolean losesTextLists() {
        return reader.losesTextLists();
    }

    SeriesLayout layout() {
        return requireNonNull(layout);
    }

    boolean writerActive() {
        return reader.writerActive();
    }

    /** No other thread may use the container meanwhile. */
    void refresh() {
        try {
            try {
                reader.requireIntact(root.node, grows);
            } catch (StorageException writtenOver) {
                overwrites++;
            }
            // Iterations without an identity of their own are others once the file is.
            fingerprint = Identities.mix(overwrites, storage.status(file).key());
            reader.refresh();
            clearCaches();
            root = new ParsedNode(reader.root(), links);
            layout = IterationFinder.find(view(Scope.ROOT, 0), storage.isRemote() && grows);
        } catch (OpenPmdException e) {
            throw e.at(file.toString());
        }
    }

    /** Runs a query on a scope; {@code storedIndex} is the iteration's index inside this container. */
    <T> T inspect(Scope scope, long storedIndex, String path, Function<ScopeView, T> query) {
        try {
            ScopeView view = null;
            T result;
            try {
                view = view(scope.kind() == Scope.Kind.ITERATION ? scope : Scope.ROOT, storedIndex);
                result = query.apply(view);
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                requireIntact(view != null ? view.top() : root);
                throw e;
            }
            if (System.nanoTime() - checkedAt > CHECK_NANOS) {
                requireIntact(view.top());
            }
            return result;
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException e) {
            OpenPmdException placed = e.at(place(scope, path));
            problems.accept(Problem.error(placed.place(), placed.reason()));
            throw placed;
        }
    }

    /** Looks an iteration up afresh, and returns its identity; nothing if it is gone. */
    OptionalLong identityOf(long storedIndex) {
        ParsedNode top = layout().indices().contains(storedIndex) ? parseIteration(storedIndex) : null;
        return top == null ? OptionalLong.empty() : OptionalLong.of(identityOf(top));
    }

    String place(Scope scope, String path) {
        return scope.describe(file, path);
    }

    void requireIntact(ParsedNode top) {
        long now = System.nanoTime();
        reader.requireIntact(top.node, grows);
        checkedAt = now;
    }

    void report(Problem problem) {
        problems.accept(problem);
    }

    /** Keeps a view for the next query, or notes that it has grown. */
    void keep(ScopeView view) {
        views.put(view.scope(), view, view.footprint());
    }

    @Override
    public void close() {
        clearCaches();
        reader.close();
    }

    private ScopeView view(Scope scope, long storedIndex) {
        ScopeView view = views.get(scope);
        if (view != null) {
            return view;
        }
        view = costly.get();
        if (view != null && view.scope().equals(scope)) {
            return view;
        }
        if (scope.isRoot()) {
            view = new ScopeView(this, scope, "", root, 0);
        } else {
            String prefix = layout().pathOf(storedIndex);
            ParsedNode top = parseIteration(storedIndex);
            if (top == null) {
                throw Identities.rewritten();
            }
            requireIntact(top);
            view = new ScopeView(this, scope, prefix, top, identityOf(top));
            if (top.node.footprint() > CACHE_BYTES) {
                costly = new SoftReference<>(view);
            }
        }
        keep(view);
        return view;
    }

    private @Nullable ParsedNode parseIteration(long storedIndex) {
        return view(Scope.ROOT, 0).parse(layout().pathOf(storedIndex));
    }

    private long identityOf(ParsedNode top) {
        return top.node instanceof StoredGroup group ? group.identity(fingerprint) : fingerprint;
    }

    private void clearCaches() {
        views.clear();
        costly.clear();
        links.first.clear();
    }
}
