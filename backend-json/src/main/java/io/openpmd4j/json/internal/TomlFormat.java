package io.openpmd4j.json.internal;

import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.TomlSyntax;
import java.nio.file.Path;
import java.util.List;

/** openPMD-api's TOML files. */
public final class TomlFormat extends TextFormat {
    @Override
    public String name() {
        return "toml";
    }

    @Override
    Syntax syntax() {
        return new TomlSyntax();
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        String lines = "\n" + TextFiles.head(storage, path);
        for (String section : List.of(Keys.BYTE_WIDTHS, Keys.INTERNAL, Keys.ATTRIBUTES, NodePaths.DATA)) {
            if (lines.contains("\n[" + section + "]") || lines.contains("\n[" + section + ".")) {
                return true;
            }
        }
        return false;
    }
}
