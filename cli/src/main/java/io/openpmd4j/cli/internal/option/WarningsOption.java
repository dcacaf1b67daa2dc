package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** Whether the deviations that an answer does not rest on are listed, or summed up in one line. */
public final class WarningsOption {
    @Option(names = "--warnings", description = "List the deviations from the standard that were tolerated.")
    private boolean listed;

    /** Prints some problems and then the series' other ones, and returns the exit status. */
    public int report(Series series, List<Problem> problems, Console console) {
        int status = console.report(problems);
        List<Problem> others = new ArrayList<>();
        for (Problem problem : series.problems()) {
            if (problems.contains(problem)) {
                continue;
            }
            // An option that has no effect is no deviation of the file.
            if (problem.path().equals("options")) {
                console.note(problem.toString());
            } else {
                others.add(problem);
            }
        }
        if (listed) {
            others.forEach(problem -> console.note(problem.toString()));
        } else if (!others.isEmpty()) {
            console.note("note: tolerated " + HumanFormat.count(others.size(), "deviation")
                    + " from the standard; --warnings lists " + (others.size() == 1 ? "it" : "them"));
        }
        return status;
    }
}
