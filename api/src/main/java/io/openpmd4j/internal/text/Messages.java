package io.openpmd4j.internal.text;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Lists and excerpts that keep a message to one short line. */
public final class Messages {
    private static final int MAX_LISTED = 20;

    private Messages() {}

    /** Returns the names with commas between them, cut short if there are many. */
    public static String list(Collection<String> names) {
        if (names.isEmpty()) {
            return "none";
        }
        String listed = names.stream().limit(MAX_LISTED).collect(Collectors.joining(", "));
        return names.size() > MAX_LISTED ? listed + " and " + (names.size() - MAX_LISTED) + " more" : listed;
    }

    /** Lists unsigned indices, leaving out the middle of a long list. */
    public static String indices(List<Long> indices) {
        int size = indices.size();
        StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
        for (int i = 0; i < size; i++) {
            if (size <= 10 || i < 4 || i >= size - 3) {
                text.add(Long.toUnsignedString(indices.get(i)));
            } else if (i == 4) {
                text.add("...");
            }
        }
        return size > 10 ? text + " (" + size + " in all)" : text.toString();
    }

    /** Returns a duration such as {@code 0.5 s}. */
    public static String seconds(Duration duration) {
        long millis = duration.toMillis();
        return (millis % 1000 == 0 ? Long.toString(millis / 1000) : Double.toString(millis / 1000.0)) + " s";
    }

    /** Returns the start of a text that is longer than {@code most} characters. */
    public static String excerpt(Object value, int most) {
        String text = value.toString();
        return text.length() <= most ? text : text.substring(0, most) + "...";
    }
}
