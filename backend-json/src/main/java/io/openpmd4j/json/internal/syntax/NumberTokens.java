package io.openpmd4j.json.internal.syntax;

import io.openpmd4j.error.DamagedDataException;
import java.util.Arrays;

/** Walks the numbers and other bare words in a span, whose syntax has been checked, of either JSON or TOML. */
public final class NumberTokens {
    private final byte[] text;
    private final int limit;
    private int from;
    private int to;

    public NumberTokens(Value.Span span) {
        text = span.bytes();
        to = span.from();
        limit = span.to();
    }

    /** Returns the extents of nested arrays, which must be rectangular; none for a single word. */
    public static long[] shapeOf(Value.Span span) {
        long[] extents = new long[SizeBudget.MAX_NESTING + 1];
        long[] counts = new long[extents.length];
        Arrays.fill(extents, -1);
        int rank = -1;
        int depth = 0;
        NumberTokens words = new NumberTokens(span);
        while (words.nextWordOrBracket()) {
            byte first = words.text[words.from];
            if (first == '[') {
                counts[depth]++;
                counts[++depth] = 0;
                continue;
            }
            rank = rank < 0 ? depth : rank;
            if (first != ']' ? depth != rank : depth > rank) {
                throw new DamagedDataException("its arrays are nested to different depths, " + rank + " and " + depth);
            }
            if (first != ']') {
                counts[depth]++;
                continue;
            }
            if (extents[depth] >= 0 && extents[depth] != counts[depth]) {
                throw new DamagedDataException("its arrays on axis " + (depth - 1) + " have different lengths, "
                        + extents[depth] + " and " + counts[depth]);
            }
            extents[depth] = counts[depth];
            depth--;
        }
        return Arrays.copyOfRange(extents, 1, rank + 1);
    }

    /** Moves to the next word, in row-major order. */
    public boolean next() {
        while (nextWordOrBracket()) {
            if (text[from] != '[' && text[from] != ']') {
                return true;
            }
        }
        return false;
    }

    public byte[] text() {
        return text;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public boolean isNull() {
        return to - from == 4
                && text[from] == 'n'
                && text[from + 1] == 'u'
                && text[from + 2] == 'l'
                && text[from + 3] == 'l';
    }

    private boolean nextWordOrBracket() {
        for (from = to; from < limit; from++) {
            byte c = text[from];
            if (c == '#') {
                while (text[from] != '\n') {
                    from++;
                }
            } else if (c == '"' || c == '\'' || c == '{') {
                throw new DamagedDataException(
                        "holds " + Excerpts.of(text, from, limit) + " where numbers are expected");
            } else if (c > ' ' && c != ',') {
                to = from + 1;
                while (c != '[' && c != ']' && to < limit && !endsWord(text[to])) {
                    to++;
                }
                return true;
            }
        }
        return false;
    }

    private static boolean endsWord(byte c) {
        return c == ',' || c == ']' || c <= ' ' || c == '#';
    }
}
