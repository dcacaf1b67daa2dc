package io.openpmd4j.json.internal.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Shows text from a file inside a one-line message. */
public final class Excerpts {
    private static final int MAX_SHOWN = 60;

    private Excerpts() {}

    public static String of(String text) {
        String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
        return "'" + shown.replaceAll("\\R|\\p{Cntrl}", "?") + "'";
    }

    public static String of(byte[] text, int from, int to) {
        return of(new String(text, from, Math.min(to - from, MAX_SHOWN + 1), UTF_8));
    }
}
