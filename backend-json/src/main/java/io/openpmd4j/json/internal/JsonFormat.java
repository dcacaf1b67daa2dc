package io.openpmd4j.json.internal;

import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.json.internal.syntax.JsonSyntax;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Syntax;
import java.nio.file.Path;

/** openPMD-api's JSON files. */
public final class JsonFormat extends TextFormat {
    @Override
    public String name() {
        return "json";
    }

    @Override
    Syntax syntax() {
        return new JsonSyntax();
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        String head = TextFiles.head(storage, path);
        return head.startsWith("{")
                && (head.contains("\"openPMD\"")
                        || head.contains("\"" + Keys.INTERNAL)
                        || head.contains("\"" + Keys.DATATYPE));
    }
}
