package io.openpmd4j.json.internal.layout;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.NumberParser;
import io.openpmd4j.json.internal.syntax.NumberTokens;
import io.openpmd4j.json.internal.syntax.NumberWriter;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The numbers of a dataset that its array only has a stand-in for: each token, with the first index and the length
 * of each of its runs. Indices are flat and row-major, and count both parts of a complex number.
 *
 * <pre>"data": [1.5, null, null, null], "exact_values": {"nan": [1, 2], "-inf": [3, 1]}</pre>
 */
public final class ExactValues {
    private ExactValues() {}

    /** Returns the table, which is empty if the array can express every number. */
    public static Value.Table collect(NumberWriter numbers) {
        Map<String, StringBuilder> runs = new LinkedHashMap<>();
        SizeBudget footprint = new SizeBudget(0);
        int next = 0;
        while (next < numbers.count()) {
            int first = next++;
            if (numbers.isWritable(first)) {
                continue;
            }
            String token = numbers.exact(first);
            while (next < numbers.count() && numbers.exact(next).equals(token)) {
                next++;
            }
            footprint.addEntries(runs.containsKey(token) ? 0 : 1);
            StringBuilder list = runs.computeIfAbsent(token, absent -> new StringBuilder());
            int before = list.length();
            list.append(before == 0 ? '[' : ',').append(first).append(',').append(next - first);
            footprint.addBytes(list.length() - before);
        }
        Value.Table table = new Value.Table();
        runs.forEach((token, list) -> table.put(token, Value.Span.of(list + "]")));
        return table;
    }

    /**
     * Puts the numbers in place of their stand-ins, and marks those cells as written. A cell that holds a finite number
     * keeps it: another program has stored that since, without knowing of the table.
     */
    public static void apply(Value.Table table, Syntax syntax, DataType type, ByteBuffer cells, BitSet nulls) {
        NumberWriter present = new NumberWriter(syntax, type, cells);
        NumberParser indexParser = new NumberParser(syntax, DataType.INT32);
        long covered = 0;
        for (Map.Entry<String, Value> entry : table.members().entrySet()) {
            if (!(entry.getValue() instanceof Value.Span runs) || !type.isFloat()) {
                throw damaged();
            }
            ByteBuffer number = ByteBuffer.allocate(type.size()).order(ByteOrder.LITTLE_ENDIAN);
            new NumberParser(syntax, type).put(entry.getKey(), number);
            for (NumberTokens words = new NumberTokens(runs); words.next(); ) {
                int first = index(words, indexParser);
                int length = words.next() ? index(words, indexParser) : -1;
                covered += length;
                if (first < 0 || length < 0 || length > present.count() - first || covered > present.count()) {
                    throw damaged();
                }
                for (int i = first; i < first + length; i++) {
                    if (nulls.get(i) || !present.isFinite(i)) {
                        cells.put(i * type.size(), number, 0, type.size());
                        nulls.clear(i);
                    }
                }
            }
        }
    }

    private static int index(NumberTokens words, NumberParser parser) {
        ByteBuffer index = ByteBuffer.allocate(Integer.BYTES);
        parser.put(words.text(), words.from(), words.to(), index);
        return index.getInt(0);
    }

    private static DamagedDataException damaged() {
        return new DamagedDataException(
                "its '" + Keys.EXACT_VALUES + "' are not runs of floating-point cells inside it");
    }
}
