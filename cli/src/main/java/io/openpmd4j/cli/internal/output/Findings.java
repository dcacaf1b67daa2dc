package io.openpmd4j.cli.internal.output;

import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints each problem when it is first found, and at the end one line for the further iterations that have the same. */
public final class Findings {
    private static final Pattern ITERATION = Pattern.compile(", iteration ([0-9]+)(?=,|$)");
    private static final int MAX_REMEMBERED = 100_000;
    private static final int MAX_NAMED = 20;

    private final Console console;
    private final Map<Finding, Repeats> repeats = new LinkedHashMap<>();
    private long errors;
    private long warnings;

    /** A problem, with what its place has before and after the iteration. */
    private record Finding(Problem.Severity severity, String series, String node, String message) {}

    private static final class Repeats {
        final List<String> first = new ArrayList<>();
        String last = "";
        long count;

        void add(String iteration) {
            last = iteration;
            if (++count <= MAX_NAMED) {
                first.add(iteration);
            }
        }

        @Override
        public String toString() {
            return (count == 1 ? "iteration " : "iterations ")
                    + String.join(", ", first)
                    + (count > MAX_NAMED ? " and " + (count - MAX_NAMED) + " more up to " + last : "");
        }
    }

    public Findings(Console console) {
        this.console = console;
    }

    public void add(Problem problem) {
        if (problem.severity() == Problem.Severity.ERROR) {
            errors++;
        } else {
            warnings++;
        }
        String place = problem.path();
        Matcher iteration = ITERATION.matcher(place);
        if (iteration.find()) {
            Finding finding = new Finding(
                    problem.severity(),
                    place.substring(0, iteration.start()),
                    place.substring(iteration.end()),
                    problem.message());
            Repeats known = repeats.get(finding);
            if (known != null) {
                known.add(iteration.group(1));
                return;
            } else if (repeats.size() < MAX_REMEMBERED) {
                repeats.put(finding, new Repeats());
            }
        }
        console.println(problem.toString());
    }

    public void printRepeats() {
        repeats.forEach((finding, iterations) -> {
            if (iterations.count > 0) {
                String place = finding.series() + ", " + iterations + finding.node();
                console.println(new Problem(finding.severity(), place, finding.message()).toString());
            }
        });
    }

    public boolean hasErrors() {
        return errors > 0;
    }

    /** Returns the numbers of errors and warnings, repeats included. */
    public String counts() {
        return HumanFormat.count(errors, "error") + ", " + HumanFormat.count(warnings, "warning");
    }
}
