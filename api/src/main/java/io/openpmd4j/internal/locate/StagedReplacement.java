package io.openpmd4j.internal.locate;

import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Replaces a series by one that was built in its {@linkplain Location#stage stage}. The caller holds the lock.
 *
 * <p>The series is built in {@code new}. The old containers move to {@code old}, {@code new} is renamed to
 * {@code ready}, and its containers move into place. So after a kill, the stage says which series to make whole: the
 * new one if there is {@code ready}, and else the old one.
 */
public final class StagedReplacement {
    private final Location target;
    private final WritableStorage storage;
    private final Path building;
    private final Path old;
    private final Path ready;

    public StagedReplacement(Location target) {
        this.target = target;
        storage = target.output();
        building = target.stage().resolve(Staging.NEW);
        old = target.stage().resolve("old");
        ready = target.stage().resolve("ready");
    }

    /** Returns the directory in which the new series is built. */
    public Path building() {
        return building;
    }

    /** Builds the new series and swaps it in, both under the protection of a remote storage, which has no lock. */
    public void buildAndReplace(Runnable build) {
        storage.replace(target.stage(), target::isContainerName, build);
    }

    /** Swaps the new series in for these containers, and puts them back if that fails. */
    public void replace(List<Path> containers) {
        Path name = target.path().getFileName();
        boolean oneFileForAnother = target.pattern() == null
                && storage.kind(target.path()) == Kind.FILE
                && storage.kind(building.resolve(name)) == Kind.FILE;
        Deque<Runnable> undo = new ArrayDeque<>();
        try {
            for (Path container : oneFileForAnother ? List.<Path>of() : containers) {
                storage.createDirectories(old);
                move(container, old.resolve(container.getFileName()), undo);
            }
            move(building, ready, undo);
            for (String fresh : containersIn(ready)) {
                move(ready.resolve(fresh), target.path().resolveSibling(fresh), undo);
            }
        } catch (OpenPmdException e) {
            throw Cleanup.after(e, () -> undo.forEach(Runnable::run));
        }
    }

    /**
     * Finishes or undoes a swap that was cut short, after which the stage holds nothing of value.
     *
     * @return the number of containers that were moved into place
     */
    public int recover() {
        if (storage.isRemote()) {
            return storage.finishReplacing(target.stage(), target::isContainerName);
        }
        if (!isOwnDirectory(target.stage())) {
            return 0;
        }
        Path from = isOwnDirectory(ready) ? ready : old;
        int moved = 0;
        for (String name : containersIn(from)) {
            Path place = target.path().resolveSibling(name);
            if (storage.kind(place) == Kind.ABSENT) {
                storage.rename(from.resolve(name), place);
                moved++;
            }
        }
        // Before the rest of the stage, since without "ready" these would be put back.
        storage.deleteTree(old);
        return moved;
    }

    private List<String> containersIn(Path directory) {
        return isOwnDirectory(directory)
                ? storage.list(directory).stream()
                        .filter(target::isContainerName)
                        .toList()
                : List.of();
    }

    private boolean isOwnDirectory(Path path) {
        return storage.kind(path) == Kind.DIRECTORY && !storage.isLink(path);
    }

    private void move(Path from, Path to, Deque<Runnable> undo) {
        storage.rename(from, to);
        undo.push(() -> storage.rename(to, from));
    }
}
