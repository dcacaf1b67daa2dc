package io.openpmd4j.internal.change;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.schema.AttributeForm;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the value of an attribute from text: a word, or a list of words in brackets. A word in quotes is text. */
final class ValueText {
    private static final Pattern WHOLE = Pattern.compile("[+-]?\\d+");
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final Pattern SPECIAL = Pattern.compile("(?i)[+-]?(nan|inf|infinity)");
    private static final Pattern ITEM = Pattern.compile("\\G\\s*(\"[^\"]*\"|'[^']*'|[^,]*?)\\s*(,|\\z)");
    /** As NumPy prints a list. */
    private static final Pattern SPACED_ITEM = Pattern.compile("\"[^\"]*\"|'[^']*'|[^\\s;]+");

    private final String text;
    private final boolean bracketed;

    private ValueText(String text, boolean list) {
        this.text = text;
        // Parentheses may also be part of a text.
        bracketed = (text.startsWith("[") && text.endsWith("]"))
                || (text.startsWith("(")
                        && text.endsWith(")")
                        && (list || split(inside(text)).stream().allMatch(ValueText::isNumber)));
    }

    /**
     * Returns the value in the first of these that is known: the type that the rule names, that of the stored attribute, that
     * of the standard, or that of the text. The standard's also serves if the stored one cannot hold the value.
     */
    static Attribute parse(
            String text, @Nullable DataType named, @Nullable Attribute stored, @Nullable AttributeForm form) {
        boolean list = form != null ? form.isList() : stored != null && stored.rank() > 0;
        ValueText value = new ValueText(text, list);
        if (named != null) {
            return value.as(
                    named,
                    list
                            || (value.bracketed
                                    && !(named.isComplex() && value.items().size() == 2)));
        }
        if (stored != null) {
            try {
                return value.like(stored, list);
            } catch (MisuseException e) {
                if (form == null) {
                    throw new MisuseException(
                            e.reason() + ", the type that the attribute has; name another as in NAME:float64=VALUE", e);
                }
            }
        }
        return form != null ? value.as(form.widestType(), list) : value.inferred();
    }

    private Attribute like(Attribute stored, boolean list) {
        Attribute value =
                as(stored.type(), list || stored.rank() > 0 || (bracketed && stored.type() != DataType.STRING));
        if (stored.rank() > 1) {
            return value.withShape(stored.shape());
        }
        // Some writers store a list of one as its element.
        return stored.rank() == 0 && value.count() == 1 ? value.withShape() : value;
    }

    private Attribute inferred() {
        List<String> words = bracketed ? items() : List.of(text);
        if (!bracketed && text.contains(",") && items().stream().allMatch(ValueText::isNumber)) {
            throw new MisuseException("'" + text
                    + "' is ambiguous; write a list in brackets, a fraction with a point, or text in double quotes");
        }
        DataType type = DataType.STRING;
        if (words.stream().allMatch(ValueText::isNumber)) {
            type = !words.isEmpty()
                            && words.stream()
                                    .allMatch(word -> WHOLE.matcher(word).matches())
                    ? DataType.INT64
                    : DataType.FLOAT64;
        } else if (words.stream().allMatch(word -> word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"))) {
            type = DataType.BOOL;
        }
        return as(type, bracketed);
    }

    private Attribute as(DataType type, boolean list) {
        if (type == DataType.STRING) {
            return list
                    ? Attribute.of(items().stream().map(ValueText::unquoted).toList())
                    : Attribute.of(unquoted(text));
        }
        List<String> words = list || bracketed || type.isComplex() ? items() : List.of(text);
        if (type.isComplex() && words.size() % 2 != 0) {
            throw new MisuseException("'" + text + "' does not have a real and an imaginary part for each " + type);
        }
        Attribute value = type.partType().isFloat()
                ? Attribute.of(
                        type,
                        words.stream()
                                .mapToDouble(word -> real(word, type.partType()))
                                .toArray())
                : Attribute.of(
                        type,
                        words.stream().mapToLong(word -> whole(word, type)).toArray());
        if (!list && value.count() != 1) {
            throw new MisuseException("'" + text + "' is not one " + type);
        }
        return list ? value : value.withShape();
    }

    private List<String> items() {
        return split(bracketed ? inside(text) : text);
    }

    private static String inside(String bracketed) {
        return bracketed.substring(1, bracketed.length() - 1);
    }

    private static List<String> split(String list) {
        List<String> spaced =
                SPACED_ITEM.matcher(list).results().map(MatchResult::group).toList();
        if (spaced.stream().allMatch(word -> isNumber(word) || !unquoted(word).equals(word))) {
            return spaced;
        }
        List<String> words = new ArrayList<>();
        // A comma may follow the last item.
        for (Matcher item = ITEM.matcher(list.strip());
                item.find() && !item.group().isEmpty(); ) {
            words.add(item.group(1));
        }
        return words;
    }

    private static String unquoted(String word) {
        return word.matches("\"[^\"]*\"|'[^']*'") ? word.substring(1, word.length() - 1) : word;
    }

    private static boolean isNumber(String word) {
        return DECIMAL.matcher(word).matches() || SPECIAL.matcher(word).matches();
    }

    private static double real(String word, DataType type) {
        if (SPECIAL.matcher(word).matches()) {
            return word.toLowerCase(Locale.ROOT).endsWith("nan")
                    ? Double.NaN
                    : word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        if (DECIMAL.matcher(word).matches()) {
            double value = Attribute.of(type, Double.parseDouble(word)).asDouble();
            if (Double.isFinite(value) && (value != 0 || new BigDecimal(word).signum() == 0)) {
                return value;
            }
        }
        throw doesNotFit(word, type);
    }

    private static long whole(String word, DataType type) {
        if (type == DataType.BOOL && (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false"))) {
            return word.equalsIgnoreCase("true") ? 1 : 0;
        }
        BigDecimal number = DECIMAL.matcher(word).matches() ? new BigDecimal(word).stripTrailingZeros() : null;
        if (number != null && number.scale() <= 0) {
            BigInteger value = number.toBigInteger();
            boolean unsigned = type.isUnsigned() || type == DataType.BOOL;
            int bits = type == DataType.BOOL ? 1 : Byte.SIZE * type.size() - (unsigned ? 0 : 1);
            if (value.bitLength() <= bits && (!unsigned || value.signum() >= 0)) {
                return value.longValue();
            }
        }
        throw doesNotFit(word, type);
    }

    private static MisuseException doesNotFit(String word, DataType type) {
        return new MisuseException("'" + word + "' is no value of " + type);
    }
}
