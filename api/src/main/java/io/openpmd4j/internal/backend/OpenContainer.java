package io.openpmd4j.internal.backend;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.IterationFinder;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.Scope;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;

/** A container that is open for reading, with its iterations found. Errors that leave it name the file. */
final class OpenContainer implements AutoCloseable {
    private final Path file;
    private final Consumer<Problem> problems;
    private final ContainerReader reader;
    private NodeCache nodes;
    private SeriesLayout layout;

    OpenContainer(Format format, FormatContext context, Path file) {
        this.file = file;
        problems = context.problems();
        try {
            reader = format.open(context, file);
        } catch (OpenPmdException e) {
            throw e.at(file.toString());
        }
        try {
            nodes = new NodeCache(reader.root());
            layout = findIterations(nodes);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e.at(file.toString()), reader::close);
        }
    }

    SeriesLayout layout() {
        return layout;
    }

    boolean writerActive() {
        return reader.writerActive();
    }

    /** No other thread may use the container meanwhile. */
    void refresh() {
        try {
            reader.refresh();
            nodes = new NodeCache(reader.root());
            layout = findIterations(nodes);
        } catch (OpenPmdException e) {
            throw e.at(file.toString());
        }
    }

    /** Answers a question about a scope; {@code storedIndex} is the iteration's index inside this container. */
    <T> T inspect(Scope scope, long storedIndex, String path, Function<ScopeView, T> query) {
        try {
            String prefix = scope.kind() == Scope.Kind.ITERATION ? layout.pathOf(storedIndex) : "";
            return query.apply(new ScopeView(nodes, file, scope, prefix, layout, problems));
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException e) {
            OpenPmdException placed = e.at(scope.describe(file, path));
            problems.accept(Problem.error(placed.place(), placed.reason()));
            throw placed;
        }
    }

    @Override
    public void close() {
        reader.close();
    }

    private SeriesLayout findIterations(NodeCache tree) {
        return IterationFinder.find(new ScopeView(tree, file, Scope.ROOT, "", null, problems));
    }
}
