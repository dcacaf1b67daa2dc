package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.options.Compression;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A variable as a dataset: its blocks laid over each other in order, on zeros. */
public final class BpDataset implements StoredDataset {

    private final FormatContext context;
    private final Subfiles subfiles;
    private final Variable variable;
    private final Map<String, Attribute> attributes;
    private final DataType type;
    private final boolean scalar;
    private final boolean ours;
    private volatile @Nullable BoxIndex index;

    private record BlockKey(Subfiles container, int subfile, long position) {}

    BpDataset(
            FormatContext context,
            Subfiles subfiles,
            Variable variable,
            Map<String, Attribute> attributes,
            Set<String> marks) {
        this.context = context;
        this.subfiles = subfiles;
        this.variable = variable;
        this.attributes = attributes;
        ours = marks.contains(FlatNames.CHECKSUM);
        type = marks.contains(FlatNames.IS_BOOL) && variable.type() == DataType.UINT8 ? DataType.BOOL : variable.type();
        scalar = marks.contains(FlatNames.IS_SCALAR) && variable.shape().equals(Box.whole(1));
    }

    @Override
    public Map<String, Attribute> attributes() {
        return attributes;
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public Box shape() {
        return scalar ? Box.whole() : variable.shape();
    }

    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        for (StoredBlock block : variable.blocks()) {
            Box region = block.box().intersection(variable.shape());
            if (region.count() > 0) {
                blocks.add(MinMax.describe(scalar ? shape() : region, block, variable.type()));
            }
        }
        return blocks;
    }

    @Override
    public boolean hasCertainExtremes() {
        return ours;
    }

    @Override
    public DatasetLayout layout() {
        List<String> codecs = new ArrayList<>();
        for (StoredBlock block : variable.blocks()) {
            if (block.packing() != StoredBlock.Packing.RAW) {
                codecs.add(operatorOf(block));
            }
            if (block.hasChecksum()) {
                codecs.add("crc32c");
            }
            if (!codecs.isEmpty()) {
                break;
            }
        }
        return DatasetLayout.of(DatasetLayout.Kind.BLOCKS, codecs.toArray(new String[0]));
    }

    /** Of ADIOS2's operators, only bzip2 has a checksum of all its data. */
    @Override
    public boolean hasChecksums(Box region) {
        Box stored = scalar ? variable.shape() : region;
        for (StoredBlock block : meeting(stored)) {
            if (Boxes.sharedCount(block.box(), stored) > 0
                    && !block.hasChecksum()
                    && (block.isPlain() || !operatorOf(block).equals("bzip2"))) {
                return false;
            }
        }
        return true;
    }

    private String operatorOf(StoredBlock block) {
        try (var lease = subfiles.borrow(block.subfile())) {
            return OperatorFrame.nameOf(Bytes.read(lease.get(), block.position(), 1), block.packing());
        }
    }

    /** A variable is compressed in all its blocks or in none, even if it has no block yet. */
    @Override
    public DatasetSpec declaration(Box first) {
        Compression stored = compression();
        boolean unknown = variable.compressed() && stored.equals(Compression.NONE);
        return new DatasetSpec(
                type,
                shape(),
                false,
                new long[0],
                new long[0],
                unknown ? Compression.parse("bzip2") : stored,
                variable.blocks().stream().anyMatch(StoredBlock::hasChecksum));
    }

    /** Whole blocks, and those parts of plain ones that are one run of their bytes. */
    @Override
    public List<KeptPart> reusable(DatasetSpec declared, List<Box> parts) {
        return scalar
                ? List.of()
                : parts.stream()
                        .filter(part -> {
                            StoredBlock block = blockOf(part);
                            return block.box().equals(part) || (block.isPlain() && Boxes.isOneRun(part, block.box()));
                        })
                        .map(KeptPart::new)
                        .toList();
    }

    /** Returns the uppermost block that meets a region. */
    public StoredBlock blockOf(Box part) {
        List<StoredBlock> layers = meeting(part);
        return layers.get(layers.size() - 1);
    }

    public Variable variable() {
        return variable;
    }

    @Override
    public Compression compression() {
        for (StoredBlock block : variable.blocks()) {
            if (block.packing() != StoredBlock.Packing.RAW) {
                try (var lease = subfiles.borrow(block.subfile())) {
                    int length = (int) Math.min(block.length(), OperatorFrame.DESCRIBING_BYTES);
                    return OperatorFrame.compressionOf(
                            Bytes.read(lease.get(), block.position(), length), block.packing());
                }
            }
        }
        return Compression.NONE;
    }

