package io.openpmd4j.zarr.internal.document;

import io.openpmd4j.internal.tree.NodePaths;
import java.util.List;

/**
 * The name that an edited iteration has in {@code data} while it takes the place of the old one. It is the index padded with
 * zeros, so every reader knows it for that iteration. While the old one is there too, the old one holds.
 */
public final class StandIn {
    private static final int DIGITS = 40;

    private StandIn() {}

    public static String nameOf(long index) {
        String digits = Long.toUnsignedString(index);
        return "0".repeat(DIGITS - digits.length()) + digits;
    }

    public static boolean is(String name) {
        return name.length() == DIGITS && NodePaths.parseIndex(name).isPresent();
    }

    public static List<String> withoutEarly(List<String> names) {
        return names.stream().filter(name -> !isEarly(name, names)).toList();
    }

    /** Returns whether a name is that of a stand-in whose old iteration is still among the names. */
    public static boolean isEarly(String name, List<String> names) {
        return is(name)
                && names.stream()
                        .anyMatch(other ->
                                !is(other) && NodePaths.parseIndex(other).equals(NodePaths.parseIndex(name)));
    }
}
