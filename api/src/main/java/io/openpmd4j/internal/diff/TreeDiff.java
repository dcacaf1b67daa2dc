package io.openpmd4j.internal.diff;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.validate.Diff;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Diff}. A difference is reported at the left series' node, if that exists. */
public final class TreeDiff {
    private static final Set<String> LAYOUT = Sets.union(Rules.LAYOUT, Set.of("snapshot", "closed"));
    /** The dataset in which openPMD-api lists the host of each rank. */
    private static final String RANK_TABLE = "rankTable";

    private static final int MAX_SHOWN_CHARACTERS = 200;

    private final ProblemSink problems;
    private final Tolerance tolerance;
    private final boolean strictTypes;
    private final Set<String> ignored;
    private final ArrayDiff arrays;

    private final DiffSettings settings;
    private final Selection selection;

    /** The left paths of the species that are matched by id, in the iteration being compared. */
    private Set<String> speciesById = Set.of();

    /** Gathers the components of the species being compared; null elsewhere. */
    private @Nullable IdMatch match;

    /** The trees being compared: two iterations, or two roots, without the paths that are not wanted or are iterations. */
    private record Scope(boolean inIteration, Predicate<String> leftSkipped, Predicate<String> rightSkipped) {}

    public TreeDiff(ProblemSink problems, DiffSettings settings) {
        this.problems = problems;
        this.settings = settings;
        tolerance = settings.tolerance;
        strictTypes = settings.strictTypes;
        ignored = settings.ignored;
        arrays = new ArrayDiff(tolerance);
        selection = new Selection(
                settings.iterations != null ? settings.iterations : index -> true,
                settings.includes,
                settings.excludes);
    }

    public void compare(Series left, Series right) {
        if (settings.iterations != null && right.iterations().stream().noneMatch(selection::wants)) {
            selection.requireAnyIteration(left);
        }
        boolean perFile = PlainTrees.hasFilePerIteration(left) && PlainTrees.hasFilePerIteration(right);
        if (!perFile) {
            problems.attempt(
                    left,
                    () -> compareRoots(
                            left.root(),
                            right.root(),
                            PlainTrees.iterationPaths(left),
                            PlainTrees.iterationPaths(right)));
        }
        boolean anyPair = false;
        for (Iteration iteration : Iterables.filter(left.iterations(), selection::wants)) {
            if (right.hasIteration(iteration.index())) {
                anyPair = true;
                Iteration other = right.iteration(iteration.index());
                problems.attempt(iteration, () -> compareIterations(iteration, other, perFile));
            } else {
                problems.error(iteration, "is only on the left");
            }
        }
        for (Iteration iteration : Iterables.filter(right.iterations(), selection::wants)) {
            if (!left.hasIteration(iteration.index())) {
                problems.error(iteration, "is only on the right");
            }
        }
        for (Series series : List.of(left, right)) {
            problems.addNoted(series.problems(), noted -> noted.severity() == Problem.Severity.ERROR);
        }
        if (anyPair) {
            // With a mistyped pattern, nothing would be compared and all would seem equal.
            selection.requireIncludesMatched(left);
        }
    }

    private void compareIterations(Iteration left, Iteration right, boolean withRoots) {
        if (withRoots) {
            compareRoots(left.root(), right.root(), left.pathInFile()::equals, right.pathInFile()::equals);
        }
        Set<String> species =
                settings.byId ? left.species().stream().map(Node::path).collect(Collectors.toSet()) : Set.of();
        speciesById = species;
        Predicate<String> patches =
                path -> NodePaths.name(path).equals(RecordFinder.PATCHES) && species.contains(NodePaths.parent(path));
        compareNodes(
                left.group(),
                right.group(),
                new Scope(
                        true,
                        selection.within(left).negate().or(patches),
                        selection.within(right).negate().or(patches)));
    }

    private void compareRoots(
            Group left, Group right, Predicate<String> leftIterations, Predicate<String> rightIterations) {
        Predicate<String> unwanted = path -> selection.excludes(path) || (settings.byId && path.equals(RANK_TABLE));
        // A root that is an iteration is compared as one.
        if (settings.includes.isEmpty() && !(leftIterations.test("") && rightIterations.test(""))) {
            compareNodes(left, right, new Scope(false, leftIterations.or(unwanted), rightIterations.or(unwanted)));
        }
    }

    private void compareNodes(Node left, Node right, Scope scope) {
        Elements leftElements = Elements.of(left);
        Elements rightElements = Elements.of(right);
        boolean bothArrays = leftElements != null && rightElements != null;
        compareAttributes(left, right, scope, bothArrays);
        if (leftElements != null && rightElements != null) {
            compareArrays(left, leftElements, rightElements);
        } else if (left instanceof Group leftGroup && right instanceof Group rightGroup) {
            if (scope.inIteration() && speciesById.contains(left.path())) {
                compareSpecies(leftGroup, rightGroup, scope);
            } else {
                compareChildren(leftGroup, rightGroup, scope);
            }
        } else {
            problems.error(left, "is " + kind(left) + " on the left and " + kind(right) + " on the right");
        }
    }

