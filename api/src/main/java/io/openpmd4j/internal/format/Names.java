package io.openpmd4j.internal.format;

import java.util.Collection;
import java.util.stream.Collectors;

/** Lists names in messages. */
public final class Names {
    private static final int MAX_LISTED = 20;

    private Names() {}

    /** Returns the names with commas between them, cut short if there are many. */
    public static String list(Collection<String> names) {
        if (names.isEmpty()) {
            return "none";
        }
        String listed = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        return names.size() > MAX_LISTED ? listed + " and " + (names.size() - MAX_LISTED) + " more" : listed;
    }
}
