package io.openpmd4j.internal.conversion;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.StagedReplacement;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.nio.file.Path;

/** A hidden directory beside an output, in which it is built, and from which it is swapped in. Holds the writer's claim. */
public final class StagedOutput implements AutoCloseable {
    private final Location target;
    private final WritableStorage storage;
    private final Options options;
    private final WritableStorage.Lock lock;
    private final Path stage;
    private final StagedReplacement swap;

    public StagedOutput(Location target, Options options) {
        this.target = target;
        this.options = options;
        storage = target.output();
        stage = target.stage();
        swap = new StagedReplacement(target);
        target.containersToReplace(options.overwrite());
        storage.createDirectories(target.directory());
        lock = target.lock();
        try {
            clearStage();
            target.containersToReplace(options.overwrite());
            storage.createDirectories(swap.building());
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, lock::close);
        }
    }

    /** The series to write. */
    public Path path() {
        return swap.building().resolve(target.path().getFileName());
    }

    /** Replaces the old output, if there is one, and puts it back if that fails. */
    public void swapIn() {
        swap.replace(target.containersToReplace(options.overwrite()));
        if (options.durability() == Durability.SYNC) {
            storage.syncDirectory(target.directory());
        }
    }

    private void clearStage() {
        swap.recover();
        storage.deleteTree(stage);
    }

    /** Rewrites an error about the staged series as one about the output, whose old state the failure has not touched. */
    public static OpenPmdException unstaged(OpenPmdException error, Path staged, Path output) {
        if (!error.place().startsWith(staged.getParent().toString())) {
            return error;
        }
        String place = error.place().startsWith(staged.toString())
                ? output + error.place().substring(staged.toString().length())
                : output.toString();
        if (error instanceof UnsupportedFeatureException) {
            return new UnsupportedFeatureException(error.reason(), error).at(place);
        }
        return (error instanceof MisuseException
                        ? new MisuseException(error.reason(), error)
                        : new StorageException(error.reason(), error))
                .at(place);
    }

    @Override
    public void close() {
        new Cleanup().run(this::clearStage).run(lock::close).finish();
    }
}
