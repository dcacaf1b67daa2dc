package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.bp4.Bp3Steps;
import io.openpmd4j.bp.internal.bp4.Bp4Steps;
import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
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

    public BpReader(FormatContext context, Path path) {
        this.context = context;
        this.path = path;
        catalog = catalogOf(context, path, stepsOf(context, path));
    }

    /** Opens the files of whichever version is there, without reading any step yet. */
    public static Steps stepsOf(FormatContext context, Path path) {
        ReadableStorage storage = context.storage();
        if (storage.kind(path) != Kind.DIRECTORY) {
            return new Bp3Steps(storage, path);
        }
        List<ReadableFile> files = new ArrayList<>();
        try {
            // Before it is opened, so that a replacement in between is noticed.
            long indexKey = storage.status(path.resolve(IndexHeader.FILE)).key();
            files.add(BpFiles.openRequired(storage, path.resolve(IndexHeader.FILE)));
            files.add(BpFiles.openRequired(storage, path.resolve(BpFiles.METADATA)));
            ByteBuffer header = ByteBuffer.allocate(IndexHeader.SIZE);
            boolean bp4 = files.get(0).readSome(header, 0) == IndexHeader.SIZE
                    ? new IndexHeader(new Bytes(header.array())).version() == 4
                    : storage.kind(path.resolve(FfsFormatReader.FILE)) == Kind.ABSENT;
            return bp4
                    ? new Bp4Steps(context, path, files.get(0), files.get(1))
                    : new Bp5Steps(
                            context,
                            path,
                            indexKey,
                            files.get(0),
                            files.get(1),
                            BpFiles.openRequired(storage, path.resolve(FfsFormatReader.FILE)));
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
        if (!catalog.hasSteps() || !catalog.refresh()) {
            Catalog outdated = catalog;
            catalog = catalogOf(context, path, stepsOf(context, path));
            outdated.close();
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
