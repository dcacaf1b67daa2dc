package io.openpmd4j.bp.internal.model;

import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How openPMD maps to ADIOS2's flat names. A variable or an attribute is named by its full path. Bookkeeping
 * starts with two underscores; a marker is bookkeeping that is followed by the path that it speaks of, its subject.
 */
public final class FlatNames {
    public static final String DATA = "/data";
    public static final String SNAPSHOT = "/data/snapshot";
    public static final String ENCODING = "/iterationEncoding";
    public static final String ITERATION_FORMAT = "/iterationFormat";

    public static final String SCHEMA = "__openPMD_internal/openPMD2_adios2_schema";
    public static final String USE_STEPS = "__openPMD_internal/useSteps";
    public static final String MODIFIABLE = "__openPMD_internal/useModifiableAttributes";

    /** The version of this library's bookkeeping, which rises when an older reader would misread a file. */
    public static final String VERSION = "__openpmd4j/version";

    public static final long CURRENT_VERSION = 2;

    /** Marks a uint8 attribute as a bool. */
    public static final String BOOLEAN = "__is_boolean__";

    /** Marks a group, and holds the last step that has it. These markers are the group table. */
    public static final String GROUP = "__openPMD_groups";

    /** Stands for {@link #GROUP} in a file that was begun without a table, where a partial one would hide groups. */
    public static final String OWN_GROUP = "__openpmd4j/groups";

    /** Marks a variable, with {@link #IS_BOOL} or {@link #IS_SCALAR} after its path. */
    public static final String DATASET = "__openpmd4j/dataset";

    public static final String IS_BOOL = "bool";
    public static final String IS_SCALAR = "scalar";

    /** Gives the shape of an attribute of the same step that has several axes. */
    public static final String SHAPE = "__openpmd4j/shape";

    /** Lists the attributes that are gone from this step on, since ADIOS2 cannot delete one. */
    public static final String ABSENT = "__openpmd4j/absent";

    /** Is in each step that this library writes; in variable encoding it sums up the iteration's attributes. */
    public static final String CHECKSUM = "__openpmd4j/checksum";

    /** Is in each step of an iteration that this library writes; see {@link StoredGroup#identity}. */
    public static final String IDENTITY = "__openpmd4j/identity";

    /** Stands for {@link #IDENTITY} in an edited step of another writer, whose extremes this library does not vouch for. */
    public static final String EDITED = "__openpmd4j/edited";
    /** Is in the one step of a series without iterations; see {@link StepContent#asPlaceholder}. */
    public static final String PLACEHOLDER = "__openpmd4j/placeholder";

    /** Has the float64 value of an attribute that is stored as float32; see {@code NarrowOffsets}. */
    public static final String WIDE = "__openpmd4j/float64";

    private static final String[] MARKERS = {GROUP, BOOLEAN, OWN_GROUP, DATASET, WIDE};

    private FlatNames() {}

    /** Returns where the path starts in a name: 0 unless it is a marker, and -1 for other bookkeeping. */
    public static int subjectStart(String name) {
        if (!name.startsWith("__")) {
            return 0;
        }
        for (String marker : MARKERS) {
            if (name.startsWith(marker)) {
                return marker.length();
            }
        }
        return name.startsWith("__openPMD_") || name.startsWith("__openpmd4j/") ? -1 : 0;
    }

    public static boolean isGroupMarker(String name) {
        return name.startsWith(GROUP) || name.startsWith(OWN_GROUP);
    }

    /** Whether the name belongs to the iteration of a step, in variable encoding. */
    public static boolean inStep(String name) {
        return name.startsWith("/data/", subjectStart(name)) && !name.equals(SNAPSHOT);
    }

    /** Returns the iteration that a name belongs to in group or file encoding. */
    public static OptionalLong iterationOf(String name) {
        int start = subjectStart(name);
        if (!name.startsWith("/data/", start)) {
            return OptionalLong.empty();
        }
        int first = start + "/data/".length();
        int end = name.indexOf('/', first);
        if (end < 0 && !isGroupMarker(name)) {
            return OptionalLong.empty();
        }
        return NodePaths.parseIndex(name, first, end < 0 ? name.length() : end);
    }

    /** Returns how the subjects below a name's iteration start, or null for the iteration's own marker. */
    public static @Nullable String iterationPrefix(String name) {
        int start = subjectStart(name);
        int end = name.indexOf('/', start + "/data/".length());
        return end < 0 ? null : name.substring(start, end + 1);
    }

    /** Returns the full path of the group or variable that an attribute is on; empty for the root. */
    public static String ownerOf(String name) {
        int start = Math.max(0, subjectStart(name));
        return name.substring(start, Math.max(start, name.lastIndexOf('/')));
    }

    /** Returns the path that a name speaks of, without its first levels and however its slashes are spelled. */
    public static String pathOf(String name, int skippedLevels) {
        String path = NodePaths.normalize(name.substring(Math.max(0, subjectStart(name))));
        for (int level = 0; level < skippedLevels; level++) {
            int slash = path.indexOf('/');
            path = slash < 0 ? "" : path.substring(slash + 1);
        }
        return path;
    }

    /** Returns the full path of a node below {@code top}, which is itself a full path or empty. */
    public static String below(String top, String path) {
        return path.isEmpty() ? top : top + "/" + path;
    }
}
