package io.openpmd4j.bp.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.AttributeRecord;
import io.openpmd4j.bp.internal.bp5.Bp5Step;
import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.FfsFormatWriter;
import io.openpmd4j.bp.internal.bp5.IndexEntry;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.bp5.Placement;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.bp5.VariableRecord;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Publishes steps: the one party that writes {@code mmd.0}, {@code md.0} and {@code md.idx}, in that order. The data
 * that a step points to must have been flushed before.
 *
 * <p>{@code md.0} only grows. Steps are changed or removed by writing them anew at its end and renaming a new index
 * into place; but see {@link StepPlaces}. ADIOS2 takes the steps to follow each other without gaps, so the entry before a gap is stretched over it.
 */
public final class StepLog implements AutoCloseable {
    private static final int SPILL_BYTES = 1 << 20;

    private final WritableStorage storage;
    private final boolean sync;
    private final IndexHeader header;
    private final ByteSink metadata = new ByteSink(8 << 10);
    private final ByteSink index = new ByteSink(256);
    private final FfsFormatWriter formats;
    private boolean live;
    private Path directory;
    private WritableFile formatFile;
    private WritableFile metadataFile;
    private WritableFile indexFile;
    private long metadataEnd;
    private long indexEnd;
    private long indexKey;
    private int count;
    private int[] writerMap = {};
    private boolean replacing;
    private boolean rootIsPending;
    /** The latest step, which joins the index once it is known where the next one starts. */
    private @Nullable IndexEntry latest;

    private @Nullable StepPlaces places;

    private StepLog(
            FormatContext context,
            Path directory,
            IndexHeader header,
            boolean live,
            long formatsEnd,
            Function<Path, WritableFile> opener) {
        storage = context.output();
        sync = context.sync();
        this.directory = directory;
        this.header = header;
        this.live = live;
        formats = new FfsFormatWriter(formatsEnd, !live);
        List<WritableFile> files = openAll(directory, opener);
        formatFile = files.get(0);
        metadataFile = files.get(1);
        indexFile = files.get(2);
    }

    private static List<WritableFile> openAll(Path directory, Function<Path, WritableFile> opener) {
        List<WritableFile> files = new ArrayList<>();
        try {
            for (String name : List.of(FfsFormatReader.FILE, BpFiles.METADATA, IndexHeader.FILE)) {
                files.add(opener.apply(directory.resolve(name)));
            }
            return files;
        } catch (RuntimeException e) {
            files.forEach(WritableFile::close);
            throw e;
        }
    }

    /**
     * Starts the files in a directory that readers do not see yet; the first commit writes the header.
     *
     * @param growing whether more than that commit will follow
     * @param live whether to make ADIOS2's readers wait for more steps
     */
    static StepLog create(FormatContext context, Path directory, boolean growing, boolean live) {
        StepLog log = new StepLog(context, directory, IndexHeader.NEW_BP5, live, 0, context.output()::create);
        log.index.bytes(log.header.with(growing, live));
        return log;
    }

