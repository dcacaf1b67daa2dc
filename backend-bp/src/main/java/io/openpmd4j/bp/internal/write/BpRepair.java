package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp4.Bp4Steps;
import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.FfsFormatReader;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.bp.internal.read.BpReader;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Tidies up a BP4 or BP5 directory after a killed writer. */
public final class BpRepair {
    private final FormatContext context;
    private final WritableStorage storage;
    private final Path directory;
    private final List<String> done = new ArrayList<>();

    private BpRepair(FormatContext context, Path directory) {
        this.context = context;
        storage = context.output();
        this.directory = directory;
    }

    public static List<String> run(FormatContext context, Path directory) {
        BpRepair repair = new BpRepair(context, directory);
        Steps steps = BpReader.stepsOf(context, directory);
        if (steps instanceof Bp5Steps bp5) {
            try (ExistingContainer existing = new ExistingContainer(context, directory, bp5)) {
                repair.bp5(existing);
            }
        } else {
            try (steps) {
                if (steps instanceof Bp4Steps bp4) {
                    repair.bp4(bp4);
                }
            }
        }
        return repair.done;
    }

    private void bp4(Bp4Steps steps) {
        steps.refresh();
        IndexHeader header = steps.header();
        if (steps.count() > 0) {
            // Nothing is cut on the word of a record that does not lead to a valid step.
            steps.step(steps.count() - 1);
        }
        cut(IndexHeader.FILE, steps.indexEnd());
        cut(BpFiles.METADATA, steps.metadataEnd());
        clearFlags(header);
    }

    private void bp5(ExistingContainer existing) {
        Bp5Steps steps = existing.steps();
        if (steps.indexLength() < IndexHeader.SIZE) {
            throw new DamagedDataException("md.idx is empty: no step was ever finished");
        }
        existing.requireOwnFiles();
        if (existing.isSound()) {
            ExistingContainer.FreeSpace free = existing.freeSpace();
            cut(IndexHeader.FILE, steps.indexEnd());
            cut(BpFiles.METADATA, steps.metadataEnd());
            cut(FfsFormatReader.FILE, steps.formatsEnd());
            if (free.subfile() == 0 && steps.tail() == Bp5Steps.Tail.CLEAN) {
                cut("data.0", free.end());
            }
            delete(Staging.beside(directory.resolve(IndexHeader.FILE)));
            delete(Staging.beside(directory.resolve(PendingRoot.FILE)));
            if (steps.pendingStep().isPresent()) {
                try (StepLog log = StepLog.resume(context, directory, steps, false)) {
                    StepRewriter.rewrite(existing, new long[0], log);
                    log.finish();
                }
                done.add("moved the latest changes to the root into the last step");
            }
            delete(directory.resolve(PendingRoot.FILE));
        }
        clearFlags(steps.header());
    }

    private void cut(String name, long length) {
        try (WritableFile file = openOwn(name)) {
            long excess = file.size() - length;
            if (excess > 0) {
                file.setSize(length);
                file.sync();
                done.add("cut " + excess + " bytes that belong to no whole step from the end of " + name);
            }
        }
    }

    private void delete(Path leftover) {
        if (storage.kind(leftover) != Kind.ABSENT) {
            storage.delete(leftover);
            done.add("removed the leftover " + leftover.getFileName());
        }
    }

    private void clearFlags(IndexHeader header) {
        if (header.unfinished()) {
            try (WritableFile index = openOwn(IndexHeader.FILE)) {
                index.write(ByteBuffer.wrap(header.with(false, false)), 0);
                index.sync();
            }
            done.add(header.active() ? "cleared the flag that says a writer is active" : "marked the file as closed");
        }
    }

    private WritableFile openOwn(String name) {
        if (storage.isLink(directory.resolve(name))) {
            throw new UnsupportedFeatureException(name + " is a symbolic link, which is not written through");
        }
        return storage.openToWrite(directory.resolve(name));
    }
}
