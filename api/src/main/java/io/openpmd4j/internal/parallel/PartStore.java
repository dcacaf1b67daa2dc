package io.openpmd4j.internal.parallel;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.backend.Drafts;
import io.openpmd4j.internal.backend.Task;
import io.openpmd4j.internal.format.DatasetSpec;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.layout.RecordFinder;
import io.openpmd4j.internal.storage.Cleanup;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one process' tasks into parts: the boxes go to the format at once, and all else into a {@link Manifest}. */
final class PartStore implements AutoCloseable {
    static final String PATCHES = "/" + RecordFinder.PATCHES + "/";

    private final PartFormat format;
    private final FormatContext context;
    private final Path directory;
    private final String name;
    private final boolean writerPerPart;
    private final Drafts drafts = new Drafts();
    private final Map<Draft, OpenPart> open = new HashMap<>();
    private final Map<Long, List<Manifest.Species>> species = new HashMap<>();
    private @Nullable Output common;
    private long outputs;

    private record Output(String name, PartFormat.Writer writer) {}

    private record OpenPart(Output output, List<Manifest.Rows> patches, Set<String> storedWhole) {}

    /**
     * @param name starts the names of this process' files in the shared directory
     * @param writerPerPart whether the parts go to different containers, and so can share no file
     */
    PartStore(PartFormat format, FormatContext context, Path directory, String name, boolean writerPerPart) {
        this.format = format;
        this.context = context;
        this.directory = directory;
        this.name = name;
        this.writerPerPart = writerPerPart;
    }

    /** Stores a batch's changes to iterations, and returns those that it commits. */
    List<Draft> store(List<Task> batch) {
        List<Task> changes = new ArrayList<>(batch.size());
        for (Task task : batch) {
            if (task instanceof Task.CountSpecies counted) {
                species.computeIfAbsent(task.scope().index(), index -> new ArrayList<>())
                        .add(new Manifest.Species(counted.path(), counted.count(), counted.own()));
            } else if (!task.scope().isRoot() || task instanceof Task.SetAttribute) {
                changes.add(task);
            }
        }
        Drafts.Work work = drafts.apply(changes);
        work.discards.forEach(this::forget);
        work.writes.forEach(this::write);
        return work.commits;
    }

    /** Completes a committed part, and returns its manifest. */
    Manifest finish(Draft draft) {
        OpenPart part = partOf(draft);
        Map<String, Attribute> folders = new LinkedHashMap<>(drafts.root.top().attributes());
        folders.keySet().retainAll(List.of("meshesPath", "particlesPath"));
        List<Manifest.Species> counted = species.remove(draft.index());
        return new Manifest(
                part.output().name(),
                draft,
                folders,
                counted != null ? counted : List.of(),
                part.patches(),
                List.copyOf(part.storedWhole()),
                part.output().writer().finish(draft));
    }

    /** Deletes what is left of a part that was published or is discarded. */
    void forget(Draft draft) {
        OpenPart part = open.remove(draft);
        if (part != null) {
            part.output().writer().forget(draft);
            if (writerPerPart) {
                part.output().writer().close();
                context.storage().deleteTree(directory.resolve(part.output().name()));
            }
        }
    }

    private void write(Draft draft, List<Piece> pieces) {
        OpenPart part = partOf(draft);
        List<Piece> bulk = new ArrayList<>(pieces.size());
        for (Piece piece : pieces) {
            String path = piece.dataset().path();
            DatasetSpec spec = piece.dataset().spec();
            Slab data = piece.data();
            if (spec.growable() && path.contains(PATCHES)) {
                byte[] values = new byte[(int) data.byteCount()];
                data.get(0, (int) data.box().count(), ByteBuffer.wrap(values));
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