    /** Continues after the last whole step, cutting off whatever follows it. */
    public static StepLog resume(FormatContext context, Path directory, Bp5Steps steps, boolean live) {
        long formatsEnd = steps.formatsEnd();
        StepLog log = new StepLog(context, directory, steps.header(), live, formatsEnd, context.output()::openToWrite);
        try {
            log.count = steps.count();
            log.indexEnd = steps.indexEnd();
            log.metadataEnd = steps.metadataEnd();
            log.rootIsPending = true;
            log.noteIndex();
            log.indexFile.setSize(log.indexEnd);
            log.writeHeader(true, live);
            if (log.sync) {
                log.indexFile.sync();
            }
            log.metadataFile.setSize(log.metadataEnd);
            log.formatFile.setSize(formatsEnd);
            if (steps.pendingStep().isEmpty()) {
                log.dropPendingRoot();
            }
            log.storage.delete(Staging.beside(directory.resolve(IndexHeader.FILE)));
            log.storage.delete(Staging.beside(directory.resolve(PendingRoot.FILE)));
            return log;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    int count() {
        return count;
    }

    boolean rootIsPending() {
        return rootIsPending;
    }

    /** Throws if another program has changed the index, or with {@code byName} has put another in its place. */
    void requireInPlace(boolean byName) {
        if (indexFile.size() != indexEnd
                || (byName
                        && storage.status(directory.resolve(IndexHeader.FILE)).key() != indexKey)) {
            throw ContainerWriter.overwritten(IndexHeader.FILE);
        }
    }

    private void noteIndex() {
        indexKey = storage.status(directory.resolve(IndexHeader.FILE)).key();
    }

    /** Makes the next commit replace all steps from {@code first} on with those that are added until then. */
    void replaceFrom(int first, Bp5Steps stored) {
        replaceAll();
        places = places != null ? places : new StepPlaces();
        places.start(first);
        for (int i = 0; i < first; i++) {
            list(stored.entry(i));
        }
    }

    /** Makes the next commit replace all steps. */
    void replaceAll() {
        replacing = true;
        count = 0;
        writerMap = new int[0];
        index.bytes(header.with(true, live));
    }

    /** Adds a step at the end of the file, where the last one must be. */
    public void add(StepContent step) {
        List<Placement> writers = new ArrayList<>(1);
        append(encode(step, writers), writers);
    }

    /** Adds a step after {@link #replaceFrom}, at the end of the file only if it must be. */
    void addAnywhere(StepContent step, Bp5Steps stored) {
        StepPlaces inside = requireNonNull(places);
        List<Placement> writers = new ArrayList<>(1);
        List<ByteBuffer> parts = encode(step, writers);
        long length = parts.stream().mapToLong(ByteBuffer::remaining).sum();
        long predecessor = latest == null ? -1 : latest.position();
        IndexEntry old = stored.entry(count);
        boolean unchanged = inside.isUnchanged(metadataFile, old, parts, length);
        long position = unchanged && old.position() > predecessor
                ? old.position()
                : inside.writeInHole(metadataFile, predecessor, parts, length);
        if (position >= 0) {
            list(new IndexEntry(position, length, writers));
            return;
        }
        long hole = unchanged ? inside.holeBefore(metadataEnd + metadata.size(), length * (stored.count() - count)) : 0;
        if (hole > 0) {
            writeMetadata();
            metadataEnd += hole;
        }
        append(parts, writers);
    }

    private void append(List<ByteBuffer> parts, List<Placement> writers) {
        long start = metadataEnd + metadata.size();
        for (ByteBuffer part : parts) {
            metadata.bytes(part);
            if (metadata.size() > SPILL_BYTES) {
                writeMetadata();
            }
        }
        list(new IndexEntry(start, metadataEnd + metadata.size() - start, writers));
    }

    /** @param next null after the last step */
    private void list(@Nullable IndexEntry next) {
        if (latest != null) {
            long size = next == null ? latest.size() : next.position() - latest.position();
            writerMap = new IndexEntry(latest.position(), size, latest.writers()).write(index, writerMap);
        }
        latest = next;
        count += next == null ? 0 : 1;
    }

    /** Returns the parts of a step, and adds where its writers have their data to a list. */
    private List<ByteBuffer> encode(StepContent step, List<Placement> placements) {
        List<VariableRecord> writers =
                step.writers().isEmpty() ? List.of(VariableRecord.of(Map.of(), 0, 0)) : step.writers();

        formats.add(AttributeRecord.Layout.DESCRIPTION);
        for (VariableRecord writer : writers) {
            if (writer.description() != null) {
                formats.add(writer.description());
            }
            placements.add(writer.placement());
        }
        return Bp5Step.partsOf(writers, step.attributeRecord(count));
    }

    private void writeMetadata() {
        formats.writeTo(formatFile);
        metadataFile.write(metadata.view(), metadataEnd);
        metadataEnd += metadata.size();
        metadata.rewind(0);
    }

    /** Publishes the steps that were added. They must carry any pending root. */
    public void commit() {
        list(null);
        writeMetadata();
        if (sync) {
            formatFile.sync();
            metadataFile.sync();
        }
        if (replacing) {
            Path path = directory.resolve(IndexHeader.FILE);
            Path staged = stage(path, index);
            if (live) {
                // Readers that follow the old index would wait for ever.
                writeHeader(true, false);
            }
            indexFile.close();
            rename(staged, path);
            indexFile = storage.openToWrite(path);
            noteIndex();
            indexEnd = index.size();
            replacing = false;
        } else {
            indexFile.write(index.view(), indexEnd);
            indexEnd += index.size();
            if (sync) {
                indexFile.sync();
            }
        }
        index.rewind(0);
        dropPendingRoot();
    }

    /** Publishes changes to the root, for this library's readers only, until a step carries them. */
    void savePendingRoot(StepContent root) {
        ByteSink step = new ByteSink(4096);
        List<Placement> writers = new ArrayList<>(1);
        encode(root, writers).forEach(step::bytes);
        formats.writeTo(formatFile);
        if (sync) {
            formatFile.sync();
        }
        Path path = directory.resolve(PendingRoot.FILE);
        rename(stage(path, PendingRoot.encode(count, writers, step)), path);
        rootIsPending = true;
    }

    private void dropPendingRoot() {
        if (rootIsPending) {
            storage.delete(directory.resolve(PendingRoot.FILE));
            rootIsPending = false;
        }
    }

    private Path stage(Path target, ByteSink content) {
        Path staged = Staging.beside(target);
        try (WritableFile file = storage.create(staged)) {
            file.write(content.view(), 0);
            if (sync) {
                file.sync();
            }
        }
        return staged;
    }

    private void rename(Path staged, Path target) {
        storage.rename(staged, target);
        if (sync) {
            storage.syncDirectory(Staging.parentOf(target));
        }
    }

    /** Renames the directory, in which no other file may be open. */
    void moveTo(Path target) {
        closeFiles();
        if (sync) {
            storage.syncDirectory(directory);
        }
        rename(directory, target);
        directory = target;
        List<WritableFile> files = openAll(target, storage::openToWrite);
        formatFile = files.get(0);
        metadataFile = files.get(1);
        indexFile = files.get(2);
        noteIndex();
    }

    /** Tells ADIOS2's readers that no more steps will come. */
    void release() {
        if (live) {
            live = false;
            writeHeader(true, false);
        }
    }

    /** Records that the files end cleanly, so that from now on a torn end is damage. */
    void finish() {
        writeHeader(false, false);
    }

    private void writeHeader(boolean writing, boolean active) {
        indexFile.write(ByteBuffer.wrap(header.with(writing, active)), 0);
    }

    @Override
    public void close() {
        formats.clearCache();
        closeFiles();
    }

    private void closeFiles() {
        WritableFile first = formatFile;
        WritableFile second = metadataFile;
        try (first;
                second) {
            indexFile.close();
        }
    }
}
