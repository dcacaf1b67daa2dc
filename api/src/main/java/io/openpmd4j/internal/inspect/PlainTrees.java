package io.openpmd4j.internal.inspect;

import com.google.common.collect.Lists;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the jobs on whole series need to know about the layout of a plain tree. */
public final class PlainTrees {
    private PlainTrees() {}

    /** Returns whether a series was opened by a pattern, so that each iteration has a file and a root of its own. */
    public static boolean hasFilePerIteration(Series series) {
        return FilePattern.parse(series.path()) != null;
    }

    /** Returns the test for the paths below {@link Series#root} that are iterations. */
    public static Predicate<String> iterationPaths(Series series) {
        boolean perFile = hasFilePerIteration(series);
        // One file may hold millions of iterations, so the paths of the form data/<index> are not kept.
        Set<String> kept = new HashSet<>();
        for (Iteration iteration : Lists.reverse(series.iterations())) {
            try {
                String path = iteration.pathInFile();
                if (perFile || !path.equals(NodePaths.DATA + "/" + Long.toUnsignedString(iteration.index()))) {
                    kept.add(path);
                }
                if (perFile && series.root().find(path).isPresent()) {
                    break;
                }
            } catch (DamagedDataException | UnsupportedFeatureException | StorageException reportedWithTheIteration) {
                // The older files may still be readable.
            }
        }
        return path -> kept.contains(path) || (!perFile && isNumberedIteration(series, path));
    }

    private static boolean isNumberedIteration(Series series, String path) {
        OptionalLong index = NodePaths.parseIndex(NodePaths.name(path));
        try {
            return index.isPresent()
                    && series.hasIteration(index.getAsLong())
                    && series.iteration(index.getAsLong()).pathInFile().equals(path);
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException reportedWithTheIteration) {
            return NodePaths.parent(path).equals(NodePaths.DATA);
        }
    }

    /**
     * Returns the names of a node's attributes that belong to its file. Where the iteration is /data itself, as in the
     * variable encoding, {@code snapshot} holds its index. Anywhere else that is an attribute like any other.
     */
    public static Set<String> encodingAttributes(Node node) {
        return node instanceof Iteration iteration && iteration.pathInFile().equals(NodePaths.DATA)
                ? Set.of("snapshot")
                : Set.of();
    }

    /** Returns whether a node is a group that stands for a constant component. */
    public static boolean isConstant(Node node) {
        return node instanceof Group group && ConstantLayout.isConstant(group.attributes(), group::childNames);
    }

    /** Returns the shape of a dataset, or that which a constant states; null if there is no valid one. */
    public static @Nullable Box shapeOf(Node node) {
        return node instanceof Dataset dataset ? dataset.box() : ConstantLayout.statedShape(node.attributes());
    }

    /** Returns the coordinates of the element that has a row-major index in a box. */
    public static long[] positionOf(long index, Box box) {
        long[] position = box.offset();
        long rest = index;
        for (int axis = position.length - 1; axis >= 0; axis--) {
            position[axis] += rest % box.extent(axis);
            rest /= box.extent(axis);
        }
        return position;
    }

    /** Names a child in a message without parsing it. */
    public static String placeOf(Group parent, String name, boolean inIteration) {
        return parent + (!parent.path().isEmpty() ? "/" : inIteration ? ", " : ", /") + name;
    }
}
