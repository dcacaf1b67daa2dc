package io.openpmd4j.json.internal.layout;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.json.internal.syntax.Excerpts;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.NumberParser;
import io.openpmd4j.json.internal.syntax.NumberTokens;
import io.openpmd4j.json.internal.syntax.NumberWriter;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * An attribute, as a member of the table {@code attributes}.
 *
 * <pre>
 * long     "dt": {"datatype": "DOUBLE", "value": 0.5}        a list has VEC_ before its type
 * short    "dt": 0.5
 * as text  "dt": {"datatype": "STRING", "value": "nan", "exact_datatype": "DOUBLE"}
 * </pre>
 *
 * The last form is ours, for numbers that the syntax cannot express. openPMD-api writes null for them, and then cannot
 * open the iteration. A list of bool, which it has no type for, is stored as VEC_UCHAR in the same way.
 */
public final class AttributeLayout {
    private final Syntax syntax;
    private final TypeNames names;

    public AttributeLayout(Syntax syntax, TypeNames names) {
        this.syntax = syntax;
        this.names = names;
    }

    /** With {@code brief}, returns the short form wherever that loses no more than the width of the type. */
    public Value write(String name, Attribute attribute, boolean brief) {
        DataType type = attribute.type();
        boolean list = attribute.rank() > 0;
        String datatype = (list ? TypeNames.LIST_PREFIX : "") + names.nameOf(type);
        if (type == DataType.STRING) {
            Value value = texts(attribute.asStrings(), list);
            return brief && attribute.count() > 0 ? value : longForm(datatype, value);
        }
        if (type == DataType.BOOL && list) {
            Value.Cells flags = new Value.Cells(
                    DataType.UINT8,
                    attribute.shape(),
                    Attribute.of(DataType.UINT8, attribute.asLongs()).bytes());
            return longForm("VEC_UCHAR", flags).put(Keys.EXACT_DATATYPE, new Value.Text(datatype));
        }
        NumberWriter numbers = new NumberWriter(syntax, type.partType(), attribute.bytes());
        for (int i = 0; i < numbers.count(); i++) {
            if (!numbers.isWritable(i)) {
                return asText(numbers, list || type.isComplex()).put(Keys.EXACT_DATATYPE, new Value.Text(datatype));
            }
        }
        Value value = new Value.Cells(type.partType(), TypeNames.nestingOf(type, attribute.shape()), attribute.bytes());
        if (brief && survivesShortForm(attribute)) {
            return value;
        }
        boolean powers = type == DataType.FLOAT64 && attribute.count() == 7 && name.equals("unitDimension");
        return longForm(powers ? TypeNames.SEVEN_DOUBLES : datatype, value);
    }

    private boolean survivesShortForm(Attribute attribute) {
        return attribute.count() > 0
                && switch (attribute.type()) {
                    case CHAR, LONG_DOUBLE, COMPLEX64, COMPLEX128, COMPLEX_LONG_DOUBLE -> false;
                    case FLOAT32 -> Arrays.stream(attribute.asDoubles()).noneMatch(Double::isInfinite);
                    case UINT64 ->
                        syntax.hasUnsigned64()
                                || Arrays.stream(attribute.asLongs()).allMatch(bits -> bits >= 0);
                    default -> true;
                };
    }

