package io.openpmd4j.zarr.internal.document;

import com.google.common.base.Utf8;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Serializes an attribute as the JSON that other programs expect: nested lists, {@code [re, im]} for a complex number, and
 * the strings of Zarr's fill values for what JSON has no number for, since tensorstore refuses a bare {@code NaN}.
 */
final class PlainValues {
    private static final char REPLACEMENT = 0xfffd;

    private PlainValues() {}

    static Object of(Attribute value) {
        List<Object> items = elements(value);
        if (items.isEmpty()) {
            return items;
        }
        if (value.type().isComplex()) {
            items = nest(items, 2);
        }
        long[] shape = value.shape();
        for (int axis = shape.length - 1; axis > 0; axis--) {
            items = nest(items, (int) shape[axis]);
        }
        return shape.length == 0 ? items.get(0) : items;
    }

    /** Returns whether the plain value is not enough to restore the bytes. */
    static boolean losesBits(Attribute value) {
        DataType type = value.type();
        if (type == DataType.STRING) {
            for (byte[] text : value.textBytes()) {
                if (!Utf8.isWellFormed(text)) {
                    return true;
                }
            }
            return false;
        }
        if (!type.partType().isFloat() && type != DataType.BOOL) {
            return false;
        }
        double[] numbers = value.asDoubles();
        boolean inDoubt = type.partType() == DataType.LONG_DOUBLE || type == DataType.BOOL;
        for (int i = 0; i < numbers.length; i++) {
            if (Double.isNaN(numbers[i])) {
                numbers[i] = Double.NaN;
                inDoubt = true;
            }
        }
        return inDoubt && !Attribute.of(type, numbers).bytes().equals(value.bytes());
    }

    private static List<Object> elements(Attribute value) {
        DataType type = value.type();
        List<Object> items = new ArrayList<>(value.count());
        if (type == DataType.STRING) {
            for (byte[] text : value.textBytes()) {
                items.add(Utf8.isWellFormed(text) ? new String(text, StandardCharsets.UTF_8) : withReplacements(text));
            }
        } else if (type.partType().isFloat()) {
            // A float32 goes as its exact double: its own shortest digits, read as a double and narrowed, can change.
            for (double number : value.asDoubles()) {
                items.add(Double.isFinite(number) ? Double.valueOf(number) : Double.toString(number));
            }
        } else {
            for (long number : value.asLongs()) {
                if (type == DataType.BOOL) {
                    items.add(number != 0);
                } else if (type == DataType.UINT64 && number < 0) {
                    items.add(new BigInteger(Long.toUnsignedString(number)));
                } else {
                    items.add(number);
                }
            }
        }
        return items;
    }

    private static List<Object> nest(List<Object> items, int length) {
        List<Object> rows = new ArrayList<>();
        for (int start = 0; start < items.size(); start += length) {
            rows.add(items.subList(start, start + length));
        }
        return rows;
    }

    /** Decodes as Unicode advises and Python does. The JDK differs in one case: an encoded surrogate is three faults. */
    private static String withReplacements(byte[] text) {
        StringBuilder decoded = new StringBuilder();
        int start = 0;
        for (int at = 0; at + 1 < text.length; at++) {
            if (text[at] == (byte) 0xed && (text[at + 1] & 0xe0) == 0xa0) {
                decoded.append(new String(text, start, at - start, StandardCharsets.UTF_8))
                        .append(REPLACEMENT);
                start = at + 1;
            }
        }
        return decoded.append(new String(text, start, text.length - start, StandardCharsets.UTF_8))
                .toString();
    }
}
