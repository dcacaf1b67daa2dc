package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.Problem;
import io.openpmd4j.validate.Check;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Validates a series against openPMD 1.1.0, ED-PIC or the 2.0 draft. After an error the status is 1.",
        footer = "%nExample:%n  openpmd check --data openpmd-demo/two_stream_%%T.h5")
public final class CheckCommand implements Subcommand {
    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Option(names = "--data", description = "Also read every stored chunk.")
    private boolean data;

    @Option(names = "--ed-pic", description = "Demand the ED-PIC extension, even if the series does not declare it.")
    private boolean edPic;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    private long errors;
    private long warnings;

    @Override
    public int run(Console console) {
        try (Series series = input.open()) {
            Check check = Check.of(series).withData(data).withEdPic(edPic);
            if (json) {
                List<Problem> problems = check.run();
                console.printJson(out -> {
                    out.writeStartObject();
                    Console.writeProblems(out, problems);
                    out.writeEndObject();
                });
                return ExitStatus.after(problems);
            }
            check.run(problem -> print(problem, console));
            console.println(
                    series + ": " + HumanFormat.count(errors, "error") + ", " + HumanFormat.count(warnings, "warning"));
            return errors == 0 ? ExitStatus.DONE : ExitStatus.PROBLEMS;
        }
    }

    private void print(Problem problem, Console console) {
        if (problem.severity() == Problem.Severity.ERROR) {
            errors++;
        } else {
            warnings++;
        }
        console.println(problem.toString());
    }
}
