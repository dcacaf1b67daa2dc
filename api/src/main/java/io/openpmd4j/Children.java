package io.openpmd4j;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.tree.DraftTree;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;

/** Looks up a child by its name, without listing its siblings. */
final class Children {
    private Children() {}

    /** Returns whether the group lists the name. So it does for a damaged child, which fails once it is touched. */
    static boolean has(Tree view, String group, String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.indexOf('/') >= 0 || name.indexOf(0) >= 0) {
            return view.childNames(group).contains(name);
        }
        try {
            if (view.kind(NodePaths.join(group, name)) != Tree.Kind.ABSENT) {
                return true;
            }
        } catch (OpenPmdException damaged) {
            return view.childNames(group).contains(name);
        }
        // A stored link may lead nowhere.
        return !(view instanceof DraftTree) && view.childNames(group).contains(name);
    }
}
