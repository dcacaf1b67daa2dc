package io.openpmd4j.internal.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * A value in parsed options, which knows its place for the sake of errors.
 *
 * @param source the file, or what stands for inline text
 * @param key the way to it, such as {@code adios2.dataset.operators[0].type}; empty for the whole
 */
public record OptionValue(String source, String key, JsonNode node) {
    private static final int MAX_SHOWN_CHARACTERS = 60;
    private static final String OWN_KEYS = "dont_warn_unused_keys";

    public boolean isList() {
        return node.isArray();
    }

    /** Returns an object's members by their names in lower case. A null stands for a member that is left out. */
    public Map<String, OptionValue> members() {
        if (!node.isObject()) {
            throw wrong("an object");
        }
        Map<String, OptionValue> members = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            String name = member.getKey().toLowerCase(Locale.ROOT);
            OptionValue value = new OptionValue(source, key.isEmpty() ? name : key + "." + name, member.getValue());
            if (!member.getValue().isNull() && members.put(name, value) != null) {
                throw value.error("is given twice");
            }
        }
        return members;
    }

    /** Returns an object's members, and refuses any but those named. */
    public Map<String, OptionValue> members(String... known) {
        Map<String, OptionValue> members = members();
        members.keySet().removeIf(name -> !List.of(known).contains(name) && excuses(name));
        members.forEach((name, value) -> {
            if (!List.of(known).contains(name)) {
                throw value.unknown(name, List.of(known));
            }
        });
        return members;
    }

    /** Returns whether this object says that a key is another program's, as openPMD-api allows at every level. */
    public boolean excuses(String name) {
        OptionValue listed = members().get(OWN_KEYS);
        return name.equals(OWN_KEYS)
                || (listed != null
                        && listed.items().stream().anyMatch(item -> item.word().equals(name)));
    }

    public OptionValue required(String name) {
        OptionValue member = members().get(name);
        if (member == null) {
            throw error("needs the key '" + name + "'");
        }
        return member;
    }

    /** Returns a list's items; anything else counts as a list of one. */
    public List<OptionValue> items() {
        if (!node.isArray()) {
            return List.of(this);
        }
        List<OptionValue> items = new ArrayList<>();
        for (JsonNode item : node) {
            items.add(new OptionValue(source, key + "[" + items.size() + "]", item));
        }
        return items;
    }

    /** Returns a string, number or boolean as text. */
    public String text() {
        if (node.isContainerNode() || node.isNull()) {
            throw wrong("a single value");
        }
        return node.asText();
    }

    /** Refuses what the backslashes of a Windows path turn into, such as the tab in {@code "C:\temp"}. */
    public Path path() {
        if (text().chars().anyMatch(Character::isISOControl)) {
            throw wrong("a path, with each \\ written twice");
        }
        return Path.of(text());
    }

    public String word() {
        return text().toLowerCase(Locale.ROOT);
    }

    public String oneOf(String... words) {
        if (!List.of(words).contains(word())) {
            throw wrong(Spelling.either(List.of(words)));
        }
        return word();
    }

    public boolean flag() {
        return oneOf("true", "false").equals("true");
    }

    /** Also takes a number in quotes, as ADIOS2's parameters have them. */
    public long number(long lowest, long highest) {
        try {
            long number = Long.parseLong(text().strip());
            if (number < lowest || number > highest) {
                throw wrong("from " + lowest + " to " + highest);
            }
            return number;
        } catch (NumberFormatException e) {
            throw wrong("a whole number");
        }
    }

    public long number() {
        return number(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    public int intNumber() {
        return (int) number(Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    public long[] numbers() {
        return items().stream().mapToLong(OptionValue::number).toArray();
    }

    /** Adds this value's place to an error that does not have it yet. */
    public <T> T as(Function<OptionValue, T> conversion) {
        try {
            return conversion.apply(this);
        } catch (OpenPmdException e) {
            throw e.place().isEmpty() ? e.at("'" + key + "'").at(source) : e;
        }
    }

    /** Returns the error for this value's key, whose end {@code name} is none of the known. */
    public MisuseException unknown(String name, Collection<String> known) {
        String section = key.substring(0, key.length() - name.length());
        return new MisuseException("unknown key '" + oneLine(key) + "'; the nearest is '" + section
                        + Spelling.nearest(name, known) + "'")
                .at(source);
    }

    public MisuseException wrong(String expected) {
        return error("must be " + expected + ", not " + Messages.excerpt(node, MAX_SHOWN_CHARACTERS));
    }

    public MisuseException error(String what) {
        return new MisuseException((key.isEmpty() ? "" : "'" + oneLine(key) + "' ") + what).at(source);
    }

    public UnsupportedFeatureException unsupported(String what) {
        return new UnsupportedFeatureException("'" + key + "' " + what).at(source);
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\R", " ");
    }

    /** Returns the value as JSON. */
    @Override
    public String toString() {
        return node.toString();
    }
}
