package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.bp4.Bp3Steps;
import io.openpmd4j.bp.internal.bp4.Bp4Steps;
import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.BoundedStorage;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An open BP3, BP4 or BP5 container. */
public final class BpReader implements ContainerReader {
    private final FormatContext context;
    private final Path path;
    private volatile Catalog catalog;
    private volatile StepsWatch watch;

    public BpReader(FormatContext context, Path path) {
        // There a writer could neither replace the index nor remove the directory beside a reader that holds them.
        this.context = context.storage().renamesOpenFiles()
                ? context
                : context.through(new BoundedStorage(context.storage(), 0));
        this.path = path;
        watch = new StepsWatch(context.storage(), path);
        catalog = open(watch);
    }

    /** Opens the files of whichever version is there, without reading any step yet. */
    public static Steps stepsOf(FormatContext context, Path path) {
        ReadableStorage storage = context.storage();
        return storage.kind(path) == Kind.DIRECTORY
                ? stepsIn(context, path, storage.status(path.resolve(IndexHeader.FILE)))
                : new Bp3Steps(storage, path);
    }

    /** @param index its status from before it is opened, so that a replacement in between is noticed */
    private static Steps stepsIn(FormatContext context, Path path, FileStatus index) {
        ReadableStorage storage = context.storage();
        List<ReadableFile> files = new ArrayList<>();
        try {
            files.add(BpFiles.openMetadata(storage, path.resolve(IndexHeader.FILE)));
            files.add(BpFiles.openMetadata(storage, path.resolve(BpFiles.METADATA)));
            ByteBuffer header = ByteBuffer.allocate(IndexHeader.SIZE);
            IndexHeader found = files.get(0).readSome(header, 0) == IndexHeader.SIZE
                    ? new IndexHeader(new Bytes(header.array()))
                    : null;
            boolean bp4 = found != null
                    ? found.version() == 4
                    : storage.kind(path.resolve(FfsFormatReader.FILE)) == Kind.ABSENT;
            return bp4
                    ? new Bp4Steps(context, path, files.get(0), files.get(1))
                    : new Bp5Steps(
                            context,
                            path,
                            index.key(),
                            found,
                            files.get(0),
                            files.get(1),
                            BpFiles.openMetadata(storage, path.resolve(FfsFormatReader.FILE)));
        } catch (RuntimeException e) {
            files.forEach(ReadableFile::close);
            throw e;
        }
    }

    /** Reads all steps; they are closed if that fails. */
    public static Catalog catalogOf(FormatContext context, Path path, Steps steps) {
        Catalog catalog = new Catalog(context, path, steps);
        try {
            catalog.refresh();
            return catalog;
        } catch (RuntimeException e) {
            catalog.close();
            throw e;
        }
    }

    @Override
    public StoredGroup root() {
        return catalog.root();
    }

    @Override
    public synchronized void refresh() {
        StepsWatch next = new StepsWatch(context.storage(), path);
        if (catalog.hasSteps() && !hasChanged() && catalog.refresh()) {
            next.note(catalog);
        } else {
            Catalog outdated = catalog;
            catalog = open(next);
            outdated.close();
        }
        watch = next;
    }

    @Override
    public void requireIntact(StoredNode top, boolean grows) {
        if (watch.isSuperseded(catalog.steps()) && top instanceof StepTree.Group iteration) {
            catalog.requireUnchanged(iteration.index(), iteration.identity(0));
        }
    }

    private boolean hasChanged() {
        try {
            return watch.isSuperseded(catalog.steps());
        } catch (StorageException writtenOver) {
            return true;
        }
    }

    private Catalog open(StepsWatch of) {
        FileStatus index = of.indexAtStart();
        Catalog opened =
                catalogOf(context, path, index != null ? stepsIn(context, path, index) : stepsOf(context, path));
        try {
            of.note(opened);
            return opened;
        } catch (RuntimeException e) {
            throw Cleanup.after(e, opened::close);
        }
    }

    @Override
    public boolean writerActive() {
        return catalog.writerActive();
    }

    @Override
    public synchronized void close() {
        catalog.close();
    }
}
