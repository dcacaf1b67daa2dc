package io.openpmd4j.internal.queue;

import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Builds the trees that are being written a second time, from the tasks. The frontend has its own, which callers go on
 * changing while a batch is written in the background.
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
    }

    public boolean anyOpen() {
        return !open.isEmpty();
    }

    /** Applies all metadata first, so that each dataset has its latest shape when its boxes are written. */
    public Work apply(List<Task> batch) {
        Work work = new Work();
        Draft draft = root;
        for (Task task : batch) {
            if (task instanceof Task.ReadBox) {
                continue;
            }
            if (task.scope().isRoot()) {
                draft = root;
            } else if (draft == root || draft.index() != task.scope().index()) {
                draft = open.computeIfAbsent(task.scope().index(), Draft::ofIteration);
            }
            if (task instanceof Task.Commit || task instanceof Task.Discard) {
                open.remove(draft.index());
                if (task instanceof Task.Commit) {
                    work.commits.add(draft);
                } else {
                    work.writes.remove(draft);
                    work.discards.add(draft);
                }
                draft = root;

            } else {
                DraftNode changed = change(draft, task, work);
                if (draft == root) {
                    work.rootChanges.add(changed.path());
                }
            }
        }
        return work;
    }

    private static DraftNode change(Draft draft, Task task, Work work) {
        DraftNode node;
        if (task instanceof Task.SetAttribute set) {
            node = draft.obtain(set.path());
            node.attributes().put(set.name(), set.value());
        } else if (task instanceof Task.DeclareDataset declare) {
            node = draft.obtain(declare.path());
            node.declare(declare.spec());
        } else if (task instanceof Task.WriteBox write) {
            node = draft.obtain(write.path());
            work.writes.computeIfAbsent(draft, key -> new ArrayList<>()).add(new Piece(node, write.from()));
        } else if (task instanceof Task.CreateGroup create) {
            node = draft.obtain(create.path());
        } else {
            throw new IllegalArgumentException(task + " changes no node");
        }
        return node;
    }
}
