package io.openpmd4j.zarr.internal.document;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps typed attributes in JSON. Each is a plain value, and one more attribute says what JSON cannot:
 *
 * <pre>
 * "_openpmd": {"version": 2,
 *              "types": {"time": "float32", "none": "int32[0,3]"},   element types; the shape too if it is empty
 *              "bytes": {"date": ["MjAxN/8="]},                      Base64, only where the plain value loses bits
 *              "data_type": "char"}                                  on an int8 array that holds C chars
 * </pre>
 *
 * An array with checksums also lists its files there.
 *
 * <p>Other programs change attributes without minding the table, so an entry counts only while it agrees with the value.
 */
public final class TypeTable {
    public static final String NAME = "_openpmd";

    /** The member that lists those children of a group that are coordinates for xarray, and no part of the series. */
    public static final String COORDINATES = "coordinates";

    private static final long VERSION = 2;
    private static final Map<String, DataType> TYPES = new HashMap<>();
    private static final Map<DataType, String> TYPE_NAMES = new EnumMap<>(DataType.class);

    static {
        for (DataType type : DataType.values()) {
            TYPES.put(type.toString(), type);
            TYPE_NAMES.put(type, type.toString());
        }
    }

    private TypeTable() {}

    /** Returns the type that {@link DataType#toString} calls so; null if there is none. */
    public static @Nullable DataType typeNamed(String name) {
        return TYPES.get(name);
    }

    static void checkVersion(Members attributes) {
        long version = isIn(attributes) ? attributes.object(NAME).whole("version") : VERSION;
        if (version > VERSION) {
            throw new UnsupportedFeatureException(
                    "the store has version " + version + " of the openPMD layout for Zarr, but"
                            + " this release reads up to version " + VERSION + "; use a newer openpmd4j");
        } else if (version < 1) {
            throw Members.wrong("the layout version", version, "1 or more");
        }
    }

    public static boolean isIn(Members attributes) {
        return attributes.find(NAME) != null;
    }

    public static List<?> coordinatesIn(Members attributes) {
        return isIn(attributes) && attributes.object(NAME).find(COORDINATES) instanceof List<?> names
                ? names
                : List.of();
    }

    public static boolean marksChars(Members attributes) {
        return "char".equals(attributes.object(NAME).find("data_type"));
    }

    /** Returns the plain attributes of a new node, with a table unless there is nothing for it to say. */
    public static Map<String, Object> encode(Map<String, Attribute> attributes, boolean holdsChars) {
        return attributes.isEmpty() && !holdsChars ? Map.of() : merge(new Members(Map.of()), attributes, holdsChars);
    }

    /** Returns stored plain attributes, with others joining or replacing them. */
    public static Map<String, Object> merge(Members stored, Map<String, Attribute> changes, boolean holdsChars) {
        Map<String, Object> plain = new LinkedHashMap<>(stored.asMap());
        Map<String, Object> types =
                new LinkedHashMap<>(stored.object(NAME).object("types").asMap());
        Map<String, Object> bytes =
                new LinkedHashMap<>(stored.object(NAME).object("bytes").asMap());
        for (Map.Entry<String, Attribute> change : changes.entrySet()) {
            Attribute value = change.getValue();
            plain.put(change.getKey(), PlainValues.of(value));
            types.put(
                    change.getKey(),
                    value.count() > 0
                            ? requireNonNull(TYPE_NAMES.get(value.type()))
                            : value.describe().replace(" ", ""));
            if (PlainValues.losesBits(value)) {
                bytes.put(change.getKey(), toBase64(value));
            } else {
                bytes.remove(change.getKey());
            }
        }
        Map<String, Object> table = Json.object("version", VERSION, "types", types);
        if (!bytes.isEmpty()) {
            table.put("bytes", bytes);
        }
        if (holdsChars || marksChars(stored)) {
            table.put("data_type", "char");
        }
        plain.remove(NAME);
        plain.put(NAME, table);
        return plain;
    }

    /** Returns plain attributes whose table has one more member. */
    public static Map<String, Object> with(Map<String, Object> attributes, String member, Object value) {
        Map<String, Object> table =
                new LinkedHashMap<>(new Members(attributes).object(NAME).asMap());
        table.put("version", VERSION);
        table.put(member, value);
        Map<String, Object> plain = new LinkedHashMap<>(attributes);
        plain.put(NAME, table);
        return plain;
    }

