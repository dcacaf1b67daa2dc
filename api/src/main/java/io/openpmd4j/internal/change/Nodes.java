package io.openpmd4j.internal.change;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Group;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A tree in which patterns are looked up: a stored one, or one that a conversion is about to write. */
interface Nodes {
    /** None for a dataset. */
    Collection<String> childNames(String path);

    Map<String, Attribute> attributes(String path);

    static Nodes of(Group top) {
        return new Nodes() {
            @Override
            public Collection<String> childNames(String path) {
                return top.child(path) instanceof Group group ? group.childNames() : List.of();
            }

            @Override
            public Map<String, Attribute> attributes(String path) {
                return top.child(path).attributes();
            }
        };
    }

    static Nodes of(MutableTree top) {
        return new Nodes() {
            @Override
            public Collection<String> childNames(String path) {
                MutableTree node = top.find(path);
                return node == null ? List.of() : node.children.keySet();
            }

            @Override
            public Map<String, Attribute> attributes(String path) {
                return requireNonNull(top.find(path)).attributes;
            }
        };
    }

    /** Returns the paths that names with wildcards lead to, from the top. */
    default List<String> matching(List<String> patterns, Predicate<String> skipped) {
        List<String> paths = List.of("");
        for (String pattern : patterns) {
            List<String> below = new ArrayList<>();
            for (String path : paths) {
                childNames(path).stream()
                        .filter(name -> ChangeRule.matches(pattern, name))
                        .map(name -> NodePaths.join(path, name))
                        .filter(skipped.negate())
                        .forEach(below::add);
            }
            paths = below;
        }
        return paths;
    }
}
