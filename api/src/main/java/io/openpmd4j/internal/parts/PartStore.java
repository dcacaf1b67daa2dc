package io.openpmd4j.internal.parts;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns one process' tasks into parts: the boxes go to the format at once, and all else into a {@link Manifest}. */
public final class PartStore implements AutoCloseable {

    private final PartFormat format;
    private final FormatContext context;
    private final Path directory;
    private final String name;
    private final boolean writerPerPart;
    private final TaskReplay drafts = new TaskReplay();
    private final Map<Draft, OpenPart> open = new HashMap<>();
    private final Map<Long, List<SpeciesCount>> species = new ConcurrentHashMap<>();
    private @Nullable Output common;
    private long outputs;

    private record Output(String name, PartFormat.Writer writer) {}

    private record OpenPart(Output output, List<Manifest.Rows> patches, Set<String> storedWhole) {}

    /**
     * @param name starts the names of this process' files in the shared directory
     * @param writerPerPart whether the parts go to different containers, and so can share no file
     */
    public PartStore(PartFormat format, FormatContext context, Path directory, String name, boolean writerPerPart) {
        this.format = format;
        this.context = context;
        this.directory = directory;
        this.name = name;
        this.writerPerPart = writerPerPart;
    }

    /** See {@link Backend#countSpecies}. It may be called while a batch is stored in the background. */
    public void countSpecies(long index, List<SpeciesCount> counted) {
        species.put(index, counted);
    }

    /** Stores a batch's changes to iterations, and returns those that it commits. */
    public List<Draft> store(List<Task> batch) {
        List<Task> changes = new ArrayList<>(batch.size());
        for (Task task : batch) {
            if (!task.scope().isRoot() || task instanceof Task.SetAttribute) {
                changes.add(task);
            }
        }
        TaskReplay.Work work = drafts.apply(changes);
        work.discards.forEach(this::forget);
        work.writes.forEach(this::write);
        return work.commits;
    }

    /** Completes a committed part, and returns its manifest. */
    public Manifest finish(Draft draft) {
        OpenPart part = partOf(draft);
        Map<String, Attribute> folders = new LinkedHashMap<>(drafts.root.top().attributes());
        folders.keySet().retainAll(Rules.FOLDERS);
        List<SpeciesCount> counted = species.remove(draft.index());
        byte[] stored = part.output().writer().finish(draft);
        if (writerPerPart) {
            // Its files are about to be moved with their directory, which Windows refuses while they are open.
            part.output().writer().close();
        }
        return new Manifest(
                part.output().name(),
                draft,
                folders,
                counted != null ? counted : List.of(),
                part.patches(),
                List.copyOf(part.storedWhole()),
                stored);
    }

    /** Deletes what is left of a part that was published or is discarded. */
    public void forget(Draft draft) {
        OpenPart part = open.remove(draft);
        if (part != null) {
            part.output().writer().forget(draft);
            if (writerPerPart) {
                part.output().writer().close();
                context.output().deleteTree(directory.resolve(part.output().name()));
            }
        }
    }

    private void write(Draft draft, List<Piece> pieces) {
        OpenPart part = partOf(draft);
        List<Piece> bulk = new ArrayList<>(pieces.size());
        for (Piece piece : pieces) {
            String path = piece.dataset().path();
            DatasetSpec spec = piece.dataset().spec();
            BoxValues data = piece.data();
            if (spec.growable() && PatchLayout.contains(path)) {
                byte[] values = new byte[(int) data.byteCount()];
                data.copyTo(Slab.ofBytes(data.type(), data.box(), ByteBuffer.wrap(values)));
                part.patches().add(new Manifest.Rows(path, data.box(), values));
                continue;
            }
            if (!spec.growable() && data.box().equals(spec.shape())) {
                part.storedWhole().add(path);
            }
            bulk.add(piece);
        }
        part.output().writer().write(draft, bulk);
    }

    private OpenPart partOf(Draft draft) {
        OpenPart part = open.get(draft);
        if (part == null) {
            if (common == null || writerPerPart) {
                String own = name + "-" + outputs++;
                common = new Output(own, format.createWriter(context, directory.resolve(own)));
            }
            part = new OpenPart(requireNonNull(common), new ArrayList<>(), new LinkedHashSet<>());
            open.put(draft, part);
        }
        return part;
    }

    @Override
    public void close() {
        Cleanup cleanup = new Cleanup();
        if (writerPerPart) {
            open.values().forEach(part -> cleanup.run(part.output().writer()::close));
        } else if (common != null) {
            cleanup.run(common.writer()::close);
        }
        open.clear();
        common = null;
        cleanup.finish();
    }
}
