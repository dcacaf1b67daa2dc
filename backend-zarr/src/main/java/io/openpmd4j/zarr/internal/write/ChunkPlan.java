package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.Tiling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Shares out the chunks of an iteration among the writers of its parts, and creates the directories that these go to. */
final class ChunkPlan implements PartFormat.Assembly {
    private static final String JOINED = "joined";

    private final WritableStorage storage;
    private final Path top;
    private final Set<String> directories = new HashSet<>();
    private final Map<String, List<long[]>> files = new LinkedHashMap<>();
    private final List<List<ChunkJob>> jobs = new ArrayList<>();

    /** For each part, the bytes of the chunks that it has been given to build. */
    private final long[] loads;

    private record Source(int part, Fragment fragment) {}

    ChunkPlan(WritableStorage storage, Path directory, Draft joined, List<PartFormat.FinishedPart> parts) {
        this.storage = storage;
        top = directory.resolve(JOINED);
        storage.createDirectory(top);
        directories.add("");
        loads = new long[parts.size()];
        parts.forEach(part -> jobs.add(new ArrayList<>()));
        sourcesOf(parts).forEach((path, sources) -> {
            createDirectory(path);
            plan(path, joined.obtain(path).spec(), sources);
        });
    }

    /** Returns the directory that becomes the iteration. */
    Path top() {
        return top;
    }

    /** Returns the paths of the nodes that have a directory already. */
    Set<String> directories() {
        return directories;
    }

    /** Returns the cells that get a file, by the path of their dataset. */
    Map<String, List<long[]>> files() {
        return files;
    }

    @Override
    public List<byte[]> steps() {
        return jobs.stream().map(ChunkJob::toAssemblyStep).toList();
    }

    private static Map<String, List<Source>> sourcesOf(List<PartFormat.FinishedPart> parts) {
        Map<String, List<Source>> byDataset = new LinkedHashMap<>();
        for (int number = 0; number < parts.size(); number++) {
            PartFormat.FinishedPart part = parts.get(number);
            WireInput in = new WireInput(part.blockList());
            for (int datasets = in.count(); datasets > 0; datasets--) {
                String path = in.path();
                long firstRow = part.firstRows().getOrDefault(path, 0L);
                List<Source> sources = byDataset.computeIfAbsent(path, key -> new ArrayList<>());
                for (int left = in.count(); left > 0; left--) {
                    sources.add(new Source(number, Fragment.read(in).movedBy(firstRow)));
                }
            }
        }
        return byDataset;
    }

    private void plan(String path, DatasetSpec spec, List<Source> sources) {
        ChunkGrid grid = new ChunkGrid(Tiling.of(spec).file());
        Map<Box, List<Source>> byChunk = new LinkedHashMap<>();
        for (Source source : sources) {
            for (Box chunk : grid.chunksOf(source.fragment().box())) {
                List<Source> layers = byChunk.computeIfAbsent(chunk, key -> new ArrayList<>(1));
                if (source.fragment().isWholeChunk()) {
                    layers.clear();
                }
                layers.add(source);
            }
        }
        files.put(path, byChunk.keySet().stream().map(grid::cellOf).toList());
        byChunk.forEach((chunk, layers) -> {
            String target = JOINED + "/" + path + "/" + ArrayLayout.newKey(grid.cellOf(chunk));
            ChunkJob job = new ChunkJob(
                    target, spec, chunk, layers.stream().map(Source::fragment).toList());
            int owner = layers.get(0).part();
            for (Source layer : layers) {
                owner = loads[layer.part()] < loads[owner] ? layer.part() : owner;
            }
            loads[owner] += job.bytesToBuild();
            jobs.get(owner).add(job);
        });
    }

    private void createDirectory(String path) {
        if (directories.add(path)) {
            createDirectory(NodePaths.parent(path));
            storage.createDirectory(top.resolve(path));
        }
    }
}
