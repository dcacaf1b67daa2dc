package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.wire.WireOutput;
import io.openpmd4j.zarr.internal.array.Tiling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Stores one process' parts as {@link Fragment}s, in a directory of its own: {@code <part>.<serial>} for each finished
 * chunk, and {@code <part>.raw} for all else. A part's block list has each dataset's path with its fragments, oldest first.
 */
final class FragmentWriter implements PartFormat.Writer {
    private final FormatContext context;
    private final WritableStorage storage;
    private final Path own;
    private final Map<Draft, OpenPart> open = new HashMap<>();
    private long parts;

    private static final class OpenPart {
        final String prefix;
        final Map<String, List<Fragment>> fragments = new LinkedHashMap<>();
        int chunks;
        long rawBytes;

        OpenPart(String prefix) {
            this.prefix = prefix;
        }
    }

    private record Raw(Fragment fragment, BoxValues from) {}

    FragmentWriter(FormatContext context, Path own) {
        this.context = context;
        storage = context.output();
        this.own = own;
        storage.createDirectory(own);
    }

    @Override
    public void write(Draft draft, List<Piece> pieces) {
        OpenPart part = open.computeIfAbsent(draft, key -> new OpenPart(own.getFileName() + "/" + parts++ + "."));
        boolean hadRaw = part.rawBytes > 0;
        List<Runnable> chunks = new ArrayList<>();
        List<Raw> raw = new ArrayList<>();
        long bytes = 0;
        for (Piece piece : pieces) {
            DatasetSpec spec = piece.dataset().spec();
            BoxValues data = piece.data();
            Tiling tiling = Tiling.of(spec);
            List<Fragment> fragments =
                    part.fragments.computeIfAbsent(piece.dataset().path(), path -> new ArrayList<>());
            // Where growable rows end up is not known yet, so no chunk of them is.
            for (Box chunk :
                    spec.growable() ? List.of(data.box()) : new ChunkGrid(tiling.file()).chunksOf(data.box())) {
                Box region = chunk.intersection(data.box());
                Fragment fragment;
                if (!spec.growable() && !tiling.isSharded() && region.equals(chunk.intersection(spec.shape()))) {
                    fragment = new Fragment(part.prefix + part.chunks++, chunk, Fragment.WHOLE_CHUNK);
                    chunks.add(() -> ChunkJob.write(context, own.resolveSibling(fragment.file()), spec, chunk, data));
                } else {
                    fragment = new Fragment(part.prefix + "raw", region, part.rawBytes);
                    part.rawBytes += region.count() * data.type().size();
                    raw.add(new Raw(fragment, data));
                }
                fragments.add(fragment);
            }
            bytes += data.byteCount();
        }
        context.workers().forEach(chunks, bytes, Runnable::run);
        if (!raw.isEmpty()) {
            writeRaw(raw, hadRaw);
        }
    }

    private void writeRaw(List<Raw> boxes, boolean exists) {
        Path path = own.resolveSibling(boxes.get(0).fragment().file());
        try (WritableFile file = exists ? storage.openToWrite(path) : storage.create(path)) {
            MergingFile merging = new MergingFile(file);
            for (Raw raw : boxes) {
                Box box = raw.fragment().box();
                new RawArray(raw.fragment().position(), box).write(merging, box, raw.from(), RawArray.Background.NONE);
            }
            merging.drain();
        }
    }

    @Override
    public byte[] finish(Draft draft) {
        OpenPart part = open.get(draft);
        Map<String, List<Fragment>> byDataset = part != null ? part.fragments : Map.of();
        WireOutput out = new WireOutput().number(byDataset.size());
        byDataset.forEach((path, fragments) -> {
            out.text(path).number(fragments.size());
            fragments.forEach(fragment -> fragment.write(out));
        });
        return out.toBytes();
    }

    @Override
    public void forget(Draft draft) {
        OpenPart part = open.remove(draft);
        // The directory is gone if a task is later than the end of its iteration.
        if (part != null && storage.kind(own) == Kind.DIRECTORY) {
            for (String name : storage.list(own)) {
                if ((own.getFileName() + "/" + name).startsWith(part.prefix)) {
                    storage.delete(own.resolve(name));
                }
            }
        }
    }

    @Override
    public void close() {
        open.clear();
    }
}
