package io.openpmd4j.internal.queue;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sorts a batch of tasks by what the containers must do. It builds the root's tree a second time, since callers go on
 * changing theirs while a batch is written in the background.
 */
public final class TaskReplay {
    public final Draft root = Draft.ofRoot();
    private final Map<Long, Draft> open = new HashMap<>();

    /** What a batch asks of the containers. */
    public static final class Work {
        public final List<Draft> discards = new ArrayList<>();
        public final Map<Draft, List<Piece>> writes = new LinkedHashMap<>();
        public final List<Draft> commits = new ArrayList<>();

        /** The paths of the root's nodes that changed. */
        public final Set<String> rootChanges = new HashSet<>();

        private List<Piece> writesOf(Draft draft) {
            List<Piece> pieces = writes.get(draft);
            if (pieces == null) {
                pieces = new ArrayList<>();
                writes.put(draft, pieces);
            }
            return pieces;
        }
    }

    public boolean anyOpen() {
        return !open.isEmpty();
    }

    public Work apply(List<Task> batch) {
        Work work = new Work();
        Scope latest = null;
        List<Piece> pieces = List.of();
        for (Task task : batch) {
            long index = task.scope().index();
            if (task instanceof Task.ReadBox) {
                continue;
            }
            if (task.scope().isRoot()) {
                work.rootChanges.add(changeRoot(task, work).path());
            } else if (task instanceof Task.WriteBox write) {
                if (latest == null || latest.index() != index) {
                    latest = task.scope();
                    pieces = work.writesOf(requireNonNull(open.get(index)));
                }
                pieces.add(new Piece(write.dataset(), write.from()));
            } else if (task instanceof Task.Open opening) {
                open.put(index, opening.draft());
                latest = null;
            } else if (task instanceof Task.Commit) {
                work.commits.add(requireNonNull(open.remove(index)));
            } else {
                Draft discarded = requireNonNull(open.remove(index));
                work.writes.remove(discarded);
                work.discards.add(discarded);
            }
        }
        return work;
    }

    private DraftNode changeRoot(Task task, Work work) {
        DraftNode node;
        if (task instanceof Task.SetAttribute set) {
            node = root.obtain(set.path());
            node.attributes().put(set.name(), set.value());
        } else if (task instanceof Task.DeclareDataset declare) {
            node = root.obtain(declare.path());
            node.declare(declare.spec());
        } else if (task instanceof Task.WriteBox write) {
            node = root.obtain(write.dataset().path());
            work.writesOf(root).add(new Piece(node, write.from()));
        } else {
            node = root.obtain(((Task.CreateGroup) task).path());
        }
        return node;
    }
}
