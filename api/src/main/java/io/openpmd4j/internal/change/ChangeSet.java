package io.openpmd4j.internal.change;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.conformance.DraftCheck;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what some rules do to each tree of a series, and notes which of them have matched. Removals come first, then sets, of which the last holds. */
public final class ChangeSet {
    private final List<ChangeRule> rules;
    private final Set<ChangeRule> matched = new HashSet<>();
    /** For a rule that matched nothing, what it found in the first tree. */
    private final Map<ChangeRule, String> hints = new HashMap<>();

    public ChangeSet(List<ChangeRule> rules) {
        this.rules = rules.stream()
                .sorted(Comparator.comparing(rule -> rule.attribute() == null ? 0 : rule.value() == null ? 1 : 2))
                .toList();
    }

    public boolean concernsRoot() {
        return rules.stream().anyMatch(ChangeRule::isOfRoot);
    }

    boolean concerns(long index) {
        return rules.stream().anyMatch(rule -> rule.concerns(index));
    }

    /** Changes the copy of an iteration. */
    public void apply(Iteration source, MutableTree copy) {
        plan(source, Nodes.of(copy)).forEach(change -> change.applyTo(copy));
    }

    /** Changes the copy of a root, which has no iterations. */
    public void applyToRoot(Series source, MutableTree copy) {
        for (Change change : planRoot(source, Nodes.of(copy))) {
            if (change.path().isEmpty() && Rules.LAYOUT.contains(requireNonNull(change.attribute()))) {
                throw new MisuseException(
                                "the attribute " + change.attribute() + " follows from the output's name and encoding")
                        .at(source.toString());
            }
            change.applyTo(copy);
        }
    }

    /** Refuses a rule that has matched nothing, which is usually a typing error. */
    public void requireAllMatched(Series series, boolean withRoot) {
        for (ChangeRule rule : rules) {
            if (!matched.contains(rule) && (withRoot || !rule.isOfRoot())) {
                throw new MisuseException("nothing matches '" + rule + "'"
                                + hints.getOrDefault(rule, "; it names no iteration that is selected"))
                        .at(series.toString());
            }
        }
    }

    List<Change> plan(Iteration iteration, Nodes nodes) {
        Map<String, String> usual = usualPaths(iteration);
        DraftCheck standard = standardOf(iteration.series());
        Plan plan =
                new Plan(nodes, iteration.toString(), (path, name) -> standard.ruleFor(usualPath(path, usual), name));
        for (ChangeRule rule : rules) {
            if (rule.concerns(iteration.index())) {
                requireNotMeantForRoot(rule, standard, nodes, iteration);
                add(rule, matching(rule.path(), usual, plan), plan);
            }
        }
        return List.copyOf(plan.changes.values());
    }

    /**
     * Patterns and the standard say meshes/ and particles/, whatever the file calls these groups. Returns the usual path for each
     * stored one that differs, with the records before their groups.
     */
    private static Map<String, String> usualPaths(Iteration iteration) {
        Map<String, String> usual = new LinkedHashMap<>();
        iteration.meshes().forEach(mesh -> usual.put(mesh.path(), "meshes/" + mesh.name()));
        iteration.species().forEach(species -> usual.put(species.path(), "particles/" + species.name()));
        Map.copyOf(usual).forEach((stored, name) -> {
            String group = NodePaths.parent(stored);
            if (!group.isEmpty() && NodePaths.name(stored).equals(NodePaths.name(name))) {
                usual.putIfAbsent(group, NodePaths.parent(name));
            }
        });
        usual.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
        return usual;
    }

    private static Set<String> matching(List<String> patterns, Map<String, String> usual, Plan plan) {
        List<String> literal = new ArrayList<>(plan.nodes.matching(patterns, plan::isRemoved));
        Set<String> paths = new LinkedHashSet<>();
        usual.forEach((stored, name) -> {
            List<String> renamed = renamed(patterns, name, stored);
            if (renamed != null) {
                // With no species level, particles/* is the species and not each of its records.
                literal.removeIf(path -> NodePaths.isAtOrBelow(path, stored));
                paths.addAll(plan.nodes.matching(renamed, plan::isRemoved));
            }
        });
        paths.remove("");
        paths.addAll(literal);
        return paths;
    }

    List<Change> planRoot(Series series, Nodes nodes) {
        DraftCheck standard = standardOf(series);
        Plan plan =
                new Plan(nodes, series.toString(), (path, name) -> path.isEmpty() ? standard.ruleForRoot(name) : null);
        for (ChangeRule rule : rules) {
            if (rule.isOfRoot()) {
                requireNotMeantForIterations(rule, nodes, series);
                add(
                        rule,
                        nodes.matching(rule.path(), path -> NodePaths.isIteration(path) || plan.isRemoved(path)),
                        plan);
            }
        }
        return List.copyOf(plan.changes.values());
    }

    /** One tree, with the changes to it so far. */
    private static final class Plan {
        final Nodes nodes;
        final String place;
        final BiFunction<String, String, @Nullable Rule> standard;
        /** By path, and for an attribute by path and name. */
        final Map<List<String>, Change> changes = new LinkedHashMap<>();

