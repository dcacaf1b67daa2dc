package io.openpmd4j.json.internal;

import io.openpmd4j.internal.format.NodePaths;
import io.openpmd4j.internal.storage.Storage;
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
    public boolean recognizes(Storage storage, Path path) {
        String lines = "\n" + TextFiles.head(storage, path);
        for (String section : List.of(Keys.BYTE_WIDTHS, Keys.INTERNAL, Keys.ATTRIBUTES, NodePaths.DATA)) {
            if (lines.contains("\n[" + section + "]") || lines.contains("\n[" + section + ".")) {
                return true;
            }
        }
        return false;
    }
}
