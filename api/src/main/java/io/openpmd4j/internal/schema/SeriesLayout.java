package io.openpmd4j.internal.schema;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the iterations of one container are. Thread-safe. */
public final class SeriesLayout {
    private final String seriesPath;
    private final String base;
    private final IndexSet indices;
    private final Map<Long, String> otherPaths;
    private final @Nullable String meshesPath;
    private final @Nullable String particlesPath;
    private final boolean fieldMaps;

    /** Fills in the indices and the other paths; null once it has. */
    private volatile @Nullable Runnable listing;

    public SeriesLayout(
            String seriesPath,
            String base,
            IndexSet indices,
            Map<Long, String> otherPaths,
            @Nullable String meshesPath,
            @Nullable String particlesPath,
            boolean fieldMaps) {
        this.seriesPath = seriesPath;
        this.base = base;
        this.indices = indices;
        this.otherPaths = otherPaths;
        this.meshesPath = meshesPath;
        this.particlesPath = particlesPath;
        this.fieldMaps = fieldMaps;
    }

    void listLater(Runnable how) {
        listing = how;
    }

    /** The group that has the series' attributes; the root, unless the series starts below it. */
    public String seriesPath() {
        return seriesPath;
    }

    /** The group whose children are the iterations. */
    public String base() {
        return base;
    }

    /** Whether the series starts at the root, and has its iterations in {@code /data}. */
    public boolean hasStandardBase() {
        return seriesPath.isEmpty() && base.equals(NodePaths.DATA);
    }

    /** The refusal to append to or edit iterations that lie elsewhere. A plain conversion may keep them there. */
    public static UnsupportedFeatureException notChangeable() {
        return new UnsupportedFeatureException("its iterations are not at /data/<number>, so it cannot be continued"
                + " or edited; convert it with --standardize first, or set attributes while converting");
    }

    public IndexSet indices() {
        list();
        return indices;
    }

    /** The paths of the iterations that are not at {@code base/<index>}. */
    public Map<Long, String> otherPaths() {
        list();
        return otherPaths;
    }

    /** Relative to an iteration; null if the series does not say. */
    public @Nullable String meshesPath() {
        return meshesPath;
    }

    /** Relative to an iteration; null if the series does not say. */
    public @Nullable String particlesPath() {
        return particlesPath;
    }

    /** Whether each iteration is a BeamPhysics field map. */
    public boolean fieldMaps() {
        return fieldMaps;
    }

    /** Returns whether there is an iteration. One in its usual place is found without listing the others. */
    public boolean has(Tree root, long index) {
        try {
            return (listing != null && root.kind(pathOf(index)) == Tree.Kind.GROUP)
                    || indices().contains(index);
        } catch (DamagedDataException | UnsupportedFeatureException shownWhenItIsRead) {
            return indices().contains(index);
        }
    }

    /** Returns the path of the group of an iteration that exists. */
    public String pathOf(long index) {
        String other = listing != null || otherPaths.isEmpty() ? null : otherPaths.get(index);
        return other != null ? other : NodePaths.join(base, Long.toUnsignedString(index));
    }

    private void list() {
        if (listing != null) {
            synchronized (this) {
                Runnable pending = listing;
                if (pending != null) {
                    pending.run();
                    listing = null;
                }
            }
        }
    }
}
