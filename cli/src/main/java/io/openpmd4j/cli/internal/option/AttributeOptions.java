package io.openpmd4j.cli.internal.option;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags that change attributes, in place or in a copy. */
public final class AttributeOptions {
    @Option(
            names = "--set",
            paramLabel = "PATH@NAME=VALUE",
            description =
                    "Set an attribute, such as meshes/E/x@unitSI=1e9, or /@author=me in the root. Paths take *, and a list is [1,2].")
    private List<String> sets = new ArrayList<>();

    @Option(names = "--unset", paramLabel = "PATH@NAME", description = "Remove an attribute.")
    private List<String> unsets = new ArrayList<>();

    public String[] sets() {
        return sets.toArray(String[]::new);
    }

    public String[] unsets() {
        return unsets.toArray(String[]::new);
    }
}
