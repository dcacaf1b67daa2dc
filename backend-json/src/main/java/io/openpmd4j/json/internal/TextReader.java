package io.openpmd4j.json.internal;

import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.json.internal.syntax.Syntax;
import java.nio.file.Path;

/** Holds one version of a file in memory, and no file open. */
final class TextReader implements ContainerReader {
    private final FormatContext context;
    private volatile Document document;

    TextReader(FormatContext context, Path file, Syntax syntax) {
        this.context = context;
        document = Document.parse(context, file, syntax, TextFiles.read(context.storage(), file));
    }

    @Override
    public StoredGroup root() {
        Document current = document;
        return new TextGroup(current, "", current.root());
    }

    @Override
    public void refresh() {
        Path file = document.file();
        document = Document.parse(context, file, document.syntax(), TextFiles.read(context.storage(), file));
    }

    @Override
    public void close() {}
}
