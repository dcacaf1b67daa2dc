package io.openpmd4j.internal.change;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Group;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.text.Messages;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rule does to one node.
 *
 * @param attribute null if the node is removed
 * @param before null if the attribute is new
 * @param after null if the attribute is removed
 */
record Change(
        String path,
        @Nullable String attribute,
        @Nullable Attribute before,
        @Nullable Attribute after) {
    private static final int SHOWN_CHARACTERS = 80;

    boolean changesNothing() {
        return after != null && after.equals(before);
    }

    void applyTo(Group top) {
        if (attribute == null) {
            top.remove(path);
        } else if (after == null) {
            top.child(path).removeAttribute(attribute);
        } else {
            top.child(path).setAttribute(attribute, after);
        }
    }

    /** Only attributes are changed in a copy. */
    void applyTo(MutableTree top) {
        Map<String, Attribute> attributes = requireNonNull(top.find(path)).attributes;
        if (after == null) {
            attributes.remove(requireNonNull(attribute));
        } else {
            attributes.put(requireNonNull(attribute), after);
        }
    }

    /** @param start {@code /} for the root */
    String describe(String start) {
        if (attribute == null) {
            return "remove " + start + path;
        }
        String was = before == null ? "" : " (was " + Messages.excerpt(before, SHOWN_CHARACTERS) + ")";
        return after == null
                ? "unset " + start + path + "@" + attribute + was
                : "set " + start + path + "@" + attribute + " to " + after.describe() + " "
                        + Messages.excerpt(after, SHOWN_CHARACTERS) + was;
    }
}
