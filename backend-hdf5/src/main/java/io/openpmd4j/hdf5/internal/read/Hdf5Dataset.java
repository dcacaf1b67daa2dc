package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.SharedMessages;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.options.Compression;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dataset. Each call parses only what it needs, so one that cannot be read still shows its shape and its attributes,
 * and if possible its type.
 */
final class Hdf5Dataset implements StoredDataset {
    private final ObjectRef location;
    private final ObjectHeader header;
    private final Dataspace space;
    private final boolean virtual;
    private volatile @Nullable Datatype element;
    private volatile @Nullable Layout layout;
    private volatile @Nullable Boolean allChecked;

    Hdf5Dataset(ObjectRef location, ObjectHeader header) {
        this.location = location;
        this.header = header;
        space = Dataspace.parse(required(Message.DATASPACE, "dataspace"));
        virtual = LayoutParser.isVirtual(header);
    }

    @Override
    public Map<String, Attribute> attributes() {
        return AttributeReader.read(location, header);
    }

    @Override
    public Object linkTarget() {
        return location.linkTarget(header);
    }

    @Override
    public DataType type() {
        return element() instanceof Datatype.Numeric number ? number.type() : DataType.STRING;
    }

    @Override
    public Box shape() {
        return shape(0);
    }

    /** @param depth the number of virtual datasets that have led to this one */
    Box shape(int depth) {
        return virtual ? sources(depth).shape() : space.shape();
    }

    @Override
    public List<Block> blocks() {
        if (shape().count() == 0) {
            return List.of();
        }
        return type() == DataType.STRING
                ? List.of(new Block(shape()))
                : storage(0).blocks();
    }

    @Override
    public DatasetLayout layout() {
        return type() == DataType.STRING ? strings().describe() : storage(0).describe();
    }

    @Override
    public Compression compression() {
        return fields().compression();
    }

    @Override
    public DatasetSpec declaration(Box first) {
        return Overwriting.declaration(type(), shape(), storage(0), first);
    }

    @Override
    public List<KeptPart> reusable(DatasetSpec declared, List<Box> parts) {
        return Overwriting.reusable(declared, storage(0), parts);
    }

    @Override
    public long storedBytes() {
        long each = element().size();
        return fields().storedBytes()
                .orElseGet(() -> blocks().stream()
                        .mapToLong(block -> each * block.box().count())
                        .sum());
    }

    @Override
    public boolean hasChecksums(Box region) {
        return type() == DataType.STRING
                ? strings().hasChecksums(region)
                : storage(0).hasChecksums(region);
    }

    @Override
    public void read(Slab target) {
        try {
            storage(0).read(target);
            requireIntact();
        } catch (OpenPmdException e) {
            throw inItsFile(e);
        }
    }

    @Override
    public StringBox readStrings(Box box) {
        try {
            StringBox strings = strings().read(box);
            requireIntact();
            return strings;
        } catch (OpenPmdException e) {
            throw inItsFile(e);
        }
    }

    /** A virtual source is not asked further, since it may lead back. */
    Compression compressionAsSource() {
        return virtual ? Compression.NONE : compression();
    }

    /** Returns whether all values have checksums. It is asked for each box of a virtual dataset, so the answer is kept. */
    boolean hasChecksumsAsSource() {
        Boolean known = allChecked;
        if (known == null) {
            known = !virtual && hasChecksums(shape());
            allChecked = known;
        }
        return known;
    }

    private OpenPmdException inItsFile(OpenPmdException error) {
        return location.view().isLinked() ? error.at(location.place()) : error;
    }

    /** Throws if a linked file was written over. The file that the caller has named is watched by its reader. */
    void requireIntact() {
        if (location.view().isLinked()) {
            location.view().requireIntact(false);
        }
    }

    private Datatype element() {
        Datatype known = element;
        if (known == null) {
            known = DatatypeParser.parse(required(Message.DATATYPE, "datatype"));
            if (known instanceof Datatype.Nested || known instanceof Datatype.Quadruple) {
                String kind = known instanceof Datatype.Nested ? "arrays" : "128-bit floats";
                throw new UnsupportedFeatureException("HDF5 datasets of " + kind + " are not supported");
            }
            element = known;
        }
        return known;
    }

    private Datatype.Numeric number() {
        if (element() instanceof Datatype.Numeric number) {
            return number;
        }
        throw new UnsupportedFeatureException("it holds strings, and numbers are needed");
    }

    private StringDataset strings() {
        if (virtual) {
            throw new UnsupportedFeatureException("virtual HDF5 datasets of strings are not supported");
        }
        return new StringDataset(location, header, space, element(), required(Message.LAYOUT, "data layout"));
    }

    private Layout fields() {
        return type() == DataType.STRING ? strings().fields() : storage(0);
    }

    private VirtualSources sources(int depth) {
        Cursor pointer = required(Message.LAYOUT, "data layout").seek(2);
        return VirtualSources.of(location, header, space.shape(), pointer, depth);
    }

    Layout storage(int depth) {
        if (virtual) {
            return VirtualLayout.of(sources(depth), FillValue.of(location.file(), header, number()));
        }
        Layout known = layout;
        if (known == null) {
            var contents =
                    new DatasetInfo(location, header, space, number(), FillValue.of(location.file(), header, number()));
            known = LayoutParser.parse(contents, space, number().size(), required(Message.LAYOUT, "data layout"));
            layout = known;
        }
        return known;
    }

    private Cursor required(int type, String structure) {
        Message message = header.find(type);
        if (message == null) {
            throw new DamagedDataException("damaged HDF5 dataset: it has no " + structure);
        }
        return SharedMessages.body(location.file(), message, structure);
    }
}
