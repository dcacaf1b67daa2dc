package io.openpmd4j.json.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StringsInMemory;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Value;
import java.util.Arrays;
import java.util.List;

/**
 * A dataset of strings, for which openPMD-api's layout has no form. Its list is flat, whatever its shape.
 *
 * <pre>
 * {"datatype": "STRING", "data": "no axes"}
 * {"datatype": "STRING", "data": ["one", "axis"]}
 * {"datatype": "STRING", "data": ["a", "b", "c", "d"], "extent": [2, 2]}
 * </pre>
 */
final class StringTables {
    private StringTables() {}

    static boolean holdsStrings(Value.Table table) {
        return table.get(Keys.DATATYPE) instanceof Value.Text datatype
                && datatype.text().equals("STRING");
    }

    static void write(StringBox values, Value.Table table) {
        List<String> strings =
                values.strings().stream().map(bytes -> new String(bytes, UTF_8)).toList();
        Box shape = values.box();
        if (shape.rank() == 0) {
            table.put(Keys.DATA, new Value.Text(strings.get(0)));
        } else {
            table.put(Keys.DATA, strings.isEmpty() ? Value.Span.of("[]") : new Value.Texts(strings));
        }
        if (shape.rank() > 1) {
            table.put(Keys.EXTENT, Value.Span.of(Arrays.toString(shape.extent())));
        }
    }

    static StoredDataset read(Document document, String path, Value.Table table) {
        Value data = table.get(Keys.DATA);
        List<String> strings;
        if (data instanceof Value.Text one) {
            strings = List.of(one.text());
        } else if (data instanceof Value.Texts list) {
            strings = list.texts();
        } else if (data instanceof Value.Span span && isEmptyList(span)) {
            strings = List.of();
        } else {
            throw new DamagedDataException(
                    "is a dataset of strings, but its 'data' is neither a string nor a flat list of strings");
        }
        Box shape = table.get(Keys.EXTENT) instanceof Value.Span extent
                ? TextDataset.shapeIn(extent, document.syntax())
                : data instanceof Value.Text ? Box.whole() : Box.whole(strings.size());
        if (shape.count() != strings.size()) {
            throw new DamagedDataException(
                    "has " + strings.size() + " strings, but the 'extent' " + Arrays.toString(shape.extent()));
        }
        return new StringsInMemory(
                new StringBox(
                        shape,
                        strings.stream().map(text -> text.getBytes(UTF_8)).toList()),
                document.attributesOf(table, path));
    }

    private static boolean isEmptyList(Value.Span span) {
        return new String(span.bytes(), span.from(), span.to() - span.from(), UTF_8).matches("\\[\\s*]");
    }
}
