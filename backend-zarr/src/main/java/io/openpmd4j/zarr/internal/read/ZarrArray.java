package io.openpmd4j.zarr.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.options.Compression;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.BoxReader;
import io.openpmd4j.zarr.internal.array.ByteCodecs;
import io.openpmd4j.zarr.internal.array.ChunkFiles;
import io.openpmd4j.zarr.internal.array.ElementTypes;
import io.openpmd4j.zarr.internal.array.SharedChunks;
import io.openpmd4j.zarr.internal.array.StoredFiles;
import io.openpmd4j.zarr.internal.array.StringReader;
import io.openpmd4j.zarr.internal.document.Members;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored array. Its attributes, type and shape can be had even if its codecs are not supported. */
final class ZarrArray implements StoredDataset {
    private final StoreView view;
    private final String path;
    private final NodeDocument document;
    private final @Nullable IterationStamp stamp;
    private volatile @Nullable ArrayLayout layout;
    /** Set before the layout is. */
    private @Nullable StoredFiles listed;

    ZarrArray(StoreView view, String path, NodeDocument document, @Nullable IterationStamp stamp) {
        this.stamp = stamp;
        this.view = view;
        this.path = path;
        this.document = document;
    }

    @Override
    public Map<String, Attribute> attributes() {
        return view.attributes(path, document);
    }

    @Override
    public DataType type() {
        return ElementTypes.of(document);
    }

    @Override
    public Box shape() {
        return ArrayLayout.shapeOf(document.members());
    }

    @Override
    public List<Block> blocks() {
        return IterationStamp.checked(stamp, () -> files().blocks(shape()));
    }

    @Override
    public DatasetLayout layout() {
        return parsed().summary();
    }

    @Override
    public Compression compression() {
        // Parsing validates the codecs.
        parsed();
        return ByteCodecs.compressionOf(document.zarrFormat(), document.members());
    }

    @Override
    public long storedBytes() {
        return IterationStamp.checked(stamp, () -> files().storedBytes(shape()));
    }

    @Override
    public boolean hasChecksums(Box region) {
        return parsed().hasChecksums();
    }

    @Override
    public void read(Slab target) {
        IterationStamp.checked(stamp, () -> {
            new BoxReader(
                            view.context,
                            parsed(),
                            shape(),
                            List.of(view, path, stamp == null ? 0 : stamp.fingerprint()),
                            target)
                    .read(files());
            if (stamp != null) {
                stamp.lookAgain();
            }
            return target;
        });
    }

    @Override
    public StringBox readStrings(Box box) {
        return IterationStamp.checked(stamp, () -> new StringReader(parsed(), box).read(files()));
    }

    @Override
    public DatasetSpec declaration(Box first) {
        DatasetLayout stored = layout();
        // Shards of one chunk say that there are none.
        long[] files = parsed().grid().chunkShape();
        return new DatasetSpec(
                type(), shape(), false, stored.chunkShape(), files, compression(), parsed().hasChecksums());
    }

    /** The files that the edit has not touched. */
    @Override
    public List<KeptPart> reusable(DatasetSpec declared, List<Box> parts) {
        if (!SharedChunks.arePossible(declared, parsed(), document.members())) {
            return List.of();
        }
        ChunkGrid grid = parsed().grid();
        Box shape = shape();
        return parts.stream()
                .filter(part ->
                        grid.chunkAt(grid.cellOf(part)).intersection(shape).equals(part))
                .map(KeptPart::new)
                .toList();
    }

    private ChunkFiles files() {
        ArrayLayout known = parsed();
        return new ChunkFiles(view.context.storage(), document.file(), known, listed);
    }

    private ArrayLayout parsed() {
        ArrayLayout known = layout;
        if (known == null) {
            document.refuseExtensions();
            known = view.layouts.of(document.zarrFormat(), document.members().asMap());
            Members table = document.attributes().object(TypeTable.NAME);
            if (table.find(StoredFiles.MEMBER) != null) {
                listed = StoredFiles.of(table.object(StoredFiles.MEMBER), known, shape());
            }
            layout = known;
        }
        return known;
    }
}
