package io.openpmd4j.internal.inspect;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.schema.AttributeForm;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the parts of a plain tree apart. */
public final class PlainTrees {
    private PlainTrees() {}

    /** Returns whether each iteration has a file, and so a root, of its own. */
    public static boolean hasRootPerIteration(Series series) {
        return FilePattern.parse(series.path()) != null;
    }

    /** Returns the paths below {@link Series#root} that are iterations. */
    public static Set<String> iterationPaths(Series series) {
        List<Iteration> iterations = series.iterations();
        Set<String> paths = new HashSet<>();
        boolean perFile = hasRootPerIteration(series);
        for (int i = iterations.size() - 1; i >= 0; i--) {
            try {
                paths.add(iterations.get(i).pathInFile());
                if (perFile
                        && series.root().find(iterations.get(i).pathInFile()).isPresent()) {
                    break;
                }
            } catch (DamagedDataException | UnsupportedFeatureException | StorageException reportedWithTheIteration) {
                // The older files may still be readable.
            }
        }
        return paths;
    }

    /** Returns whether a node is a group that stands for a constant component. */
    public static boolean isConstant(Node node) {
        return node instanceof Group group
                && group.findAttribute("value").isPresent()
                && group.childNames().isEmpty();
    }

    /** Returns the shape of a dataset, or that which a constant states; null if there is no valid one. */
    public static @Nullable Box shapeOf(Node node) {
        if (node instanceof Dataset dataset) {
            return dataset.box();
        }
        Attribute shape = node.findAttribute("shape").orElse(null);
        try {
            return shape != null && AttributeForm.SIZES.fitsByValue(shape) ? Box.whole(shape.asLongs()) : null;
        } catch (MisuseException tooLarge) {
            return null;
        }
    }

    /** Names a child in a message without parsing it. */
    public static String placeOf(Group parent, String name, boolean inIteration) {
        return parent + (!parent.path().isEmpty() ? "/" : inIteration ? ", " : ", /") + name;
    }
}
