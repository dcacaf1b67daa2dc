package io.openpmd4j.json.internal;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Syntax;
import io.openpmd4j.json.internal.syntax.Value;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What the JSON and the TOML format share: everything but the syntax. */
abstract class TextFormat implements Format, BackendSettings {
    abstract Syntax syntax();

    @Override
    public String backend() {
        return name();
    }

    @Override
    public Map<String, List<String>> settings() {
        return Map.of("attribute.mode", List.of("long", "short"), "dataset.mode", List.of("dataset", "template"));
    }

    @Override
    public List<String> datasetKeys() {
        return List.of("mode");
    }

    @Override
    public List<String> extensions() {
        return List.of(name());
    }

    @Override
    public List<Encoding> encodings() {
        return List.of(Encoding.GROUP);
    }

    @Override
    public Limits limits(Encoding encoding) {
        // Without the options it is unknown whether this is a template, whose datasets may have any size.
        return new TextLimits(name(), false);
    }

    @Override
    public boolean showsGaps() {
        return true;
    }

    @Override
    public ContainerReader open(FormatContext context, Path path) {
        return new TextReader(context, path, syntax());
    }

    @Override
    public ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        boolean hidden = encoding == Encoding.FILE;
        if (!hidden) {
            context.output().delete(Staging.beside(path));
        }
        return new TextWriter(context, path, this, new Value.Table(), hidden);
    }

    @Override
    public ContainerWriter append(FormatContext context, Path path, Encoding encoding) {
        WritableStorage storage = context.output();
        if (storage.isLink(path)) {
            throw new UnsupportedFeatureException(
                    "is a symbolic link, which a commit would replace; append to its target");
        }
        Value.Table root = Document.parse(context, path, syntax(), TextFiles.read(storage, path))
                .root();
        for (String key : List.of(Keys.ATTRIBUTES, NodePaths.DATA, Keys.INTERNAL)) {
            Value value = root.get(key);
            if (value != null && !(value instanceof Value.Table) && !Document.isNull(value)) {
                throw new DamagedDataException("its '" + key + "' is no table, so it cannot be continued");
            }
        }
        storage.delete(Staging.beside(path));
        return new TextWriter(context, path, this, root, false);
    }

    @Override
    public boolean edits() {
        return true;
    }

    @Override
    public List<String> repair(FormatContext context, Path path) {
        Path staged = Staging.beside(path);
        if (context.storage().kind(staged) == Kind.ABSENT) {
            return List.of();
        }
        context.output().delete(staged);
        return List.of("Removed " + staged.getFileName() + ", which a writer left unfinished.");
    }
}
