package io.openpmd4j.internal.change;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Refuses to add an attribute where another was probably meant. Readers would ignore it, and the correction would seem made. */
final class NewAttributes {
    private static final Set<String> OF_COMPONENTS = Set.of("unitSI", "position");

    private NewAttributes() {}

    /** @param standard gives the rule for a path and a name */
    static void requireMeant(
            Nodes nodes, String path, String name, BiFunction<String, String, @Nullable Rule> standard) {
        for (String present : nodes.attributes(path).keySet()) {
            if (present.replace("_", "").equalsIgnoreCase(name.replace("_", ""))
                    && standard.apply(path, name) == null) {
                throw misplaced(name, "the attribute is spelled " + present);
            }
        }
        if (OF_COMPONENTS.contains(name)) {
            for (String child : nodes.childNames(path)) {
                if (hasOfStandard(nodes, NodePaths.join(path, child), name, standard)) {
                    throw misplaced(name, name + " belongs to each component, as in " + path + "/*@" + name);
                }
            }
        } else if (!path.isEmpty()
                && !name.equals("comment")
                && hasOfStandard(nodes, NodePaths.parent(path), name, standard)) {
            throw misplaced(name, name + " belongs one level up, as in " + NodePaths.parent(path) + "@" + name);
        }
    }

    private static MisuseException misplaced(String name, String advice) {
        return new MisuseException(
                advice + "; to add " + name + " here all the same, name a type, as in " + name + ":float64=VALUE");
    }

    private static boolean hasOfStandard(
            Nodes nodes, String path, String name, BiFunction<String, String, @Nullable Rule> standard) {
        return standard.apply(path, name) != null && nodes.attributes(path).containsKey(name);
    }
}
