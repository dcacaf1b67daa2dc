package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.parts.JoinedTree;
import io.openpmd4j.internal.parts.SharedDirectory;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A new iteration that the tasks of a scheduler write in numbered parts, on a file system that they share with the
 * driver. The driver holds the series, hands the tasks the {@link #token}, and commits when they have finished.
 *
 * <pre>{@code
 * try (SharedIteration shared = series.shareIteration(100)) {
 *     PartToken token = shared.token();
 *     IntStream.range(0, 8).parallel().forEach(number -> {
 *         try (Part part = token.createPart(number, Options.defaults())) {
 *             part.iteration().createSpecies("e").createRecord("position")
 *                     .createComponent("x", DataType.FLOAT64).append(new double[] {number});
 *             part.iteration().commit();
 *         }
 *     });
 *     shared.commit(8);
 * }
 * }</pre>
 *
 * <p>The iteration is the union of its parts. An attribute that several parts have must have the same value in all. A
 * dataset must be declared alike, and each part stores its own boxes of it; where they overlap, the higher part holds. A
 * dataset that is declared with 0 rows, as are those of a species without a count, instead takes each part's own rows, in
 * the order of the parts. So do patches.
 */
public final class SharedIteration implements AutoCloseable {
    private final SeriesState series;
    private final ScopeHandle root;
    private final Iteration iteration;
    private final SharedDirectory directory;
    private final PartToken token;
    private final Map<String, Map<String, Attribute>> settled = new LinkedHashMap<>();
    private boolean published;
    private boolean ended;

    /** Takes over an open iteration. The caller holds the handler's monitor. */
    SharedIteration(ScopeHandle root, Iteration iteration) {
        series = root.series;
        this.root = root;
        this.iteration = iteration;
        try {
            if (series.backend.writesParts()) {
                throw root.misuse("", "a series that ranks write cannot also share an iteration with tasks");
            }
            directory = SharedDirectory.create(series.opened, series.options, iteration.index());
        } catch (RuntimeException e) {
            throw Cleanup.after(e, iteration::discard);
        }
        try {
            Runnable preparation = directory.preparation(series.backend);
            if (preparation != null) {
                series.handler.runAlone(preparation);
            }
        } catch (RuntimeException e) {
            throw Cleanup.after(e, this::end);
        }
        Map<String, String> layout = new HashMap<>();
        for (String name : List.of("openPMD", RootDefaults.MESHES, RootDefaults.PARTICLES)) {
            Attribute value = root.writable("").attributes().get(name);
            if (value != null && value.type() == DataType.STRING && value.count() == 1) {
                layout.put(name, value.asString());
            }
        }
        token = new PartToken(directory, layout);
    }

    /** Returns what a task needs to write a part. */
    public PartToken token() {
        return token;
    }

    /**
     * Sets an attribute in place of the parts' value, for what is known only when all have finished, such as a total.
     *
     * @param path of a node that the parts create, such as {@code particles/e}; empty for the iteration
     */
    public synchronized void setAttribute(String path, String name, Attribute value) {
        requireOpen();
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw iteration.tree.misuse(path, "an attribute's name must not be empty or contain NUL");
        }
        series.backend.limits().checkAttribute(true, path, name, value);
        settled.computeIfAbsent(NodePaths.normalize(path), unused -> new LinkedHashMap<>())
                .put(name, value);
    }

    /**
     * As {@link #commit(int, Consumer)}, with any assembly done by the calling process.
     *
     * @param count the number of parts
     */
    public void commit(int count) {
        commit(count, tasks -> tasks.forEach(AssemblyTask::run));
    }

    /**
     * Publishes the iteration, whole or not at all, and flushes. If a part is missing or the parts contradict each other,
     * the commit is refused and the iteration stays open, so that parts can be written again. Any later failure discards it.
     *
     * @param count the number of parts, which are numbered from 0 without a gap
     * @param runner runs the given tasks anywhere and in any order, and returns when each has succeeded. It is called only
     *     if the backend has such work: HDF5 and Zarr put in place what no one part could, while BP has none. In S3 the
     *     calling process does that work
     */
    public synchronized void commit(int count, Consumer<? super List<AssemblyTask>> runner) {
        requireOpen();
        if (count < 0) {
            throw iteration.tree.misuse("", "it cannot have " + count + " parts");
        }
        JoinedTree tree = directory.join(count, series.opened.storage());
        settled.forEach(tree::override);
        try {
            publish(tree, assemble(tree, runner));
        } catch (RuntimeException e) {
            throw Cleanup.after(e, this::end);
        }
        published = true;
        end();
    }

    /** Ends the iteration without storing it, and deletes its parts. Its index is free again. It may be called after a commit that failed. */
    public synchronized void discard() {
        if (published) {
            throw iteration.tree.misuse("", "the iteration is committed, and cannot be changed");
        }
        end();
    }

    /** Does nothing if the iteration has ended. Otherwise it discards the iteration and throws, as {@link Iteration#close} does. */
    @Override
    public synchronized void close() {
        new Cleanup().run(iteration::close).run(this::end).finish();
    }

    private void requireOpen() {
        synchronized (series.handler) {
            iteration.tree.draft("");
        }
    }

    private PartFormat.Assembly assemble(JoinedTree tree, Consumer<? super List<AssemblyTask>> runner) {
        FormatContext context = new FormatContext(series.opened.storage(), series.options, series.opened.problems());
        PartFormat.Assembly assembly;
        synchronized (series.handler) {
            assembly = directory.plan(tree, context, series.backend.limits());
        }
        if (directory.remote() != null) {
            directory.runAll(assembly.steps(), context);
            return assembly;
        }
        List<AssemblyTask> tasks = new ArrayList<>();
        for (byte[] step : assembly.steps()) {
            if (step.length > 0) {
                tasks.add(new AssemblyTask(directory, tasks.size(), step));
            }
        }
        if (!tasks.isEmpty()) {
            runner.accept(List.copyOf(tasks));
            directory.requireDone(tasks.size());
        }
        return assembly;
    }

    private void publish(JoinedTree tree, PartFormat.Assembly assembly) {
        synchronized (series.handler) {
            requireOpen();
            tree.foldersInUse().forEach((name, value) -> {
                if (!root.writable("").attributes().containsKey(name)) {
                    root.changes().setAttribute("", name, value);
                }
            });
            series.handler.flush();
            series.backend.adoptParts(iteration.index(), assembly);
            for (Task task : tree.tasks()) {
                series.handler.enqueue(task);
            }
            iteration.commit();
            series.handler.flush();
        }
    }

    private void end() {
        synchronized (series.handler) {
            if (iteration.tree.isBeingWritten()) {
                iteration.discard();
            }
            if (!ended) {
                ended = true;
                try {
                    directory.delete(series.opened.storage());
                } catch (OpenPmdException e) {
                    String why =
                            "parts are left behind: " + e.at(directory.place()).reason();
                    series.opened.problems().accept(Problem.warning(directory.place(), why));
                }
            }
        }
    }
}
