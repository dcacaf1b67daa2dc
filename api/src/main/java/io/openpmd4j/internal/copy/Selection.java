package io.openpmd4j.internal.copy;

import com.google.common.collect.Lists;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which iterations, and which of their nodes, a conversion or a comparison takes. */
public final class Selection {
    private final LongPredicate iterations;
    private final Map<String, Pattern> includes;
    private final Map<String, Pattern> excludes;
    private final Set<String> matched = new HashSet<>();

    public Selection(LongPredicate iterations, List<String> includes, List<String> excludes) {
        this.iterations = iterations;
        this.includes = compile(includes);
        this.excludes = compile(excludes);
    }

    public boolean wants(Iteration iteration) {
        return iterations.test(iteration.index());
    }

    /** Returns the test for the paths of one iteration. A group passes if anything below it does. */
    public Predicate<String> within(Iteration iteration) {
        if (includes.isEmpty() && excludes.isEmpty()) {
            return path -> true;
        }
        // Patterns say meshes/ and particles/, whatever the file calls these groups.
        Map<String, String> usualPaths = new HashMap<>();
        iteration.meshes().forEach(mesh -> usualPaths.put(mesh.path(), "meshes/" + mesh.name()));
        iteration.species().forEach(species -> usualPaths.put(species.path(), "particles/" + species.name()));
        Set<String> folders = new HashSet<>(List.of("meshes", "particles"));
        usualPaths.keySet().forEach(path -> folders.add(NodePaths.parent(path)));
        // The two groups stay even when empty, since other readers fail without them.
        return path -> path.isEmpty() || folders.contains(path) || wants(iteration.group(), path, usualPaths);
    }

    /** Refuses a series of which no iteration is wanted. */
    public void requireAnyIteration(Series source) {
        if (source.iterations().stream().noneMatch(this::wants)) {
            String present = Messages.indices(Lists.transform(source.iterations(), Iteration::index));
            throw new MisuseException("no iteration is selected; there are: " + present).at(source.toString());
        }
    }

    /** Refuses an included pattern that matched nothing, and notes such an excluded one: they are usually typing errors. */
    public void requireAllMatched(Series source, ConversionReport report) {
        requireIncludesMatched(source);
        for (String pattern : excludes.keySet()) {
            if (!matched.contains(pattern)) {
                report.changed(source, "nothing matches the excluded pattern " + withHint(pattern));
            }
        }
    }

    public void requireIncludesMatched(Series source) {
        for (String pattern : includes.keySet()) {
            if (!matched.contains(pattern)) {
                throw new MisuseException("nothing matches the included pattern " + withHint(pattern))
                        .at(source.toString());
            }
        }
    }

    /** The commands of analysis take {@code E} for {@code meshes/E}, so people try that here too. */
    private static String withHint(String pattern) {
        return pattern.matches("/?(meshes|particles)(/.*)?")
                ? pattern
                : pattern + "; the path of a record starts with meshes/ or particles/";
    }

    /** Returns whether a path outside the iterations is excluded. */
    public boolean excludes(String path) {
        return !path.isEmpty() && matches(excludes, path, Map.of());
    }

    private boolean wants(Group top, String path, Map<String, String> usualPaths) {
        boolean included = includes.isEmpty() || matches(includes, path, usualPaths);
        if (matches(excludes, path, usualPaths)) {
            return false;
        }
        return included
                || (top.child(path) instanceof Group group
                        && group.childNames().stream()
                                .anyMatch(name -> wants(top, NodePaths.join(path, name), usualPaths)));
    }

    private boolean matches(Map<String, Pattern> patterns, String path, Map<String, String> usualPaths) {
        List<String> names = new ArrayList<>(List.of(path));
        for (String stored = path; ; stored = NodePaths.parent(stored)) {
            String usual = usualPaths.get(stored);
            if (usual != null) {
                names.add(usual + (stored.isEmpty() ? "/" : "") + path.substring(stored.length()));
            }
            if (stored.isEmpty()) {
                break;
            }
        }
        boolean any = false;
        for (Map.Entry<String, Pattern> pattern : patterns.entrySet()) {
            if (names.stream().anyMatch(name -> pattern.getValue().matcher(name).matches())) {
                matched.add(pattern.getKey());
                any = true;
            }
        }
        return any;
    }

    /** A pattern matches a path and everything below it. */
    private static Map<String, Pattern> compile(List<String> globs) {
        Map<String, Pattern> patterns = new LinkedHashMap<>();
        for (String glob : globs) {
            String regex = Stream.of(NodePaths.normalize(glob).split("\\*", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining("[^/]*"));
            patterns.put(glob, Pattern.compile(regex + "(/.*)?", Pattern.DOTALL));
        }
        return patterns;
    }
}