    private static Value.Table asText(NumberWriter numbers, boolean list) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < numbers.count(); i++) {
            words.add(numbers.exact(i));
        }
        return longForm((list ? TypeNames.LIST_PREFIX : "") + "STRING", texts(words, list));
    }

    private static Value texts(List<String> texts, boolean list) {
        if (!list) {
            return new Value.Text(texts.get(0));
        }
        return texts.isEmpty() ? Value.Span.of("[]") : new Value.Texts(texts);
    }

    private static Value.Table longForm(String datatype, Value value) {
        return new Value.Table().put(Keys.DATATYPE, new Value.Text(datatype)).put(Keys.VALUE, value);
    }

    /** Reads either form; {@code warn} takes what had to be guessed. */
    public Attribute read(Value stored, Consumer<String> warn) {
        if (stored instanceof Value.Span span) {
            return numbers(span, typeOfShortForm(span), warn);
        }
        if (!(stored instanceof Value.Table table)) {
            return stored instanceof Value.Text text ? Attribute.of(text.text()) : Attribute.of(textsOf(stored));
        }
        Value value = table.get(Keys.VALUE);
        Value declared = table.members().getOrDefault(Keys.EXACT_DATATYPE, table.get(Keys.DATATYPE));
        if (value == null || !(declared instanceof Value.Text datatype)) {
            throw new DamagedDataException("is a table, but lacks 'datatype' or 'value'");
        }
        String name = datatype.text().equals(TypeNames.SEVEN_DOUBLES) ? "VEC_DOUBLE" : datatype.text();
        boolean list = name.startsWith(TypeNames.LIST_PREFIX);
        DataType type = names.typeOf(list ? name.substring(TypeNames.LIST_PREFIX.length()) : name);
        Attribute attribute;
        if (!(value instanceof Value.Span span)) {
            attribute = type == DataType.STRING ? Attribute.of(textsOf(value)) : numbersFromText(textsOf(value), type);
        } else if (list && (span.is("null") || !new NumberTokens(span).next())) {
            // openPMD-api writes an empty list as null.
            attribute = type == DataType.STRING ? Attribute.of(List.of()) : Attribute.of(type, new long[0]);
        } else if (type == DataType.STRING) {
            throw new DamagedDataException(
                    "is declared as text, but is " + Excerpts.of(span.bytes(), span.from(), span.to()));
        } else {
            attribute = numbers(span, type, warn);
        }
        if (attribute.rank() > 1 || (!list && attribute.count() != 1)) {
            throw new DamagedDataException("is declared as " + name + ", but holds " + attribute.describe());
        }
        return list ? attribute.withShape(attribute.count()) : attribute.withShape();
    }

    private static List<String> textsOf(Value value) {
        if (value instanceof Value.Text text) {
            return List.of(text.text());
        }
        if (value instanceof Value.Texts list) {
            return list.texts();
        }
        throw new DamagedDataException("has a table as its value");
    }

    private Attribute numbersFromText(List<String> words, DataType type) {
        if (type.isComplex() && words.size() % 2 != 0) {
            throw new DamagedDataException("has " + words.size() + " parts, which make no " + type + " values");
        }
        ByteBuffer bytes = allocate(words.size(), type);
        NumberParser parser = new NumberParser(syntax, type.partType());
        for (String word : words) {
            parser.put(word, bytes);
        }
        return Attribute.ofBytes(type, bytes.flip());
    }

    private Attribute numbers(Value.Span span, DataType type, Consumer<String> warn) {
        long[] nesting = NumberTokens.shapeOf(span);
        long[] shape = TypeNames.shapeOf(type, nesting);
        ByteBuffer bytes = allocate(Box.whole(nesting).count(), type);
        NumberParser parser = new NumberParser(syntax, type.partType());
        for (NumberTokens words = new NumberTokens(span); words.next(); ) {
            if (words.isNull() && type.partType().isFloat()) {
                warn.accept("has null, which openPMD-api also writes for an infinity; it is read as NaN");
                parser.put("nan", bytes);
            } else {
                parser.put(words.text(), words.from(), words.to(), bytes);
            }
        }
        return Attribute.ofBytes(type, bytes.flip()).withShape(shape);
    }

    /** Chooses the widest type of the kind, and unsigned where it can, as openPMD-api does. */
    private DataType typeOfShortForm(Value.Span span) {
        NumberParser parser = new NumberParser(syntax, DataType.FLOAT64);
        DataType type = DataType.UINT64;
        for (NumberTokens words = new NumberTokens(span); words.next(); ) {
            NumberParser.Kind kind = parser.load(words.text(), words.from(), words.to());
            if (kind == NumberParser.Kind.BOOLEAN) {
                return DataType.BOOL;
            }
            if (kind != NumberParser.Kind.INTEGER && kind != NumberParser.Kind.PREFIXED_INTEGER) {
                return DataType.FLOAT64;
            }
            type = words.text()[words.from()] == '-' ? DataType.INT64 : type;
        }
        return type;
    }

    private static ByteBuffer allocate(long parts, DataType type) {
        return ByteBuffer.allocate(SizeBudget.ofArray(parts, type.partType())).order(ByteOrder.LITTLE_ENDIAN);
    }
}
