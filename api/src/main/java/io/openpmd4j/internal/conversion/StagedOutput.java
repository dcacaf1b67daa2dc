package io.openpmd4j.internal.conversion;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.StagedReplacement;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.Durability;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A hidden directory beside an output, in which it is built, and from which it is swapped in. Holds the output's lock. */
public final class StagedOutput implements AutoCloseable {
    private final Location target;
    private final Path output;
    private final StagedReplacement swap;
    private final Path staged;
    private final WritableStorage.Lock lock;

    private StagedOutput(Location target, Path output) {
        this.target = target;
        this.output = output;
        swap = new StagedReplacement(target);
        staged = swap.building().resolve(target.path().getFileName());
        target.output().createDirectories(target.directory());
        lock = target.lock();
    }

    /** Has {@code writer} write a series at the path that it gets, and then puts that in the place of the target. */
    public static void build(Location target, JobSettings settings, ConversionReport report, Consumer<Path> writer) {
        boolean overwrite = settings.outputOptions.overwrite();
        if (target.storage().isRemote()) {
            try {
                new StagedOutput(target, settings.output).buildRemotely(overwrite, report, writer);
            } finally {
                target.storage().release();
            }
            return;
        }
        target.containersToReplace(overwrite);
        try (StagedOutput stage = new StagedOutput(target, settings.output)) {
            // Clearing may bring back an output that a killed job had moved aside.
            stage.clear();
            target.containersToReplace(overwrite);
            target.output().createDirectories(stage.swap.building());
            stage.fill(report, writer);
            // A writer that has outlived its publisher would take the new output for the old one.
            target.output().deleteTree(target.parts());
            stage.swap.replace(target.containersToReplace(overwrite));
            if (settings.outputOptions.durability() == Durability.SYNC) {
                target.output().syncDirectory(target.directory());
            }
        }
    }

    /** An object store swaps by copying, so a series that replaces none is written in place, one whole iteration at a time. */
    private void buildRemotely(boolean overwrite, ConversionReport report, Consumer<Path> writer) {
        swap.recover();
        if (!target.containersToReplace(overwrite).isEmpty()) {
            swap.buildAndReplace(() -> fill(report, writer));
            return;
        }
        try {
            writer.accept(target.path());
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    private void fill(ConversionReport report, Consumer<Path> writer) {
        report.showPlaces(this::placeInOutput);
        try {
            writer.accept(staged);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        } catch (OpenPmdException e) {
            throw unstaged(e);
        }
    }

    private void clear() {
        swap.recover();
        target.output().deleteTree(target.stage());
    }

    /** Returns a place in the staged series as that in the output; any other stays as it is. */
    private String placeInOutput(String place) {
        if (place.startsWith(staged.toString())) {
            return output + place.substring(staged.toString().length());
        }
        return place.startsWith(swap.building().toString()) ? output.toString() : place;
    }

    /** Makes an error about the staged series one about the output, without the list of safe iterations, since none is kept. */
    private OpenPmdException unstaged(OpenPmdException error) {
        String place = placeInOutput(error.place());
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
