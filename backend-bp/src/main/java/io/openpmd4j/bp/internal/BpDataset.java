package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredDataset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A variable as a dataset: its blocks laid over each other in order, on zeros. */
final class BpDataset implements StoredDataset {
    /** Proving blocks disjoint may take this many comparisons for each; then they are taken to overlap. */
    private static final int COMPARISONS_PER_BLOCK = 256;

    private final FormatContext context;
    private final Subfiles subfiles;
    private final Variable variable;
    private final Map<String, Attribute> attributes;
    private final DataType type;
    private final boolean scalar;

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
        type = marks.contains(Names.IS_BOOL) && variable.type() == DataType.UINT8 ? DataType.BOOL : variable.type();
        scalar = marks.contains(Names.IS_SCALAR) && variable.shape().equals(Box.whole(1));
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
                blocks.add(Extremes.describe(scalar ? shape() : region, block, variable.type()));
            }
        }
        return blocks;
    }

    @Override
    public void read(Slab wanted) {
        Slab target = scalar ? wanted.movedTo(variable.shape()) : wanted;
        List<StoredBlock> touched = new ArrayList<>();
        boolean covered = false;
        long count = 0;
        for (StoredBlock block : variable.blocks()) {
            long shared = block.box().intersection(target.box()).count();
            if (shared == target.box().count()) {
                touched.clear();
                covered = true;
            }
            if (shared > 0) {
                touched.add(block);
                count += shared;
            }
        }
        boolean disjoint = touched.size() > 1 && !covered && areDisjoint(touched);
        if (!covered && !(disjoint && count == target.box().count())) {
            target.clear(target.box());
        }
        if (disjoint) {
            long bytes = touched.get(0).packing() == StoredBlock.Packing.RAW ? target.byteCount() : Long.MAX_VALUE;
            context.workers().forEach(touched, bytes, block -> read(block, target));
        } else {
            for (StoredBlock block : touched) {
                read(block, target);
            }
        }
    }

    private void read(StoredBlock block, Slab target) {
        try (Subfiles.Lease lease = subfiles.borrow(block.subfile())) {
            if (block.packing() == StoredBlock.Packing.RAW) {
                new RawArray(lease.file(), block.position(), block.box()).read(target, context.workers());
            } else {
                BlockKey key = new BlockKey(subfiles, block.subfile(), block.position());
                context.chunkCache().read(key, block.box(), variable.shape(), target, raw -> {
                    Bytes frame = Bytes.read(lease.file(), block.position(), block.length());
                    OperatorFrame.decode(frame, block.packing(), raw);
                });
            }
        }
    }

    private static boolean areDisjoint(List<StoredBlock> blocks) {
        List<Box> boxes = new ArrayList<>();
        for (StoredBlock block : blocks) {
            boxes.add(block.box());
        }
        boxes.sort(Comparator.comparingLong(box -> box.offset(0)));
        long budget = (long) COMPARISONS_PER_BLOCK * boxes.size();
        for (int i = 0; i < boxes.size(); i++) {
            Box box = boxes.get(i);
            for (int j = i + 1; j < boxes.size() && boxes.get(j).offset(0) < box.end(0); j++) {
                if (--budget < 0 || box.intersection(boxes.get(j)).count() > 0) {
                    return false;
                }
            }
        }
        return true;
    }
}
