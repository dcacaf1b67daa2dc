package io.openpmd4j.internal.tree;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.OptionalLong;
import java.util.StringJoiner;

/** Paths inside a tree: names joined by slashes, with none at either end. The empty path is the top. */
public final class NodePaths {
    /** The group below the root that holds the iterations which this library writes. */
    public static final String DATA = "data";

    private static final int MAX_DEPTH = 100;

    private NodePaths() {}

    /** Refuses a node that lies too many levels below the root, before anything recurses over it. */
    public static void checkDepth(long levels) {
        if (levels > MAX_DEPTH) {
            throw new UnsupportedFeatureException("groups are nested more than " + MAX_DEPTH + " deep");
        }
    }

    /** The same for a path below a group that lies {@code levelsAbove} below the root. */
    public static void checkDepth(int levelsAbove, String path) {
        if (path.length() > 2 * (MAX_DEPTH - levelsAbove)) {
            checkDepth(levelsAbove + 1 + path.chars().filter(c -> c == '/').count());
        }
    }

    public static String join(String parent, String child) {
        return parent.isEmpty() ? child : child.isEmpty() ? parent : parent + "/" + child;
    }

    public static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public static boolean isAtOrBelow(String path, String top) {
        return path.startsWith(top)
                && (top.isEmpty() || path.length() == top.length() || path.charAt(top.length()) == '/');
    }

    /** Drops empty and {@code .} elements, as paths in attributes and on command lines have them. */
    public static String normalize(String path) {
        if (path.indexOf('.') < 0 && !path.contains("//")) {
            int start = path.startsWith("/") ? 1 : 0;
            return path.substring(start, Math.max(start, path.length() - (path.endsWith("/") ? 1 : 0)));
        }
        StringJoiner names = new StringJoiner("/");
        for (String name : path.split("/", -1)) {
            if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return names.toString();
    }

    /** Returns the unsigned 64-bit number that a name gives in digits, padded or not. */
    public static OptionalLong parseIndex(String name) {
        return parseIndex(name, 0, name.length());
    }

    /** The same for a part of a text. */
    public static OptionalLong parseIndex(String text, int start, int end) {
        long index = 0;
        for (int i = start; i < end; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return OptionalLong.empty();
            }
            index = 10 * index + digit;
        }
        try {
            // Up to 18 digits cannot overflow.
            return OptionalLong.of(
                    start < end && end - start <= 18 ? index : Long.parseUnsignedLong(text, start, end, 10));
        } catch (NumberFormatException emptyOrTooLarge) {
            return OptionalLong.empty();
        }
    }

    /** Returns whether a path below the root is {@code data/<index>}. */
    public static boolean isIteration(String path) {
        return parent(path).equals(DATA) && parseIndex(name(path)).isPresent();
    }
}
