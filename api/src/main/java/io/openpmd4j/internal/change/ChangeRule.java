package io.openpmd4j.internal.change;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One parsed {@code PATH}, {@code PATH@NAME} or {@code PATH@NAME[:TYPE]=VALUE}.
 *
 * @param text as it was given
 * @param iterations the pattern for the index if the path starts with {@code /data/<index>}, else {@code *}; null for a path outside the iterations
 * @param path the names below the iteration or the root, in which {@code *} stands for any characters
 * @param attribute null if nodes are removed
 * @param value null if nodes or attributes are removed
 */
public record ChangeRule(
        String text,
        @Nullable String iterations,
        List<String> path,
        @Nullable String attribute,
        @Nullable DataType type,
        @Nullable String value) {

    public static ChangeRule set(String text) {
        int at = text.indexOf('@');
        int equals = at < 0 ? -1 : text.indexOf('=', at);
        String name = equals < 0 ? "" : text.substring(at + 1, equals).strip();
        int colon = name.lastIndexOf(':');
        String suffix = name.substring(colon + 1);
        DataType type = colon < 0
                ? null
                : Stream.of(DataType.values())
                        .filter(known -> known.toString().equals(suffix))
                        .findAny()
                        .orElse(null);
        if (type == null && colon >= 0 && suffix.matches("(u?int|float|complex|str)\\d*|double|long")) {
            throw new MisuseException("'" + text + "' names no type; there are: " + Arrays.toString(DataType.values()));
        }
        name = type == null ? name : name.substring(0, colon);
        if (name.isEmpty() || name.contains("*")) {
            throw new MisuseException(
                    "'" + text + "' sets no attribute; expected PATH@NAME=VALUE, such as meshes/E/x@unitSI=1e9");
        }
        return of(
                text,
                text.substring(0, at),
                name,
                type,
                text.substring(equals + 1).strip());
    }

    public static ChangeRule unset(String text) {
        int at = text.indexOf('@');
        if (at < 0 || text.substring(at + 1).isBlank()) {
            throw new MisuseException(
                    "'" + text + "' names no attribute; expected PATH@NAME, such as meshes/E@comment");
        }
        return of(text, text.substring(0, at), text.substring(at + 1).strip(), null, null);
    }

    public static ChangeRule remove(String text) {
        ChangeRule rule = of(text, text, null, null, null);
        if (rule.path.isEmpty()) {
            throw new MisuseException(
                    "'" + text
                            + "' names nothing inside an iteration or the root; whole iterations go with --remove-iterations, or withRemoveIterations");
        }
        return rule;
    }

    private static ChangeRule of(
            String text, String path, @Nullable String attribute, @Nullable DataType type, @Nullable String value) {
        String normal = NodePaths.normalize(path.strip().replaceFirst("^/data/%T", "/data/*"));
        List<String> names = normal.isEmpty() ? List.of() : List.of(normal.split("/", -1));
        if (!path.strip().startsWith("/")) {
            return new ChangeRule(text, "*", names, attribute, type, value);
        }
        // As h5ls and bpls show it.
        boolean inIteration = names.size() > 1
                && names.get(0).equals(NodePaths.DATA)
                && names.get(1).matches("[0-9*]+");
        return inIteration
                ? new ChangeRule(text, names.get(1), names.subList(2, names.size()), attribute, type, value)
                : new ChangeRule(text, null, names, attribute, type, value);
    }

    public boolean isOfRoot() {
        return iterations == null;
    }

    boolean concerns(long index) {
        return iterations != null
                && (matches(iterations, Long.toUnsignedString(index))
                        || NodePaths.parseIndex(iterations).equals(OptionalLong.of(index)));
    }

    static boolean matches(String pattern, String name) {
        if (pattern.indexOf('*') < 0 || pattern.equals("*")) {
            return pattern.equals(name) || pattern.equals("*");
        }
        return Pattern.compile(
                        Stream.of(pattern.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                        Pattern.DOTALL)
                .matcher(name)
                .matches();
    }

    @Override
    public String toString() {
        return text;
    }
}
