package io.openpmd4j.zarr.internal;

import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.zarr.internal.array.ZarrLimits;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.read.ZarrReader;
import io.openpmd4j.zarr.internal.write.ZarrParts;
import io.openpmd4j.zarr.internal.write.ZarrWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Zarr stores in a directory: writes version 3, and reads versions 2 and 3. */
public final class ZarrFormat implements Format, BackendSettings {
    @Override
    public String name() {
        return "zarr";
    }

    @Override
    public String backend() {
        return name();
    }

    @Override
    public Map<String, List<String>> settings() {
        return Map.of("consolidate", SWITCH, "coordinates", SWITCH);
    }

    @Override
    public List<String> extensions() {
        return List.of("zarr");
    }

    @Override
    public List<Encoding> encodings() {
        return List.of(Encoding.GROUP);
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        return NodeDocument.locate(storage, path, 3) != null || NodeDocument.locate(storage, path, 2) != null;
    }

    @Override
    public Limits limits(Encoding encoding) {
        return new ZarrLimits();
    }

    @Override
    public List<String> firstFiles() {
        return List.of(NodeDocument.V3, NodePaths.DATA + "/" + NodeDocument.V3);
    }

    @Override
    public boolean growsByNewFiles() {
        return true;
    }

    @Override
    public ContainerReader open(FormatContext context, Path path) {
        return new ZarrReader(context, path);
    }

    @Override
    public ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        return ZarrWriter.create(context, path, encoding == Encoding.FILE);
    }

    @Override
    public ContainerWriter append(FormatContext context, Path path, Encoding encoding) {
        return ZarrWriter.append(context, path);
    }

    @Override
    public boolean hasParts() {
        return true;
    }

    @Override
    public PartFormat parts() {
        return new ZarrParts();
    }

    @Override
    public boolean edits() {
        return true;
    }

    @Override
    public List<String> repair(FormatContext context, Path path) {
        return ZarrWriter.repair(context, path);
    }
}
