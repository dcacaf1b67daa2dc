package io.openpmd4j.internal.locate;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A series on disk, existing or not.
 *
 * @param path its container, or its pattern
 * @param pattern null unless it has one file for each iteration
 */
public record Location(
        ReadableStorage storage,
        Format format,
        Path path,
        @Nullable FilePattern pattern) {
    /** Returns the same series, reached through another storage. */
    public Location through(ReadableStorage other) {
        return new Location(other, format, path, pattern);
    }

    /** The storage's writing side. */
    public WritableStorage output() {
        return storage.writable();
    }

    public Path directory() {
        return Staging.parentOf(path);
    }

    /** Has a remote storage fetch the first files of a container together. */
    public static void prefetch(ReadableStorage storage, Format format, Path container) {
        if (storage.isRemote()) {
            storage.prefetch(format.firstFiles().stream()
                    .map(name -> ByteRange.headOf(container.resolve(name)))
                    .toList());
        }
    }

    /** Returns the containers that exist. */
    public List<Path> containers() {
        if (pattern == null) {
            return storage.kind(path) == Kind.ABSENT ? List.of() : List.of(path);
        }
        List<Path> files = new ArrayList<>();
        for (String name : IterationFiles.matchingNames(storage, pattern)) {
            files.add(pattern.directory().resolve(name));
        }
        return files;
    }

    /** Returns the hidden directory in which a whole series is built before it replaces this one. */
    public Path stage() {
        return path.resolveSibling("." + nameForAnyPadding().replace("%", "") + Staging.STAGED);
    }

    /** Returns the hidden directory in which several writers meet, and keep their parts until these are published. */
    public Path parts() {
        return path.resolveSibling("." + nameForAnyPadding().replace("%", "") + Staging.PARTS);
    }

    /** Returns whether a name is that of a container of this series, with any padding. */
    boolean isContainerName(String name) {
        return pattern == null
                ? name.equals(nameForAnyPadding())
                : pattern.withPadding(0).indexOf(name).isPresent();
    }

    /** One lock and one stage serve all paddings, since %T covers them all. */
    private String nameForAnyPadding() {
        return pattern == null
                ? String.valueOf(path.getFileName())
                : pattern.withPadding(0).name();
    }

    /** Returns the hidden containers that a killed writer of this series left. */
    public List<Path> leftovers() {
        List<Path> leftovers = new ArrayList<>();
        if (storage.isRemote()) {
            // There is no lock, so what is there may be a live writer's.
            return leftovers;
        }
        if (storage.kind(stage()) != Kind.ABSENT) {
            leftovers.add(stage());
        }
        if (storage.kind(parts()) != Kind.ABSENT) {
            leftovers.add(parts());
        }
        if (pattern == null) {
            for (Path hidden : List.of(Staging.beside(path), Staging.spillBeside(path))) {
                if (storage.kind(hidden) != Kind.ABSENT) {
                    leftovers.add(hidden);
                }
            }
            return leftovers;
        }
        for (String name : storage.list(directory())) {
            if (Staging.isStaged(name, this::isContainerName)) {
                leftovers.add(directory().resolve(name));
            }
        }
        return leftovers;
    }

    /** Must precede the deletion of {@link #parts}; see {@code PartFormat.shutOut}. */
    public void shutOutOldWriters(FormatContext context) {
        if (pattern == null && format.hasParts()) {
            format.parts().shutOut(context, path, parts());
        }
    }

    /** Deletes one of the {@link #leftovers}. */
    public void deleteLeftover(Path leftover, FormatContext context) {
        if (leftover.equals(parts())) {
            shutOutOldWriters(context);
        }
        output().deleteTree(leftover);
    }

    /** Removes what killed writers left in an object store, and returns the places. It refuses if one is still uploading. */
    public List<Path> clearUploads() {
        String start = pattern == null ? nameForAnyPadding() : pattern.prefix();
        List<Path> cleared = new ArrayList<>(output().clearUploads(start, this::isContainerName));
        String stage = String.valueOf(stage().getFileName());
        if (!output().clearUploads(stage, stage::equals).isEmpty()) {
            cleared.add(stage());
        }
        String parts = String.valueOf(parts().getFileName());
        output().clearUploads(parts, parts::equals);
        if (storage.kind(parts()) != Kind.ABSENT) {
            output().deleteTree(parts());
            cleared.add(parts());
        }
        return cleared;
    }

    /** Refuses to go on if the series exists and may not be replaced; returns its containers otherwise. */
    public List<Path> containersToReplace(boolean overwrite) {
        List<Path> existing = containers();
        if (!existing.isEmpty() && !overwrite) {
            throw new MisuseException("it exists already"
                            + (pattern == null ? "" : " (" + existing.get(0).getFileName() + ")")
                            + "; set overwrite to replace it, or append to it")
                    .at(path.toString());
        }
        for (Path container : existing) {
            if (storage.kind(container) == Kind.DIRECTORY
                    && !storage.list(container).isEmpty()
                    && Formats.byContent(storage, container) == null) {
                throw new MisuseException("it is a directory that holds no series, so it is not overwritten")
                        .at(container.toString());
            }
        }
        return existing;
    }

    /** Deletes a container so that no reader sees a part of it; with {@code sync}, not even after power loss. */
    public void delete(Path container, boolean sync) {
        if (!storage.isRemote() && storage.kind(container) == Kind.DIRECTORY) {
            Path hidden = Staging.beside(container);
            output().deleteTree(hidden);
            output().rename(container, hidden);
            if (sync) {
                output().syncDirectory(directory());
            }
            output().deleteTree(hidden);
        } else {
            output().delete(container);
        }
    }

    /** Takes the right to write this series, or refuses at once. The directory must exist. */
    public WritableStorage.Lock lock() {
        WritableStorage.Lock own = requireLock(output().lock(lockFile()), this);
        try {
            Location linked = linked();
            WritableStorage.Lock other = linked == null ? null : lockLinked(linked);
            return other == null ? own : new BothLocks(own, other);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, own::close);
        }
    }

    private WritableStorage.@Nullable Lock lockLinked(Location linked) {
        WritableStorage.Lock lock;
        try {
            lock = output().lock(linked.lockFile());
        } catch (StorageException readOnly) {
            if (linked.isLocked()) {
                throw readOnly;
            }
            // A link into a read-only directory can still be replaced.
            return null;
        }
        return requireLock(lock, linked);
    }

    private WritableStorage.Lock requireLock(WritableStorage.@Nullable Lock lock, Location locked) {
        if (lock == null) {
            throw new StorageException("it is being written by another writer, which holds "
                            + locked.lockFile().getFileName())
                    .at(path.toString());
        }
        return lock;
    }

    /** Returns whether a writer of this library is alive on the series. */
    public boolean isLocked() {
        Location linked = linked();
        return storage.isLocked(lockFile()) || (linked != null && storage.isLocked(linked.lockFile()));
    }

    /** Returns the series that this one is a symbolic link to, whose writer locks it under that other name. */
    private @Nullable Location linked() {
        Path real = pattern == null ? storage.followLink(path) : path;
        return real.equals(path) ? null : new Location(storage, format, real, null);
    }

    private record BothLocks(WritableStorage.Lock own, WritableStorage.Lock linked) implements WritableStorage.Lock {
        @Override
        public void requireHeld() {
            own.requireHeld();
            linked.requireHeld();
        }

        @Override
        public void close() {
            new Cleanup().run(linked::close).run(own::close).finish();
        }
    }

    private Path lockFile() {
        return path.resolveSibling(lockName(nameForAnyPadding()));
    }

    static String lockName(String series) {
        return "." + series + ".lock";
    }
}
