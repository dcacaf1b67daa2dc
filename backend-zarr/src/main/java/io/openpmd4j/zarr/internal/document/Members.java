package io.openpmd4j.zarr.internal.document;

import io.openpmd4j.error.DamagedDataException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Typed access to a JSON object of metadata. A member of the wrong type is damage; a null one counts as absent. */
public final class Members {
    private final Map<String, Object> members;

    public Members(Map<String, Object> members) {
        this.members = members;
    }

    /** Views a value, which must be an object; {@code what} names it in the error. */
    @SuppressWarnings("unchecked") // The names of a JSON object are strings.
    public static Members of(Object value, String what) {
        if (value instanceof Map<?, ?>) {
            return new Members((Map<String, Object>) value);
        }
        throw wrong(what, value, "an object");
    }

    /** Views an extension point of Zarr 3: an object with a name and perhaps a configuration, or a bare name. */
    public static Members ofExtension(Object value, String what) {
        return value instanceof String ? new Members(Map.of("name", value)) : of(value, what);
    }

    public static DamagedDataException wrong(String what, Object found, String expected) {
        return new DamagedDataException(what + " is " + Json.quote(found) + ", but must be " + expected);
    }

    public Map<String, Object> asMap() {
        return members;
    }

    public @Nullable Object find(String name) {
        Object value = members.get(name);
        return value == Json.Literal.NULL ? null : value;
    }

    public Object get(String name) {
        Object value = find(name);
        if (value == null) {
            throw new DamagedDataException("the metadata lacks '" + name + "'");
        }
        return value;
    }

    /** Returns a member that is an object; an empty one if it is absent. */
    public Members object(String name) {
        Object value = find(name);
        return value == null ? new Members(Map.of()) : of(value, name);
    }

    /** Returns a member that is a list; an empty one if it is absent. */
    public List<?> list(String name) {
        Object value = find(name);
        if (value == null || value instanceof List<?>) {
            return value == null ? List.of() : (List<?>) value;
        }
        throw wrong(name, value, "a list");
    }

    public String text(String name) {
        if (get(name) instanceof String text) {
            return text;
        }
        throw wrong(name, get(name), "a string");
    }

    /** Returns whether a member is {@code other} rather than {@code usual}, which is also what its absence means. */
    public boolean choice(String name, String usual, String other) {
        Object value = find(name);
        if (value == null || value.equals(usual) || value.equals(other)) {
            return other.equals(value);
        }
        throw wrong(name, value, "'" + usual + "' or '" + other + "'");
    }

    public long whole(String name) {
        if (get(name) instanceof Long number) {
            return number;
        }
        throw wrong(name, get(name), "a whole number");
    }

    /** Returns a list of whole numbers, none negative. */
    public long[] extents(String name) {
        Object value = get(name);
        List<?> items = list(name);
        long[] extents = new long[items.size()];
        for (int i = 0; i < extents.length; i++) {
            if (!(items.get(i) instanceof Long extent) || extent < 0) {
                throw wrong(name, value, "a list of whole numbers from 0 to 2^63");
            }
            extents[i] = extent;
        }
        return extents;
    }
}
