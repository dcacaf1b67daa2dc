package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A hidden directory beside an output, in which it is built, and from which it is swapped in. Holds the output's lock. */
public final class StagedOutput implements AutoCloseable {
    private final Location target;
    private final Path output;
    private final StagedReplacement swap;
    private final WritableStorage.Lock lock;

    private StagedOutput(Location target, Path output) {
        this.target = target;
        this.output = output;
        swap = new StagedReplacement(target);
        target.output().createDirectories(target.directory());
        lock = target.lock();
    }

    /**
     * Has {@code writer} write a series at the path that it gets, and then puts that in the place of the target.
     *
     * @param output the target's name in errors
     */
    public static void build(Location target, Path output, Options options, Consumer<Path> writer) {
        boolean overwrite = options.overwrite();
        if (target.storage().isRemote()) {
            try {
                new StagedOutput(target, output).buildRemotely(overwrite, writer);
            } finally {
                target.storage().release();
            }
            return;
        }
        target.containersToReplace(overwrite);
        try (StagedOutput stage = new StagedOutput(target, output)) {
            // Clearing may bring back an output that a killed job had moved aside.
            stage.clear();
            target.containersToReplace(overwrite);
            target.output().createDirectories(stage.swap.building());
            stage.fill(writer);
            // A writer that has outlived its publisher would take the new output for the old one.
            target.output().deleteTree(target.parts());
            stage.swap.replace(target.containersToReplace(overwrite));
            if (options.durability() == Durability.SYNC) {
                target.output().syncDirectory(target.directory());
            }
        }
    }

    /** An object store swaps by copying, so a series that replaces none is written in place, one whole iteration at a time. */
    private void buildRemotely(boolean overwrite, Consumer<Path> writer) {
        swap.recover();
        if (!target.containersToReplace(overwrite).isEmpty()) {
            swap.buildAndReplace(() -> fill(writer));
            return;
        }
        writer.accept(target.path());
    }

    private void fill(Consumer<Path> writer) {
        try {
            writer.accept(stagedPath(target));
        } catch (OpenPmdException e) {
            throw unstaged(e);
        }
    }

    private void clear() {
        swap.recover();
        target.output().deleteTree(target.stage());
    }

    /** Returns a place in the staged series as that in the output; any other stays as it is. */
    public static String placeInOutput(Location target, Path output, String place) {
        Path staged = stagedPath(target);
        if (place.startsWith(staged.toString())) {
            return output + place.substring(staged.toString().length());
        }
        return place.startsWith(String.valueOf(staged.getParent())) ? output.toString() : place;
    }

    private static Path stagedPath(Location target) {
        return new StagedReplacement(target).building().resolve(target.path().getFileName());
    }

    /** Makes an error about the staged series one about the output, without the list of safe iterations, since none is kept. */
    private OpenPmdException unstaged(OpenPmdException error) {
        String place = placeInOutput(target, output, error.place());
        if (place.equals(error.place())) {
            return error;
        } else if (error instanceof UnsupportedFeatureException) {
            return new UnsupportedFeatureException(error.reason(), error).at(place);
        } else if (error instanceof MisuseException) {
            return new MisuseException(error.reason(), error).at(place);
        }
        return new StorageException(error.reason(), error).at(place);
    }

    @Override
    public void close() {
        new Cleanup().run(this::clear).run(lock::close).finish();
    }
}
