package io.openpmd4j.cli.internal.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.openpmd4j.data.DataType;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Formats a table as comma-separated values, with a header, in which a spreadsheet finds no formula. */
public final class Csv {
    private static final int CHARACTERS_AT_ONCE = 1 << 16;

    private Csv() {}

    public static void write(Table table, Consumer<CharSequence> out) {
        StringBuilder text = new StringBuilder(table.columns().stream()
                .map(column -> text(column.name() + (column.unit().isEmpty() ? "" : " (" + column.unit() + ")")))
                .collect(Collectors.joining(",", "", "\n")));
        table.rows().accept(row -> {
            for (int i = 0; i < row.length; i++) {
                text.append(cell(table.columns().get(i), row[i])).append(i + 1 < row.length ? ',' : '\n');
            }
            if (text.length() >= CHARACTERS_AT_ONCE) {
                out.accept(text);
                text.setLength(0);
            }
        });
        out.accept(text);
    }

    private static String cell(Table.Column column, long bits) {
        return column.type() == DataType.STRING ? text(column.texts().get((int) bits)) : number(column.type(), bits);
    }

    private static String number(DataType type, long bits) {
        if (type.isInteger()) {
            return type.isUnsigned() ? Long.toUnsignedString(bits) : Long.toString(bits);
        }
        double value = Double.longBitsToDouble(bits);
        // A spreadsheet would evaluate -Infinity. This parses to the same double.
        return value == Double.NEGATIVE_INFINITY ? "-1E999" : NumberOutput.toString(value, true);
    }

    /** An apostrophe goes before a formula's first sign, also after a semicolon, at which some locales split cells. */
    private static String text(String name) {
        String cell = Console.escape(name).replaceAll("(^|;)(?=[\\s\\h\"]*[=+\\-@])", "$1'");
        return cell.contains(",") || cell.contains("\"") ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }
}
