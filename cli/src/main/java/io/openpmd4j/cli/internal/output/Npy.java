package io.openpmd4j.cli.internal.output;

import io.openpmd4j.analysis.Field;
import io.openpmd4j.data.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * Writes NumPy's array format, version 2.0, little-endian.
 *
 * <pre>
 * 0x93 "NUMPY" 2 0   length:u32   a Python dict, padded with spaces and a line break to a multiple of 64   the values
 * </pre>
 */
public final class Npy {
    private static final int PREAMBLE = 12;
    private static final int ALIGNMENT = 64;

    private final ByteBuffer buffer = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private final Consumer<ByteBuffer> out;

    private Npy(String type, long[] shape, Consumer<ByteBuffer> out) {
        this.out = out;
        String lengths = LongStream.of(shape).mapToObj(length -> length + ",").collect(Collectors.joining());
        String dict = "{'descr': " + type + ", 'fortran_order': False, 'shape': (" + lengths + ")}";
        String header = dict + " ".repeat(Math.floorMod(-(PREAMBLE + dict.length() + 1), ALIGNMENT)) + "\n";
        buffer.put("\u0093NUMPY\2\0".getBytes(StandardCharsets.ISO_8859_1)).putInt(header.length());
        flush();
        out.accept(ByteBuffer.wrap(header.getBytes(StandardCharsets.US_ASCII)));
    }

    /** Writes a float64 array of the field's shape. */
    public static void write(Field field, Consumer<ByteBuffer> out) {
        Npy npy = new Npy("'<f8'", field.shape(), out);
        field.forEachPiece((values, count) -> {
            for (int i = 0; i < count; i++) {
                npy.put(Double.doubleToRawLongBits(values[i]));
            }
        });
        npy.flush();
    }

    /** Writes a structured array, whose fields are the columns. */
    public static void write(Table table, Consumer<ByteBuffer> out) {
        String type = table.columns().stream()
                .map(column -> "(" + literal(column.name()) + ", '" + code(column) + "')")
                .collect(Collectors.joining(", ", "[", "]"));
        Npy npy = new Npy(type, new long[] {table.count().getAsLong()}, out);
        int[] widths = table.columns().stream().mapToInt(Npy::width).toArray();
        table.rows().accept(row -> {
            for (int i = 0; i < row.length; i++) {
                if (widths[i] == 0) {
                    npy.put(row[i]);
                } else {
                    npy.put(table.columns().get(i).texts().get((int) row[i]), widths[i]);
                }
            }
        });
        npy.flush();
    }

    private void put(long bits) {
        if (!buffer.hasRemaining()) {
            flush();
        }
        buffer.putLong(bits);
    }

    private void flush() {
        out.accept(buffer.flip());
        buffer.clear();
    }

    /** Two characters of UTF-32 fill a cell of 64 bits. */
    private void put(String text, int width) {
        int[] points = Arrays.copyOf(text.codePoints().toArray(), width);
        for (int i = 0; i < width; i += 2) {
            put(points[i] | ((long) points[i + 1] << Integer.SIZE));
        }
    }

    /** Returns the characters in a column of strings, an even number; 0 for any other column. */
    private static int width(Table.Column column) {
        return column.texts().stream()
                .mapToInt(text -> text.length() / 2 * 2 + 2)
                .max()
                .orElse(0);
    }

    private static String code(Table.Column column) {
        DataType type = column.type();
        return type == DataType.STRING
                ? "<U" + width(column)
                : type.isUnsigned() ? "<u8" : type.isInteger() ? "<i8" : "<f8";
    }

    private static String literal(String name) {
        return name.codePoints()
                .mapToObj(c -> c >= ' ' && c <= '~' && c != '\'' && c != '\\'
                        ? Character.toString(c)
                        : String.format(Locale.ROOT, "\\U%08x", c))
                .collect(Collectors.joining("", "'", "'"));
    }
}
