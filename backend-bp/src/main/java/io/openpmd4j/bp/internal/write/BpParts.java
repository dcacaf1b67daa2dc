package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * BP5 from several processes. Each fills a subfile of its own, which is renamed into the container, and only metadata is
 * joined. A part's block list has each dataset's path with the box, position, length, extremes and checksum of its blocks.
 */
public final class BpParts implements PartFormat {
    /** One part's file in the shared directory, and its blocks by the path of their dataset, at their final offsets. */
    record Share(Path file, Map<String, List<StoredBlock>> blocks) {}

    record Shares(List<Share> shares) implements Assembly {
        @Override
        public List<byte[]> steps() {
            return Collections.nCopies(shares.size(), new byte[0]);
        }
    }

    @Override
    public Writer createWriter(FormatContext context, Path own) {
        return new SubfileWriter(context, own);
    }

    @Override
    public Assembly plan(FormatContext context, Path directory, Draft joined, List<FinishedPart> parts) {
        List<Share> shares = new ArrayList<>(parts.size());
        for (FinishedPart part : parts) {
            Map<String, List<StoredBlock>> byDataset = new LinkedHashMap<>();
            WireInput in = new WireInput(part.blockList());
            for (int datasets = in.count(); datasets > 0; datasets--) {
                String path = in.path();
                boolean compressed = joined.obtain(path).spec().compressed();
                byDataset.put(path, readBlocks(in, part.firstRows().getOrDefault(path, 0L), compressed));
            }
            shares.add(new Share(directory.resolve(part.writer()), byDataset));
        }
        warnOfOverlaps(context, shares);
        return new Shares(shares);
    }

    /** Cutting a block down may mean copying it, which only its own writer could do without holding up the commit. */
    private static void warnOfOverlaps(FormatContext context, List<Share> shares) {
        Map<String, List<StoredBlock>> all = new LinkedHashMap<>();
        for (Share share : shares) {
            share.blocks()
                    .forEach((path, blocks) ->
                            all.computeIfAbsent(path, key -> new ArrayList<>()).addAll(blocks));
        }
        all.forEach((path, blocks) -> {
            if (blocks.size() > 1
                    && !BoxIndex.visibleParts(StoredBlock.boxesOf(blocks)).isEmpty()) {
                context.problems()
                        .accept(Problem.warning(
                                path, "the boxes of several writers overlap; ADIOS2 may read the values of either"));
            }
        });
    }

    @Override
    public void run(FormatContext context, Path directory, byte[] step) {
        throw new UnsupportedOperationException("a plan in BP has no assembly steps");
    }

    private static List<StoredBlock> readBlocks(WireInput in, long firstRow, boolean compressed) {
        StoredBlock.Packing packing = compressed ? StoredBlock.Packing.FRAME : StoredBlock.Packing.RAW;
        List<StoredBlock> blocks = new ArrayList<>();
        for (int left = in.count(); left > 0; left--) {
            Box box = in.box();
            Box placed = box.withRange(0, box.offset(0) + firstRow, box.extent(0));
            blocks.add(new StoredBlock(placed, 0, 0, in.number(), in.number(), packing, in.bytes(), in.number() - 1));
        }
        return blocks;
    }

    /** Keeps its file open, and so goes on in it after the rename. */
    private static final class SubfileWriter implements Writer {
        private final FormatContext context;
        private final Path path;
        private @Nullable BlockWriter blocks;
        private @Nullable DataFile data;

        SubfileWriter(FormatContext context, Path path) {
            this.context = context;
            this.path = path;
        }

        @Override
        public void write(Draft draft, List<Piece> pieces) {
            if (blocks == null) {
                data = new DataFile(context.output().create(path), 0, 0);
                blocks = new BlockWriter(context, data, path);
            }
            blocks.write(draft, pieces, false);
        }

        @Override
        public byte[] finish(Draft draft) {
            Map<DraftNode, List<StoredBlock>> byDataset = blocks == null ? Map.of() : blocks.finish(draft);
            if (data != null) {
                data.flush(context.sync());
            }
            WireOutput out = new WireOutput().number(byDataset.size());
            byDataset.forEach((dataset, stored) -> {
                out.text(dataset.path()).number(stored.size());
                for (StoredBlock block : stored) {
                    out.box(block.box())
                            .number(block.position())
                            .number(block.length())
                            .bytes(block.minMax())
                            .number(block.checksum() + 1);
                }
            });
            return out.toBytes();
        }

        @Override
        public void forget(Draft draft) {
            if (blocks != null) {
                blocks.discard(draft);
            }
        }

        @Override
        public void close() {
            BlockWriter waiting = blocks;
            try (waiting) {
                if (data != null) {
                    data.close();
                }
            }
        }
    }
}
