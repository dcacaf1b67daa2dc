package io.openpmd4j.cli.internal.output;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongPredicate;

/** Prints a series as it is stored: groups, datasets and attributes. */
public final class PlainTree {
    private static final int MAX_VALUE_LENGTH = 100;

    private final Console console;
    private final Set<Problem> failures;

    public PlainTree(Console console, Set<Problem> failures) {
        this.console = console;
        this.failures = failures;
    }

    public void print(Series series, LongPredicate wanted) {
        Set<String> iterationPaths = new HashSet<>();
        for (Iteration iteration : series.iterations()) {
            Listing.attempt(iteration, failures, () -> iterationPaths.add(iteration.pathInFile()));
        }
        console.println("");
        if (!iterationPaths.contains("")) {
            print("/", series.root(), "", iterationPaths);
        }
        for (Iteration iteration : series.iterations()) {
            if (wanted.test(iteration.index())) {
                Listing.attempt(
                        iteration,
                        failures,
                        () -> print("/" + iteration.pathInFile(), iteration.group(), "", Set.of()));
            }
        }
    }

    private void print(String name, Node node, String indent, Set<String> skipped) {
        console.println(indent
                + name
                + (node instanceof Dataset dataset
                        ? "  " + dataset.type() + "  " + HumanFormat.shape(dataset.shape())
                                + ("  " + new Storage(dataset).describe()).stripTrailing()
                        : ""));
        node.attributes().forEach((key, value) -> {
            String text = value.toString();
            text = text.length() > MAX_VALUE_LENGTH ? text.substring(0, MAX_VALUE_LENGTH) + "..." : text;
            console.println(indent + "  @" + key + " = " + text + "  (" + value.describe() + ")");
        });
        if (node instanceof Group group) {
            for (String child : group.childNames()) {
                if (!skipped.contains(group.path().isEmpty() ? child : group.path() + "/" + child)) {
                    Listing.attempt(group, failures, () -> print(child, group.child(child), indent + "  ", skipped));
                }
            }
        }
    }
}
