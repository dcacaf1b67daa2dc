package io.openpmd4j.hdf5.internal.parts;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.wire.MessageFile;
import io.openpmd4j.internal.wire.WireInput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shares out the assembly of an iteration among the writers of its parts, and tells the publisher where its values are. */
public final class IterationPlan implements PartFormat.Assembly {
    /** Up to this many writers assemble side by side, however little each has. */
    private static final int FEW_WRITERS = 16;

    private static final int SMALL_SHARE_BYTES = 32 << 10;

    private final FormatContext context;
    private final Path directory;
    private final long index;
    private final Path messages;
    private final SharedEnd end;
    private final @Nullable Path ownFile;
    private final Map<String, Placement> placements = new LinkedHashMap<>();
    private final List<Share> shares = new ArrayList<>();
    private int turn;

    /** The jobs of one writer. */
    private static final class Share {
        final String results;
        final List<AssemblyJob> jobs = new ArrayList<>();

        /** The path of the dataset of each filtered chunk that it builds. */
        final List<String> chunksOf = new ArrayList<>();

        long bytes;

        Share(String part) {
            results = part + ".chunks";
        }
    }

    IterationPlan(
            FormatContext context, FileRules rules, Path directory, Draft joined, List<PartFormat.FinishedPart> parts) {
        this.context = context;
        this.directory = directory;
        index = joined.index();
        Set<String> names = new HashSet<>();
        Map<String, DatasetPlan> datasets = new LinkedHashMap<>();
        for (PartFormat.FinishedPart part : parts) {
            WireInput in = new WireInput(part.blockList());
            String name = in.path();
            names.add(name);
            for (int left = in.count(); left > 0; left--) {
                String path = in.path();
                datasets.computeIfAbsent(
                                path,
                                key -> new DatasetPlan(key, joined.obtain(key).spec()))
                        .add(shares.size(), part.firstRows().getOrDefault(path, 0L), in);
            }
            shares.add(new Share(name));
        }
        try (SharedFile file =
                new SharedFile(context, rules, directory, SharedFile.announced(context, directory), index)) {
            messages = file.directory();
            end = file.end();
            ownFile = file.ownPath();
            datasets.forEach((path, dataset) -> {
                DatasetPlan.Jobs jobs = (job, sources) -> assign(path, job, sources);
                placements.put(
                        path,
                        rules.codec(joined.obtain(path).spec()) == null
                                ? dataset.planRaw(context, rules, file, names, jobs)
                                : dataset.planFiltered(rules, jobs));
            });
        }
        gatherSmallShares();
    }

    @Override
    public List<byte[]> steps() {
        List<byte[]> steps = new ArrayList<>();
        shares.forEach(share -> steps.add(AssemblyJob.toStep(index, share.results, share.jobs)));
        return steps;
    }

    /** Whether the values are in a file of this iteration alone, and not in the series' one file. */
    public boolean hasOwnFile() {
        return ownFile != null;
    }

    /** Puts that file in the place of a hidden one, and returns its first free address. */
    public long moveOwnFile(Path to) {
        long address = end.hold();
        // If a rename replaces a file, ext4 starts to write all of the new one to the disk, and that takes long.
        context.output().delete(to);
        context.output().rename(requireNonNull(ownFile), to);
        return address;
    }

    /** Returns where each dataset is, by its path, once all steps have run. Deletes what the writers have told each other. */
    public Map<String, Placement> finish() {
        WritableStorage storage = context.output();
        for (Share share : shares) {
            if (!share.chunksOf.isEmpty()) {
                WireInput in = new WireInput(MessageFile.read(storage, directory.resolve(share.results), 0));
                List<Fragment> chunks = in.list(() -> Fragment.read(in));
                for (int i = 0; i < share.chunksOf.size(); i++) {
                    RawArray chunk = chunks.get(i).array();
                    requireNonNull(placements.get(share.chunksOf.get(i)))
                            .chunks()
                            .add(new Placement.StoredChunk(
                                    chunk.box(), chunk.position(), chunks.get(i).encodedBytes()));
                }
                storage.delete(directory.resolve(share.results));
            }
        }
        try {
            storage.deleteTree(messages);
        } catch (StorageException lateAttemptAddsFiles) {
            // They go with the shared directory.
        }
        return placements;
    }

    /** Many writers with a few kilobytes each would only queue for the file's lock, so the first does all their jobs. */
    private void gatherSmallShares() {
        if (shares.size() <= FEW_WRITERS || shares.stream().anyMatch(share -> share.bytes > SMALL_SHARE_BYTES)) {
            return;
        }
        Share first = shares.get(0);
        for (Share other : shares.subList(1, shares.size())) {
            first.jobs.addAll(other.jobs);
            first.chunksOf.addAll(other.chunksOf);
            other.jobs.clear();
            other.chunksOf.clear();
        }
    }

    private void assign(String path, AssemblyJob job, List<DatasetPlan.Source> sources) {
        // The few writers whose overlaps have waited must not rewrite all that lies around those.
        boolean anyone = job.background() == RawArray.Background.STORED;
        Share idlest =
                shares.get(anyone ? turn++ % shares.size() : sources.get(0).part());
        for (DatasetPlan.Source source : sources) {
            Share share = shares.get(source.part());
            idlest = share.bytes < idlest.bytes ? share : idlest;
        }
        idlest.jobs.add(job);
        idlest.bytes += job.byteCount();
        if (job.target() == null) {
            idlest.chunksOf.add(path);
        }
    }
}
