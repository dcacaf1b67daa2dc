package io.openpmd4j.bp.internal;

import io.openpmd4j.bp.internal.bp4.Bp3Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.read.BpReader;
import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.bp.internal.write.BpLimits;
import io.openpmd4j.bp.internal.write.BpParts;
import io.openpmd4j.bp.internal.write.BpRepair;
import io.openpmd4j.bp.internal.write.BpWriter;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** ADIOS2's BP: version 5 is read and written, versions 4 and 3 are read. */
public final class BpFormat implements Format {

    @Override
    public String name() {
        return "adios2";
    }

    @Override
    public List<String> extensions() {
        return List.of("bp5", "bp", "bp4");
    }

    @Override
    public List<Encoding> encodings() {
        return List.of(Encoding.VARIABLE, Encoding.GROUP);
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        Kind kind = storage.kind(path);
        if (kind == Kind.FILE) {
            try (ReadableFile file = storage.openToRead(path)) {
                return Bp3Steps.hasFooter(file);
            }
        }
        return kind == Kind.DIRECTORY && storage.kind(path.resolve(IndexHeader.FILE)) == Kind.FILE;
    }

    @Override
    public Limits limits(Encoding encoding) {
        return new BpLimits(encoding);
    }

    @Override
    public List<String> firstFiles() {
        return List.of(IndexHeader.FILE, BpFiles.METADATA, FfsFormatReader.FILE, PendingRoot.FILE, "data.0");
    }

    @Override
    public ContainerReader open(FormatContext context, Path path) {
        refuseStreamEngine(context);
        return new BpReader(context, path);
    }

    @Override
    public ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        if (name.endsWith(".bp4") || Staging.isStaged(name, target -> target.endsWith(".bp4"))) {
            throw new UnsupportedFeatureException(
                    "BP4 is only read; end the name in .bp5 or .bp to write BP5, which ADIOS2 reads from 2.9 on");
        }
        refuseStreamEngine(context);
        return BpWriter.create(context, path, encoding);
    }

    @Override
    public ContainerWriter append(FormatContext context, Path path, Encoding encoding) {
        return BpWriter.append(context, path, encoding);
    }

    @Override
    public boolean showsGaps() {
        return true;
    }

    @Override
    public Optional<String> needsOfReaders(Compression compression) {
        return switch (compression.algorithm()) {
            case NONE, BZIP2 -> Optional.empty();
            default ->
                Optional.of(
                        "other readers need an ADIOS2 with the Blosc plugin, which some builds lack; nearly all have bzip2");
        };
    }

    @Override
    public boolean keepsGaps() {
        return true;
    }

    @Override
    public boolean hasParts() {
        return true;
    }

    @Override
    public PartFormat parts() {
        return new BpParts();
    }

    @Override
    public boolean isStreamExtension(String extension) {
        return extension.equals("sst");
    }

    @Override
    public StreamFormat streams() {
        return new SstFormat();
    }

    private static void refuseStreamEngine(FormatContext context) {
        if (context.options().setting(SstSettings.REQUIRED).orElse("").equals("true")) {
            throw new UnsupportedFeatureException("the options ask for the engine sst, so the name must end in .sst");
        }
    }

    @Override
    public boolean edits() {
        return true;
    }

    @Override
    public List<String> repair(FormatContext context, Path path) {
        return BpRepair.run(context, path);
    }
}
