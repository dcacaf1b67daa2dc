package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Repair;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.error.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description =
                "Tidies up after a killed writer: a stale flag, torn tails, hidden leftovers. Committed data is never touched.",
        footer = "%nExample:%n  openpmd repair openpmd-demo/two_stream.zarr")
public final class RepairCommand implements Subcommand {
    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Override
    public int run(Console console) {
        List<Problem> report = Repair.run(input.path, input.options());
        if (report.isEmpty()) {
            console.println(input.path + ": nothing to repair");
        }
        Map<Boolean, List<Problem>> done = report.stream()
                .collect(Collectors.partitioningBy(problem -> problem.severity() == Problem.Severity.WARNING));
        done.getOrDefault(true, List.of()).forEach(action -> console.println(action.path() + ": " + action.message()));
        return console.report(done.getOrDefault(false, List.of()));
    }
}