    /** A species without ids can only be compared in its stored order. */
    private void compareSpecies(Group left, Group right, Scope scope) {
        if (!(left.find("id").orElse(null) instanceof Dataset a
                && right.find("id").orElse(null) instanceof Dataset b
                && Stream.of(a, b)
                        .allMatch(ids -> ids.box().rank() == 1
                                && (ids.type().isInteger() || ids.type().isFloat())))) {
            compareChildren(left, right, scope);
            return;
        }
        IdMatch byId = new IdMatch(a, b, tolerance, problems);
        match = byId;
        try {
            compareChildren(left, right, scope);
        } finally {
            match = null;
        }
        byId.compare(left);
    }

    private void compareChildren(Group left, Group right, Scope scope) {
        Set<String> leftNames = childNames(left, scope.leftSkipped());
        Set<String> rightNames = childNames(right, scope.rightSkipped());
        for (String name : leftNames) {
            problems.attempt(PlainTrees.placeOf(left, name, scope.inIteration()), () -> {
                Node child = left.child(name);
                if (rightNames.contains(name)) {
                    compareNodes(child, right.child(name), scope);
                } else if (matters(child, scope, scope.leftSkipped())) {
                    problems.error(child, "is only on the left");
                }
            });
        }
        for (String name : rightNames) {
            problems.attempt(PlainTrees.placeOf(right, name, scope.inIteration()), () -> {
                if (!leftNames.contains(name) && matters(right.child(name), scope, scope.rightSkipped())) {
                    problems.error(right.child(name), "is only on the right");
                }
            });
        }
    }

    /** Returns whether a node's absence on the other side is a difference. */
    private boolean matters(Node node, Scope scope, Predicate<String> skipped) {
        if (!(node instanceof Group group)
                || (strictTypes && group.childNames().isEmpty())
                || group.attributes().keySet().stream().anyMatch(name -> !isIgnored(group, name, scope))) {
            return true;
        }
        return childNames(group, skipped).stream().anyMatch(name -> matters(group.child(name), scope, skipped));
    }

    private void compareAttributes(Node left, Node right, Scope scope, boolean bothArrays) {
        Map<String, Attribute> leftValues = left.attributes();
        Map<String, Attribute> rightValues = right.attributes();
        Set<String> names = new TreeSet<>(leftValues.keySet());
        names.addAll(rightValues.keySet());
        for (String name : names) {
            Attribute a = leftValues.get(name);
            Attribute b = rightValues.get(name);
            boolean describesConstant = bothArrays
                    && (left instanceof Group || right instanceof Group)
                    && ConstantLayout.ATTRIBUTES.contains(name);
            if (isIgnored(left, name, scope) || isIgnored(right, name, scope)) {
                continue;
            }
            if (a == null || b == null) {
                if (!describesConstant) {
                    problems.error(left, "the attribute " + name + " is only on the " + (a == null ? "right" : "left"));
                }
            } else if (!describesConstant && !haveSameValue(a, b)) {
                problems.error(left, "the attribute " + name + " is " + sides(shown(a), shown(b)));
            } else if (strictTypes && !a.describe().equals(b.describe())) {
                problems.error(left, "the attribute " + name + " is " + sides(a.describe(), b.describe()));
            }
        }
    }

    private boolean isIgnored(Node node, String name, Scope scope) {
        return ignored.contains(name)
                || (LAYOUT.contains(name)
                        && (node.path().isEmpty()
                                || (!scope.inIteration() && node.path().equals(NodePaths.DATA))));
    }

    private boolean haveSameValue(Attribute left, Attribute right) {
        if (left.count() != right.count() || left.count() == 0) {
            return left.count() == right.count();
        }
        if (left.type() == DataType.STRING || right.type() == DataType.STRING) {
            return left.withShape(left.count()).equals(right.withShape(right.count()));
        }
        for (int i = 0; i < left.count(); i++) {
            if (!tolerance.acceptsAsText(left.type(), left.bytes(), right.type(), right.bytes(), i)) {
                return false;
            }
        }
        return true;
    }

    private void compareArrays(Node place, Elements left, Elements right) {
        IdMatch byId = match != null && match.takes(left, right) ? match : null;
        if (byId == null && !left.shape().equals(right.shape())) {
            problems.error(
                    place,
                    "its shape is "
                            + sides(
                                    Arrays.toString(left.shape().extent()),
                                    Arrays.toString(right.shape().extent())));
            return;
        }
        // The type of a constant is that of an attribute, which some formats do not keep.
        boolean typesCount = strictTypes || (tolerance.exact() && !left.isConstant() && !right.isConstant());
        boolean comparable = (left.type() == DataType.STRING) == (right.type() == DataType.STRING);
        if ((typesCount || !comparable) && left.type() != right.type()) {
            problems.error(
                    place,
                    "its type is " + sides(left.type().toString(), right.type().toString()));
        }
        if (!comparable) {
            return;
        }
        if (byId != null && !(left.isConstant() && right.isConstant())) {
            byId.add(place, left, right);
        } else {
            arrays.compare(left, right).ifPresent(difference -> problems.error(place, difference));
        }
    }

    private static Set<String> childNames(Group group, Predicate<String> skipped) {
        Set<String> names = new LinkedHashSet<>(skipped.test(group.path()) ? List.of() : group.childNames());
        names.removeIf(name -> skipped.test(NodePaths.join(group.path(), name)));
        return names;
    }

    static String sides(String left, String right) {
        return left + " on the left and " + right + " on the right";
    }

    private static String kind(Node node) {
        return node instanceof Group ? "a group" : "a dataset";
    }

    static String shown(Attribute value) {
        return Messages.excerpt(value, MAX_SHOWN_CHARACTERS);
    }
}