        Plan(Nodes nodes, String place, BiFunction<String, String, @Nullable Rule> standard) {
            this.nodes = nodes;
            this.place = place;
            this.standard = standard;
        }

        boolean isRemoved(String path) {
            return changes.containsKey(List.of(path));
        }

        void set(ChangeRule rule, String path, String name, String text) {
            Attribute stored = nodes.attributes(path).get(name);
            Change earlier = changes.get(List.of(path, name));
            Rule known = standard.apply(path, name);
            try {
                if (stored == null && rule.type() == null) {
                    NewAttributes.requireMeant(nodes, path, name, standard);
                }
                Attribute value = ValueText.parse(
                        text,
                        rule.type(),
                        earlier != null ? earlier.after() : stored,
                        known == null ? null : known.form());
                changes.put(List.of(path, name), new Change(path, name, stored, value));
            } catch (MisuseException e) {
                throw e.at(place + ", " + path + "@" + name);
            }
        }
    }

    private void add(ChangeRule rule, Collection<String> paths, Plan plan) {
        String name = rule.attribute();
        for (String path : paths) {
            if (name == null) {
                plan.changes.put(List.of(path), new Change(path, null, null, null));
                matched.add(rule);
            } else if (rule.value() != null) {
                plan.set(rule, path, name, rule.value());
                matched.add(rule);
            } else {
                plan.nodes.attributes(path).forEach((present, value) -> {
                    if (ChangeRule.matches(name, present)) {
                        plan.changes.put(List.of(path, present), new Change(path, present, value, null));
                        matched.add(rule);
                    }
                });
            }
        }
        if (!matched.contains(rule)) {
            hints.computeIfAbsent(rule, unmatched -> hint(rule, paths, plan));
        }
    }

    private static String hint(ChangeRule rule, Collection<String> paths, Plan plan) {
        if (!paths.isEmpty()) {
            return "; the attributes there are: "
                    + Messages.list(
                            plan.nodes.attributes(paths.iterator().next()).keySet());
        }
        if (rule.isOfRoot() && rule.path().stream().anyMatch(Set.of("meshes", "particles")::contains)) {
            return "; a path in each iteration starts without /, as in meshes/E";
        }
        for (int depth = rule.path().size() - 1; depth >= 0; depth--) {
            List<String> above = plan.nodes.matching(rule.path().subList(0, depth), plan::isRemoved);
            if (!above.isEmpty()) {
                String path = above.get(0);
                return "; " + (!path.isEmpty() ? path : rule.isOfRoot() ? "the root" : "the iteration") + " has: "
                        + Messages.list(plan.nodes.childNames(path).stream()
                                .filter(name -> !plan.isRemoved(NodePaths.join(path, name)))
                                .toList());
            }
        }
        return "";
    }

    private static void requireNotMeantForRoot(ChangeRule rule, DraftCheck standard, Nodes nodes, Iteration iteration) {
        String name = rule.attribute();
        if (name != null
                && rule.type() == null
                && rule.text().strip().startsWith("@")
                && !name.equals("comment")
                && standard.ruleForRoot(name) != null
                && !nodes.attributes("").containsKey(name)) {
            throw new MisuseException("'" + rule + "' names an attribute of each iteration, but " + name
                            + " belongs to the root; start it with /@")
                    .at(iteration.series().toString());
        }
    }

    private static void requireNotMeantForIterations(ChangeRule rule, Nodes nodes, Series series) {
        String name = rule.attribute();
        if (name != null
                && rule.type() == null
                && rule.path().isEmpty()
                && Rules.TIME.contains(name)
                && !nodes.attributes("").containsKey(name)) {
            throw new MisuseException("'" + rule + "' names an attribute of the root, but " + name
                            + " belongs to each iteration; start it with @")
                    .at(series.toString());
        }
    }

    private static DraftCheck standardOf(Series series) {
        return new DraftCheck(Rules.declaredBy(series.group().attributes()), "meshes", "particles", true);
    }

    private static String usualPath(String path, Map<String, String> usual) {
        for (Map.Entry<String, String> record : usual.entrySet()) {
            if (!path.isEmpty() && NodePaths.isAtOrBelow(path, record.getKey())) {
                return NodePaths.normalize(
                        record.getValue() + "/" + path.substring(record.getKey().length()));
            }
        }
        return path;
    }

    /** Returns the patterns with the stored path in place of a usual one that they start with; null if they do not. */
    private static @Nullable List<String> renamed(List<String> patterns, String usual, String stored) {
        boolean group = NodePaths.parent(usual).isEmpty();
        if (group
                ? !patterns.equals(List.of(usual))
                : patterns.size() < 2
                        || !patterns.get(0).equals(NodePaths.parent(usual))
                        || !ChangeRule.matches(patterns.get(1), NodePaths.name(usual))) {
            return null;
        }
        return Stream.concat(
                        Stream.of(stored.split("/", -1)).filter(name -> !name.isEmpty()),
                        patterns.stream().skip(2))
                .toList();
    }
}
