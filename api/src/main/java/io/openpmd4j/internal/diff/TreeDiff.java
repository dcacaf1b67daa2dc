package io.openpmd4j.internal.diff;

import com.google.common.collect.Sets;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.schema.ConstantLayout;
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

/** One run of a {@link Diff}. A difference is reported at the left series' node, if that exists. */
public final class TreeDiff {
    private static final Set<String> LAYOUT = Sets.union(Rules.LAYOUT, Set.of("snapshot", "closed"));
    private static final int MAX_SHOWN_CHARACTERS = 200;

    private final ProblemSink problems;
    private final Tolerance tolerance;
    private final boolean strictTypes;
    private final Set<String> ignored;
    private final ArrayDiff arrays;

    /** The trees being compared: two iterations, or two roots without the paths that are iterations. */
    private record Scope(boolean inIteration, Predicate<String> leftSkipped, Predicate<String> rightSkipped) {}

    public TreeDiff(ProblemSink problems, Tolerance tolerance, boolean strictTypes, Set<String> ignored) {
        this.problems = problems;
        this.tolerance = tolerance;
        this.strictTypes = strictTypes;
        this.ignored = ignored;
        arrays = new ArrayDiff(tolerance);
    }

    public void compare(Series left, Series right) {
        boolean perFile = PlainTrees.hasFilePerIteration(left) && PlainTrees.hasFilePerIteration(right);
        if (!perFile) {
            problems.attempt(
                    left,
                    () -> compareRoots(
                            left.root(),
                            right.root(),
                            new Scope(false, PlainTrees.iterationPaths(left), PlainTrees.iterationPaths(right))));
        }
        for (Iteration iteration : left.iterations()) {
            if (right.hasIteration(iteration.index())) {
                Iteration other = right.iteration(iteration.index());
                problems.attempt(iteration, () -> compareIterations(iteration, other, perFile));
            } else {
                problems.error(iteration, "is only on the left");
            }
        }
        for (Iteration iteration : right.iterations()) {
            if (!left.hasIteration(iteration.index())) {
                problems.error(iteration, "is only on the right");
            }
        }
        for (Series series : List.of(left, right)) {
            problems.addNoted(series.problems(), noted -> noted.severity() == Problem.Severity.ERROR);
        }
    }

    private void compareIterations(Iteration left, Iteration right, boolean withRoots) {
        if (withRoots) {
            compareRoots(
                    left.root(), right.root(), new Scope(false, left.pathInFile()::equals, right.pathInFile()::equals));
        }
        compareNodes(left.group(), right.group(), new Scope(true, path -> false, path -> false));
    }

    private void compareRoots(Group left, Group right, Scope scope) {
        // A root that is an iteration is compared as one.
        if (!(scope.leftSkipped().test("") && scope.rightSkipped().test(""))) {
            compareNodes(left, right, scope);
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
            compareChildren(leftGroup, rightGroup, scope);
        } else {
            problems.error(left, "is " + kind(left) + " on the left and " + kind(right) + " on the right");
        }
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
        if (!left.shape().equals(right.shape())) {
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
        if (typesCount && left.type() != right.type()) {
            problems.error(
                    place,
                    "its type is " + sides(left.type().toString(), right.type().toString()));
        }
        arrays.compare(left, right).ifPresent(difference -> problems.error(place, difference));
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

    private static String shown(Attribute value) {
        return Messages.excerpt(value, MAX_SHOWN_CHARACTERS);
    }
}
