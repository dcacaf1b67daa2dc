package io.openpmd4j.cli.internal.command;

import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.ExitStatus;
import io.openpmd4j.cli.internal.output.Findings;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.Problem;
import io.openpmd4j.validate.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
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

    @Option(names = "--data", description = "Also read every stored chunk, and say how much of it checksums verify.")
    private boolean data;

    @Option(names = "--ed-pic", description = "Demand the ED-PIC extension, even if the series does not declare it.")
    private boolean edPic;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    public int run(Console console) {
        try (Series series = input.open()) {
            Check check = Check.of(series).withEdPic(edPic);
            if (json) {
                List<Problem> problems = new ArrayList<>();
                Check.Verification verified = run(check, problems::add);
                console.printJson(out -> {
                    out.writeStartObject();
                    if (verified != null) {
                        out.writeNumberField("totalBytes", verified.totalBytes());
                        out.writeNumberField("verifiedBytes", verified.verifiedBytes());
                    }
                    Console.writeProblems(out, problems);
                    out.writeEndObject();
                });
                return ExitStatus.after(problems);
            }
            Findings findings = new Findings(console);
            Check.Verification verified = run(check, findings::add);
            findings.printRepeats();
            if (verified != null) {
                console.println(describe(verified));
            }
            console.println(series + ": " + findings.counts());
            return findings.hasErrors() ? ExitStatus.PROBLEMS : ExitStatus.DONE;
        }
    }

    private Check.@Nullable Verification run(Check check, Consumer<Problem> problems) {
        if (data) {
            return check.verify(problems);
        }
        check.run(problems);
        return null;
    }

    /** Only all is 100%, and only nothing is 0%. */
    private static String describe(Check.Verification verified) {
        long all = verified.totalBytes();
        long part = verified.verifiedBytes();
        if (all == 0) {
            return "there are no stored arrays to verify";
        }
        double tenths = Math.min(part == all ? 1000 : 999, Math.floor(1000.0 * (double) part / (double) all));
        String share = tenths == 0 && part > 0 ? "under 0.1" : HumanFormat.number(tenths / 10);
        return "checksums verify " + share + "% of " + HumanFormat.bytes(all) + " of arrays";
    }
}
