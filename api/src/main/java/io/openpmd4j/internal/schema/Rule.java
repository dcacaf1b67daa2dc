package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the standard says of one attribute.
 *
 * @param syntax what its text must match; null for any
 * @param example names that syntax in a message
 * @param condition where the need holds; elsewhere the attribute is optional
 */
public record Rule(
        String name,
        Need need,
        AttributeForm form,
        @Nullable Pattern syntax,
        String example,
        Predicate<Map<String, Attribute>> condition) {
    public enum Need {
        REQUIRED,
        RECOMMENDED,
        OPTIONAL
    }

    public static Rule required(String name, AttributeForm form) {
        return of(name, Need.REQUIRED, form);
    }

    public static Rule recommended(String name, AttributeForm form) {
        return of(name, Need.RECOMMENDED, form);
    }

    public static Rule optional(String name, AttributeForm form) {
        return of(name, Need.OPTIONAL, form);
    }

    /** Returns the rule for {@code <method>Parameters}, which some choices of a method make necessary. */
    public static Rule parametersOf(String method, AttributeForm form, Predicate<String> needsThem) {
        return new Rule(
                method + "Parameters",
                Need.REQUIRED,
                form,
                null,
                "",
                node -> texts(node.get(method)).stream().anyMatch(needsThem));
    }

    /** Returns an attribute's strings; none if it is absent or holds numbers. */
    public static List<String> texts(@Nullable Attribute value) {
        return value != null && value.type() == DataType.STRING ? value.asStrings() : List.of();
    }

    Rule matching(String regex, String description) {
        return new Rule(name, need, form, Pattern.compile(regex), description, condition);
    }

    private static Rule of(String name, Need need, AttributeForm form) {
        return new Rule(name, need, form, null, "", node -> true);
    }
}
