package io.openpmd4j.convert;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.IoHandler;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.storage.Cleanup;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** A hidden directory beside an output, in which it is built, and from which it is swapped in. Holds the writer's claim. */
final class StagedOutput implements AutoCloseable {
    private final Location target;
    private final Storage storage;
    private final Options options;
    private final Storage.Claim claim;
    private final Path stage;
    private boolean holdsOldOutput;

    StagedOutput(Location target, Options options) {
        this.target = target;
        this.options = options;
        storage = target.storage();
        stage = target.stage();
        target.containersToReplace(options.overwrite());
        storage.createDirectories(target.directory());
        claim = target.claim();
        try {
            storage.deleteTree(stage);
            storage.createDirectories(stage.resolve("new"));
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, claim::close);
        }
    }

    /** The series to write. */
    Path path() {
        return stage.resolve("new").resolve(target.path().getFileName());
    }

    /** Replaces the old output, if there is one, and puts it back if that fails. */
    void swapIn() {
        List<Path> old = target.containersToReplace(options.overwrite());
        List<Path> fresh = Locator.toWrite(path(), options).containers();
        boolean oneFileForAnother = target.pattern() == null
                && storage.kind(target.path()) == Storage.Kind.FILE
                && storage.kind(path()) == Storage.Kind.FILE;
        Deque<Runnable> undo = new ArrayDeque<>();
        try {
            holdsOldOutput = true;
            for (Path container : oneFileForAnother ? List.<Path>of() : old) {
                storage.createDirectories(stage.resolve("old"));
                move(container, stage.resolve("old").resolve(container.getFileName()), undo);
            }
            for (Path container : fresh) {
                move(container, target.path().resolveSibling(container.getFileName()), undo);
            }
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, () -> {
                undo.forEach(Runnable::run);
                holdsOldOutput = false;
            });
        }
        holdsOldOutput = false;
        if (options.durability() == Durability.SYNC) {
            storage.syncDirectory(target.directory());
        }
    }

    private void move(Path from, Path to, Deque<Runnable> undo) {
        storage.rename(from, to);
        undo.push(() -> storage.rename(to, from));
    }

    /** Rewrites an error about the staged series as one about the output, whose old state the failure has not touched. */
    static OpenPmdException unstaged(OpenPmdException error, Path staged, Path output) {
        String message = error.getMessage();
        if (!message.contains(staged.toString())) {
            return error;
        }
        int advice = message.indexOf(IoHandler.AFTER_FAILURE);
        message = (advice < 0 ? message : message.substring(0, advice)).replace(staged.toString(), output.toString());
        if (error instanceof UnsupportedFeatureException) {
            return new UnsupportedFeatureException(message, error);
        }
        return error instanceof MisuseException
                ? new MisuseException(message, error)
                : new StorageException(message, error);
    }

    @Override
    public void close() {
        Cleanup cleanup = new Cleanup();
        if (!holdsOldOutput) {
            cleanup.run(() -> storage.deleteTree(stage));
        }
        cleanup.run(claim::close).finish();
    }
}
