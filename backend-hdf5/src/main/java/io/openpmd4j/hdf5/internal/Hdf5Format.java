package io.openpmd4j.hdf5.internal;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.read.Hdf5Reader;
import io.openpmd4j.hdf5.internal.write.Hdf5Limits;
import io.openpmd4j.hdf5.internal.write.Hdf5Writer;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The HDF5 backend. */
public final class Hdf5Format implements Format {
    @Override
    public String name() {
        return "hdf5";
    }

    @Override
    public List<String> extensions() {
        return List.of("h5", "hdf5");
    }

    @Override
    public List<Encoding> encodings() {
        return List.of(Encoding.GROUP);
    }

    @Override
    public boolean recognizes(ReadableStorage storage, Path path) {
        return Hdf5Reader.recognizes(storage, path);
    }

    @Override
    public Optional<String> needsOfReaders(Compression compression) {
        return switch (compression.algorithm()) {
            case NONE, DEFLATE -> Optional.empty();
            default ->
                Optional.of("other HDF5 readers need the plugin for " + compression.algorithm()
                        + ", such as hdf5plugin for h5py; deflate needs none");
        };
    }

    @Override
    public boolean hasStandardTypes() {
        return true;
    }

    @Override
    public Limits limits(Encoding encoding) {
        return Hdf5Limits.INSTANCE;
    }

    @Override
    public ContainerReader open(FormatContext context, Path path) {
        return Hdf5Reader.open(context, path);
    }

    @Override
    public ContainerWriter create(FormatContext context, Path path, Encoding encoding) {
        return Hdf5Writer.create(context, path, encoding);
    }

    @Override
    public ContainerWriter append(FormatContext context, Path path, Encoding encoding) {
        if (encoding == Encoding.VARIABLE) {
            throw new UnsupportedFeatureException(
                    "a variable-based HDF5 file holds one iteration; convert it to the group encoding and append to that");
        }
        return Hdf5Writer.append(context, path);
    }

    @Override
    public boolean edits() {
        return true;
    }

    @Override
    public boolean hasParts() {
        return true;
    }

    @Override
    public PartFormat parts() {
        return Hdf5Writer.Rules.parts();
    }

    @Override
    public List<String> repair(FormatContext context, Path path) {
        return Hdf5Writer.repair(context, path);
    }
}
