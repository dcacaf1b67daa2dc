package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.tree.NodePaths;
import java.nio.file.Path;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The name of a file-based series: text around one {@code %T} or {@code %0nT}.
 *
 * @param padding the least number of digits; 0 for {@code %T}, which reads any padding
 */
public record FilePattern(Path directory, String prefix, int padding, String suffix) {
    /** Returns the pattern in a path's last name, or null if it has none. */
    public static @Nullable FilePattern parse(Path path) {
        Path parent = path.getParent();
        if (parent != null && findMark(parent.toString(), 0) != null) {
            throw new MisuseException("%T belongs in the file's name, not in a directory's").at(path.toString());
        }
        String name = String.valueOf(path.getFileName());
        int[] mark = findMark(name, 0);
        if (mark == null) {
            return null;
        }
        String digits = name.substring(mark[0] + 1, mark[1] - 1);
        if (findMark(name, mark[1]) != null || digits.length() > 3 || !(digits.isEmpty() || digits.startsWith("0"))) {
            throw new MisuseException("a name takes one %T, or one %0nT such as %06T for six digits")
                    .at(path.toString());
        }
        return new FilePattern(
                parent != null ? parent : path.getFileSystem().getPath(""),
                name.substring(0, mark[0]),
                digits.isEmpty() ? 0 : Integer.parseInt(digits),
                name.substring(mark[1]));
    }

    /** Returns the start and the end of the next percent sign that digits and a T follow. */
    private static int @Nullable [] findMark(String text, int from) {
        for (int start = text.indexOf('%', from); start >= 0; start = text.indexOf('%', start + 1)) {
            int end = start + 1;
            while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
                end++;
            }
            if (text.startsWith("T", end)) {
                return new int[] {start, end + 1};
            }
        }
        return null;
    }

    public FilePattern withPadding(int digits) {
        return new FilePattern(directory, prefix, digits, suffix);
    }

    /** Returns the file that holds an iteration when written with this pattern. */
    public Path fileOf(long index) {
        String digits = Long.toUnsignedString(index);
        return directory.resolve(prefix + "0".repeat(Math.max(0, padding - digits.length())) + digits + suffix);
    }

    /** Returns the number of digits in a name that matches. */
    public int digitsOf(String name) {
        return name.length() - prefix.length() - suffix.length();
    }

    /** Returns whether the index in a name that matches has a leading zero. */
    boolean isPadded(String name) {
        return name.charAt(prefix.length()) == '0' && digitsOf(name) > 1;
    }

    /** Returns the index in a file's name, if it matches. */
    public OptionalLong indexOf(String name) {
        int digits = digitsOf(name);
        if (digits < Math.max(1, padding)
                || !name.startsWith(prefix)
                || !name.endsWith(suffix)
                || (padding > 0 && digits > padding && name.charAt(prefix.length()) == '0')) {
            return OptionalLong.empty();
        }
        return NodePaths.parseIndex(name, prefix.length(), prefix.length() + digits);
    }

    /** Returns the name with its mark. */
    public String name() {
        return prefix + (padding == 0 ? "%T" : "%0" + padding + "T") + suffix;
    }

    /** Returns the value of {@code iterationFormat}: the name without its extension. */
    public String iterationFormat() {
        int dot = suffix.lastIndexOf('.');
        return new FilePattern(directory, prefix, padding, dot < 0 ? suffix : suffix.substring(0, dot)).name();
    }
}
