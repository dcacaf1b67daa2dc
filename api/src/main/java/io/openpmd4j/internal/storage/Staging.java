package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import java.util.function.Predicate;

/** Names what is written beside its final place, hidden from readers until it is renamed. */
public final class Staging {
    /** Ends the name of the directory in which several writers keep their parts. */
    public static final String PARTS = ".parts";

    /** Ends the name of the directory in which a series is built to replace another. */
    public static final String STAGED = ".staged";

    /** The directory in a stage that holds the series while it is built. */
    public static final String NEW = "new";

    private static final String SUFFIX = ".partial";
    private static final String SPILL = ".spill";

    private Staging() {}

    /** Returns the hidden name under which {@code target} is built. Whoever uses it first deletes what is there. */
    public static Path beside(Path target) {
        return target.resolveSibling("." + target.getFileName() + SUFFIX);
    }

    /** Returns the hidden name of the file in which a container's writer keeps what does not fit in memory. */
    public static Path spillBeside(Path container) {
        return container.resolveSibling("." + container.getFileName() + SPILL);
    }

    /** Returns whether a name is that of a staged file whose target passes the test, or of a format's hidden file beside one. */
    public static boolean isStaged(String name, Predicate<String> isTarget) {
        int end = name.indexOf(SUFFIX);
        for (int start = 1; start < end && name.charAt(start - 1) == '.'; start++) {
            if (isTarget.test(name.substring(start, end))) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a name is one of those under which writers work. */
    public static boolean isHidden(String name) {
        return name.startsWith(".")
                && (name.contains(SUFFIX) || name.endsWith(SPILL) || name.endsWith(PARTS) || name.endsWith(STAGED));
    }

    /** Returns the directory that holds {@code path}, also for a bare name. */
    public static Path parentOf(Path path) {
        Path parent = path.getParent();
        return parent != null ? parent : path.getFileSystem().getPath(path.isAbsolute() ? "/" : ".");
    }
}
