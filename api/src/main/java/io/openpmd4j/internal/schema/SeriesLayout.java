package io.openpmd4j.internal.schema;

import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the iterations of one container are.
 *
 * @param seriesPath the group that has the series' attributes; the root, unless the series starts below it
 * @param base the group whose children are the iterations
 * @param otherPaths the paths of the iterations that are not at {@code base/<index>}
 * @param meshesPath relative to an iteration; null if the series does not say
 * @param particlesPath relative to an iteration; null if the series does not say
 * @param fieldMaps whether each iteration is a BeamPhysics field map
 */
public record SeriesLayout(
        String seriesPath,
        String base,
        IndexSet indices,
        Map<Long, String> otherPaths,
        @Nullable String meshesPath,
        @Nullable String particlesPath,
        boolean fieldMaps) {
    /** Returns the path of an iteration's group. */
    public String pathOf(long index) {
        String other = otherPaths.isEmpty() ? null : otherPaths.get(index);
        return other != null ? other : NodePaths.join(base, Long.toUnsignedString(index));
    }
}
