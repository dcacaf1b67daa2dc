package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.zarr.internal.document.Members;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Validates array metadata, and remembers the outcome: a series repeats a few layouts thousands of times. */
public final class Layouts {
    private static final int CAPACITY = 128;
    private static final int MAX_REMEMBERED_CHARACTERS = 2048;

    private final Map<Map<String, Object>, ArrayLayout> known = new ConcurrentHashMap<>();

    /** Returns the layout that an array's document gives. */
    public ArrayLayout of(int zarrFormat, Map<String, Object> document) {
        Map<String, Object> key = new HashMap<>(document);
        key.remove("attributes");
        key.remove("dimension_names");
        ArrayLayout layout = known.get(key);
        if (layout == null) {
            layout = new ArrayLayout(zarrFormat, new Members(key));
            if (known.size() >= CAPACITY) {
                known.clear();
            }
            if (key.toString().length() <= MAX_REMEMBERED_CHARACTERS) {
                known.put(key, layout);
            }
        }
        return layout;
    }
}
