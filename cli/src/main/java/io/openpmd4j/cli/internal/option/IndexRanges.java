package io.openpmd4j.cli.internal.option;

import io.openpmd4j.error.MisuseException;
import java.util.function.LongPredicate;

/** Parses a choice of iterations such as {@code 0,100:500:50,900:}. Both ends of a range belong to it. */
public final class IndexRanges {
    private IndexRanges() {}

    public static LongPredicate parse(String text) {
        LongPredicate any = index -> false;
        for (String item : text.split(",", -1)) {
            String[] parts = item.strip().split("[:-]", -1);
            if (parts.length > 3 || item.isBlank() || item.strip().startsWith("-")) {
                throw new MisuseException(
                        "'" + item + "' is no index or range; expected N, FIRST:LAST or FIRST:LAST:STEP");
            }
            long first = parts[0].isEmpty() ? 0 : parseIndex(parts[0]);
            long last = parts.length == 1 ? first : parts[1].isEmpty() ? -1 : parseIndex(parts[1]);
            long step = parts.length == 3 ? parseIndex(parts[2]) : 1;
            if (step == 0 || Long.compareUnsigned(first, last) > 0) {
                throw new MisuseException("the range '" + item + "' must rise, by a step above 0");
            }
            any = any.or(index -> Long.compareUnsigned(index, first) >= 0
                    && Long.compareUnsigned(index, last) <= 0
                    && Long.remainderUnsigned(index - first, step) == 0);
        }
        return any;
    }

    static long parseIndex(String text) {
        try {
            return Long.parseUnsignedLong(text);
        } catch (NumberFormatException e) {
            throw new MisuseException(
                    "'" + text + "' is no iteration index; expected a whole number from 0 to 2^64 - 1", e);
        }
    }
}