    @Override
    public long storedBytes() {
        return variable.blocks().stream().mapToLong(StoredBlock::length).sum();
    }

    @Override
    public long footprint() {
        return variable.blocks().size() * (300L + 32L * variable.shape().rank());
    }

    @Override
    public void read(Slab wanted) {
        readBlocks(scalar ? wanted.movedTo(variable.shape()) : wanted);
    }

    private void readBlocks(Slab target) {
        List<StoredBlock> all = variable.blocks();
        if (all.size() == 1 && all.get(0).isPlain() && all.get(0).box().contains(target.box())) {
            readRaw(all, target);
            return;
        }
        List<StoredBlock> touched = new ArrayList<>();
        boolean covered = false;
        long count = 0;
        for (StoredBlock block : meeting(target.box())) {
            long shared = Boxes.sharedCount(block.box(), target.box());
            if (shared == target.box().count()) {
                touched.clear();
                covered = true;
            }
            if (shared > 0) {
                touched.add(block);
                count += shared;
            }
        }
        boolean disjoint = touched.size() < 2
                || (!covered
                        && BoxIndex.visibleParts(StoredBlock.boxesOf(touched)).isEmpty());
        if (!covered && !(disjoint && count == target.box().count())) {
            target.clear(target.box());
        }
        if (disjoint) {
            read(touched, target);
        } else {
            for (StoredBlock block : touched) {
                read(List.of(block), target);
            }
        }
    }

    /** Reads blocks that do not overlap: the plain ones of each subfile together, and the others side by side. */
    private void read(List<StoredBlock> blocks, Slab target) {
        if (context.storage().isRemote() && blocks.size() > 1) {
            ByteRange.inWindows(
                    blocks, block -> needOf(block, target), context.storage()::prefetch, some -> readNow(some, target));
        } else {
            readNow(blocks, target);
        }
    }

    /** Of a plain block that is wanted in small part, the raw reader knows better what to fetch. */
    private @Nullable ByteRange needOf(StoredBlock block, Slab target) {
        Path file = subfiles.pathOf(block.subfile());
        if (!block.isPlain()) {
            return new ByteRange(file, block.position(), block.length());
        }
        Box region = block.box().intersection(target.box());
        long span = Boxes.span(region, block.box()) * type.size();
        return span > PooledBuffer.TRANSFER_BYTES
                ? null
                : new ByteRange(file, new RawArray(block.position(), block.box()).positionOf(region, type), span);
    }

    private void readNow(List<StoredBlock> blocks, Slab target) {
        List<StoredBlock> encoded = new ArrayList<>();
        List<List<StoredBlock>> bySubfile = new ArrayList<>(1);
        List<StoredBlock> latest = List.of();
        for (StoredBlock block : blocks) {
            if (!block.isPlain()) {
                encoded.add(block);
                continue;
            }
            // The blocks of a writer follow each other.
            if (latest.isEmpty() || latest.get(0).subfile() != block.subfile()) {
                latest = new ArrayList<>();
                bySubfile.add(latest);
            }
            latest.add(block);
        }
        if (bySubfile.size() == 1) {
            readRaw(bySubfile.get(0), target);
        } else {
            context.workers().forEach(bySubfile, target.byteCount(), together -> readRaw(together, target));
        }
        if (!encoded.isEmpty()) {
            context.workers().forEach(encoded, Long.MAX_VALUE, block -> readEncoded(block, target));
        }
    }

    private void readRaw(List<StoredBlock> blocks, Slab target) {
        List<RawArray> arrays = new ArrayList<>(blocks.size());
        for (StoredBlock block : blocks) {
            arrays.add(new RawArray(block.position(), block.box()));
        }
        try (var lease = subfiles.borrow(blocks.get(0).subfile())) {
            context.rawReader().read(lease.get(), arrays, target);
        }
    }

    private void readEncoded(StoredBlock block, Slab target) {
        try (var lease = subfiles.borrow(block.subfile())) {
            BlockKey key = new BlockKey(subfiles, block.subfile(), block.position());
            context.chunkCache()
                    .read(
                            key,
                            block.box(),
                            variable.shape(),
                            target,
                            raw -> block.decode(lease.get(), subfiles.writerVersion(), raw));
        }
    }

    private List<StoredBlock> meeting(Box box) {
        List<StoredBlock> blocks = variable.blocks();
        if (blocks.size() < 2) {
            return blocks;
        }
        BoxIndex known = index;
        if (known == null) {
            known = new BoxIndex(StoredBlock.boxesOf(blocks));
            index = known;
        }
        return known.meeting(box).stream().map(blocks::get).toList();
    }
}
