package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Names what is written beside its final place, hidden from readers until it is renamed. */
public final class Staging {
    private static final String SUFFIX = ".partial";

    private Staging() {}

    /** Returns the hidden name under which {@code target} is built. Whoever uses it first deletes what is there. */
    public static Path beside(Path target) {
        return target.resolveSibling("." + target.getFileName() + SUFFIX);
    }

    /** Returns the name of the target, if {@code name} is one that {@link #beside} makes. */
    public static @Nullable String targetOf(String name) {
        boolean staged = name.startsWith(".") && name.endsWith(SUFFIX) && name.length() > SUFFIX.length() + 1;
        return staged ? name.substring(1, name.length() - SUFFIX.length()) : null;
    }

    /** Returns the directory that holds {@code path}, also for a bare name. */
    public static Path parentOf(Path path) {
        Path parent = path.getParent();
        return parent != null ? parent : Path.of(".");
    }
}
