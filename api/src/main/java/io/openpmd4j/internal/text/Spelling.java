package io.openpmd4j.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Words for the errors about keys and values. */
public final class Spelling {
    private Spelling() {}

    /** Returns the dotted key that is fewest edits away. Its last names count too, for a key in the wrong section. */
    public static String nearest(String key, Collection<String> known) {
        return known.stream()
                .min(Comparator.<String>comparingInt(candidate -> distanceToAnyTail(key, candidate))
                        .thenComparingInt(candidate -> edits(key, candidate))
                        .thenComparing(Comparator.naturalOrder()))
                .orElseThrow();
    }

    /** Returns {@code a, b or c}. */
    public static String either(List<String> words) {
        int last = words.size() - 1;
        return last == 0 ? words.get(0) : String.join(", ", words.subList(0, last)) + " or " + words.get(last);
    }

    private static int distanceToAnyTail(String key, String candidate) {
        int dot = candidate.indexOf('.');
        int whole = edits(key, candidate);
        return dot < 0 ? whole : Math.min(whole, 1 + distanceToAnyTail(key, candidate.substring(dot + 1)));
    }

    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
