package io.openpmd4j.convert;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.IoHandler;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Swap;
import io.openpmd4j.internal.storage.Cleanup;
import io.openpmd4j.internal.storage.Storage;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.nio.file.Path;

/** A hidden directory beside an output, in which it is built, and from which it is swapped in. Holds the writer's claim. */
final class StagedOutput implements AutoCloseable {
    private final Location target;
    private final Storage storage;
    private final Options options;
    private final Storage.Claim claim;
    private final Path stage;
    private final Swap swap;

    StagedOutput(Location target, Options options) {
        this.target = target;
        this.options = options;
        storage = target.storage();
        stage = target.stage();
        swap = new Swap(target);
        target.containersToReplace(options.overwrite());
        storage.createDirectories(target.directory());
        claim = target.claim();
        try {
            clearStage();
            target.containersToReplace(options.overwrite());
            storage.createDirectories(swap.building());
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, claim::close);
        }
    }

    /** The series to write. */
    Path path() {
        return swap.building().resolve(target.path().getFileName());
    }

    /** Replaces the old output, if there is one, and puts it back if that fails. */
    void swapIn() {
        swap.replace(target.containersToReplace(options.overwrite()));
        if (options.durability() == Durability.SYNC) {
            storage.syncDirectory(target.directory());
        }
    }

    private void clearStage() {
        swap.settle();
        storage.deleteTree(stage);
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
        new Cleanup().run(this::clearStage).run(claim::close).finish();
    }
}