    /** Returns stored plain attributes in which some names have the values of a map, or are gone if it has none for them. */
    public static Map<String, Object> edit(Members stored, Set<String> names, Map<String, Attribute> values) {
        if (names.isEmpty()) {
            return stored.asMap();
        }
        Map<String, Attribute> set = new LinkedHashMap<>(values);
        set.keySet().retainAll(names);
        Map<String, Object> plain = merge(stored, set, false);
        Members table = new Members(plain).object(NAME);
        // Such as the list of an array's files.
        stored.object(NAME).asMap().forEach((member, value) -> {
            if (!member.equals("bytes")) {
                table.asMap().putIfAbsent(member, value);
            }
        });
        for (String name : names) {
            if (!set.containsKey(name)) {
                plain.remove(name);
                table.object("types").asMap().remove(name);
                if (table.find("bytes") != null) {
                    table.object("bytes").asMap().remove(name);
                }
            }
        }
        return plain;
    }

    /** Returns the typed attributes; {@code leftOut} takes a sentence for each value that no attribute can hold. */
    public static Map<String, Attribute> decode(Members stored, Consumer<String> leftOut) {
        Members types = stored.object(NAME).object("types");
        Members bytes = stored.object(NAME).object("bytes");
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (Map.Entry<String, Object> entry : stored.asMap().entrySet()) {
            String name = entry.getKey();
            if (name.equals(NAME)) {
                continue;
            }
            Attribute value = decode(entry.getValue(), types.find(name), bytes.find(name));
            if (value != null) {
                attributes.put(name, value);
            } else {
                leftOut.accept("the attribute " + Json.quote(name) + " is left out: " + Json.quote(entry.getValue())
                        + " is no number, string or boolean, nor a rectangular list of one of them");
            }
        }
        return attributes;
    }

    private static @Nullable Attribute decode(Object plain, @Nullable Object typeEntry, @Nullable Object exactBytes) {
        NestedValue nested = NestedValue.of(plain);
        if (nested == null) {
            return null;
        }
        Attribute typed = typeEntry instanceof String entry ? asDeclared(nested, entry) : null;
        if (typed == null) {
            return nested.inferred();
        }
        Attribute exact = exactBytes == null ? null : fromBase64(exactBytes, typed);
        return exact != null && PlainValues.of(exact).equals(PlainValues.of(typed)) ? exact : typed;
    }

    private static @Nullable Attribute asDeclared(NestedValue nested, String entry) {
        int bracket = entry.indexOf('[');
        DataType type = typeNamed(bracket < 0 ? entry : entry.substring(0, bracket));
        Attribute value = type == null ? null : nested.as(type);
        if (value == null || value.count() > 0 || bracket < 0 || !entry.endsWith("]")) {
            return value;
        }
        String[] extents = entry.substring(bracket + 1, entry.length() - 1).split(",", -1);
        try {
            return value.withShape(
                    Arrays.stream(extents).mapToLong(Long::parseLong).toArray());
        } catch (NumberFormatException | MisuseException notAnEmptyShape) {
            return value;
        }
    }

    private static Object toBase64(Attribute value) {
        Base64.Encoder encoder = Base64.getEncoder();
        if (value.type() == DataType.STRING) {
            return value.textBytes().stream().map(encoder::encodeToString).toList();
        }
        return StandardCharsets.US_ASCII.decode(encoder.encode(value.bytes())).toString();
    }

    private static @Nullable Attribute fromBase64(Object entry, Attribute like) {
        Base64.Decoder decoder = Base64.getDecoder();
        try {
            if (like.type() == DataType.STRING && entry instanceof List<?> texts) {
                return Attribute.ofTextBytes(texts.stream()
                                .map(text -> decoder.decode(text.toString()))
                                .toList())
                        .withShape(like.shape());
            }
            return Attribute.ofBytes(like.type(), ByteBuffer.wrap(decoder.decode(entry.toString())))
                    .withShape(like.shape());
        } catch (IllegalArgumentException | MisuseException ofAnotherValue) {
            return null;
        }
    }
}
