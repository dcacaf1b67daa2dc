package io.openpmd4j.internal.backend;

import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Reads and refuses as a writing backend does, but hands it no change. Removed iterations only leave the list. */
final class DryRunBackend implements Backend {
    private final Backend target;
    private final IndexSet iterations;

    DryRunBackend(Backend target) {
        this.target = target;
        iterations = new IndexSet(target.iterations().toArray());
    }

    @Override
    public void execute(List<Task> batch) {
        target.execute(batch.stream().filter(Task.ReadBox.class::isInstance).toList());
    }

    @Override
    public Runnable planRootChanges(List<RootChange> changes) {
        target.planRootChanges(changes);
        return () -> {};
    }

    @Override
    public void remove(long first, long last) {
        iterations.remove(first, last);
    }

    @Override
    public IndexSet iterations() {
        return iterations;
    }

    @Override
    public Path path() {
        return target.path();
    }

    @Override
    public String name() {
        return target.name();
    }

    @Override
    public Encoding encoding() {
        return target.encoding();
    }

    @Override
    public String iterationFormat() {
        return target.iterationFormat();
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        return target.inspect(scope, path, query);
    }

    @Override
    public Set<String> keptPaths() {
        return target.keptPaths();
    }

    @Override
    public Limits limits() {
        return target.limits();
    }

    @Override
    public boolean isOneOfTheFiles() {
        return target.isOneOfTheFiles();
    }

    @Override
    public void requireEditable(Scope scope) {
        target.requireEditable(scope);
    }

    @Override
    public boolean refresh() {
        return target.refresh();
    }

    @Override
    public void close() {
        target.close();
    }
}
