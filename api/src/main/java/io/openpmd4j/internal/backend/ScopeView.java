package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored tree of one scope.
 */
public final class ScopeView implements Tree {
    private final NodeCache nodes;
    private final Path file;
    private final Scope scope;
    private final String prefix;
    private final @Nullable SeriesLayout layout;
    private final Consumer<Problem> problems;

    ScopeView(
            NodeCache nodes,
            Path file,
            Scope scope,
            String prefix,
            @Nullable SeriesLayout layout,
            Consumer<Problem> problems) {
        this.nodes = nodes;
        this.file = file;
        this.scope = scope;
        this.prefix = prefix;
        this.layout = layout;
        this.problems = problems;
    }

    /** The path of the scope's top in its container. */
    public String prefix() {
        return prefix;
    }

    /** The layout of the scope's container. */
    public SeriesLayout layout() {
        return requireNonNull(layout);
    }

    @Override
    public Kind kind(String path) {
        NodeCache.Entry entry = nodes.find(NodePaths.join(prefix, path));
        return entry == null ? Kind.ABSENT : entry.node instanceof StoredDataset ? Kind.DATASET : Kind.GROUP;
    }

    @Override
    public Map<String, Attribute> attributes(String path) {
        return entry(path).attributes();
    }

    @Override
    public List<String> childNames(String path) {
        return entry(path).childNames();
    }

    @Override
    public Box shape(String path) {
        return dataset(path).shape();
    }

    @Override
    public void tolerate(String path, String message) {
        problems.accept(Problem.warning(scope.describe(file, path), message));
    }

    public StoredDataset dataset(String path) {
        if (entry(path).node instanceof StoredDataset dataset) {
            return dataset;
        }
        throw new DamagedDataException("a group stands where a dataset was");
    }

    private NodeCache.Entry entry(String path) {
        NodeCache.Entry entry = nodes.find(NodePaths.join(prefix, path));
        if (entry == null) {
            throw new DamagedDataException("/" + NodePaths.join(prefix, path) + " is listed, but is not there");
        }
        return entry;
    }
}
