package io.openpmd4j.cli.internal.option;

import io.openpmd4j.convert.Conversion;
import io.openpmd4j.validate.Diff;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose iterations, and paths in them. */
public final class ContentOptions {
    @Option(names = "--iterations", paramLabel = "LIST", description = "Indices and ranges, such as 0,100:500:50,900:")
    private @Nullable String iterations;

    @Option(
            names = "--include",
            paramLabel = "PATTERN",
            split = ",",
            description = "Take only these, such as meshes/E or particles/*/position.")
    private List<String> includes = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "PATTERN", split = ",", description = "Leave these out.")
    private List<String> excludes = new ArrayList<>();

    public Conversion applyTo(Conversion all) {
        Conversion some = all.withInclude(includes.toArray(String[]::new)).withExclude(excludes.toArray(String[]::new));
        return iterations == null ? some : some.withIterations(IndexRanges.parse(iterations));
    }

    public Diff applyTo(Diff all) {
        Diff some = all.withInclude(includes.toArray(String[]::new)).withExclude(excludes.toArray(String[]::new));
        return iterations == null ? some : some.withIterations(IndexRanges.parse(iterations));
    }
}
