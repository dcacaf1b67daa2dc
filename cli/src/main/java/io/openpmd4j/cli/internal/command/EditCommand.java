package io.openpmd4j.cli.internal.command;

import io.openpmd4j.cli.internal.option.AttributeOptions;
import io.openpmd4j.cli.internal.option.IndexRanges;
import io.openpmd4j.cli.internal.option.SeriesArgument;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.convert.SeriesEdit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Changes a series in place. A kill leaves each iteration old or new, and no array is copied.",
        footer = "%nExample:%n  openpmd edit openpmd-demo/two_stream.zarr --dry-run --set 'meshes/E/*@unitSI=1e9'")
public final class EditCommand implements Subcommand {
    @Mixin
    private final SeriesArgument input = new SeriesArgument();

    @Mixin
    private final AttributeOptions attributes = new AttributeOptions();

    @Option(
            names = "--remove",
            paramLabel = "PATH",
            description = "Remove a mesh, a species, a record or any other node, such as particles/*/id.")
    private List<String> removals = new ArrayList<>();

    @Option(names = "--iterations", paramLabel = "LIST", description = "Change only these, such as 0,100:500:50,900:")
    private @Nullable String iterations;

    @Option(
            names = {"--remove-iterations", "--drop"},
            paramLabel = "LIST",
            description = "Remove these iterations.")
    private List<String> unwanted = new ArrayList<>();

    @Option(names = "--dry-run", description = "List the changes or refuse them, and make none.")
    private boolean dryRun;

    @Override
    public int run(Console console) {
        SeriesEdit edit = SeriesEdit.of(input.path)
                .withOptions(input.options())
                .withSet(attributes.sets())
                .withUnset(attributes.unsets())
                .withRemove(removals.toArray(String[]::new))
                .withDryRun(dryRun)
                .withListener(dryRun ? console::println : console::progress);
        if (iterations != null) {
            edit = edit.withIterations(IndexRanges.parse(iterations));
        }
        if (!unwanted.isEmpty()) {
            edit = edit.withRemoveIterations(IndexRanges.parse(String.join(",", unwanted)));
        }
        SeriesEdit.Result result = edit.run();
        console.flush();
        console.println(input.path + ": " + HumanFormat.count(result.changes(), "change") + ", "
                + HumanFormat.count(result.edited(), "iteration") + " edited, " + result.removed() + " removed"
                + (dryRun ? "; this was a dry run, so nothing has changed" : ""));
        return console.report(result.problems());
    }
}
