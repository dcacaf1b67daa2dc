package io.openpmd4j.internal.locate;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Storages;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.TreeSet;

/** Finds the series in a tree of directories, and measures the space that one takes. */
public final class SeriesSearch {
    /** Ends a loop of links on a storage that cannot tell directories apart. */
    private static final int MAX_DEPTH = 32;

    private final ReadableStorage storage;
    private final List<Path> found = new ArrayList<>();

    /** The directories from the start down to the one being searched. */
    private final List<Path> above = new ArrayList<>();

    private SeriesSearch(ReadableStorage storage) {
        this.storage = storage;
    }

    /** Returns the series in and below a directory; for any other path, and for a URL, that path. */
    public static List<Path> find(Path path) {
        if (Storages.isUrl(Storages.restoreUrl(path))
                || FilePattern.parse(path) != null
                || Formats.byExtension(String.valueOf(path.getFileName())) != null) {
            return List.of(path);
        }
        SeriesSearch search = new SeriesSearch(Storages.of(path));
        if (!search.isFolder(path)) {
            return List.of(path);
        }
        search.visit(path);
        return List.copyOf(search.found);
    }

    private boolean isFolder(Path path) {
        return Formats.byExtension(String.valueOf(path.getFileName())) == null
                && storage.kind(path) == FileStatus.Kind.DIRECTORY
                && Formats.byContent(storage, path) == null;
    }

    private void visit(Path folder) {
        Path real = storage.followLink(folder).toAbsolutePath().normalize();
        if (above.size() == MAX_DEPTH || above.stream().anyMatch(earlier -> earlier.startsWith(real))) {
            return;
        }
        above.add(real);
        for (String name : FolderScan.seriesIn(storage, folder)) {
            if (name.contains("%T")) {
                found.addAll(withPadding(folder.resolve(name)));
            } else if (FolderScan.mayBeSeries(storage, folder.resolve(name))) {
                found.add(folder.resolve(name));
            }
        }
        for (String name : new TreeSet<>(storage.list(folder))) {
            Path child = folder.resolve(name);
            try {
                if (!name.startsWith(".") && isFolder(child)) {
                    visit(child);
                }
            } catch (StorageException | MisuseException reportedWhenOpened) {
                found.add(child);
            }
        }
        above.remove(real);
    }

    /** Returns a pattern as its writer had it. Files with two paddings are two series, if they have an index in common. */
    private List<Path> withPadding(Path unpadded) {
        FilePattern pattern;
        try {
            pattern = requireNonNull(FilePattern.parse(unpadded));
        } catch (MisuseException reportedWhenOpened) {
            return List.of(unpadded);
        }
        List<String> names = IterationFiles.matchingNames(storage, pattern);
        List<FilePattern> padded = names.stream()
                .filter(name -> name.charAt(pattern.prefix().length()) == '0')
                .map(pattern::digitsOf)
                .filter(digits -> digits > 1 && digits < 100)
                .distinct()
                .sorted()
                .map(pattern::withPadding)
                .toList();
        boolean complete = names.stream()
                .allMatch(name ->
                        padded.stream().anyMatch(one -> one.indexOf(name).isPresent()));
        boolean ambiguous = names.stream().map(pattern::indexOf).distinct().count() < names.size();
        return complete && (padded.size() == 1 || ambiguous)
                ? padded.stream()
                        .map(one -> unpadded.resolveSibling(one.name()))
                        .toList()
                : List.of(unpadded);
    }

    /** Returns the size of all files of a series; nothing if that takes many look-ups in a storage where they are dear. */
    public static OptionalLong storedBytes(ReadableStorage storage, Path series) {
        FilePattern pattern = FilePattern.parse(series);
        FileStatus status = pattern == null ? storage.status(series) : FileStatus.ABSENT;
        if (status.kind() == FileStatus.Kind.FILE) {
            return OptionalLong.of(status.size());
        } else if (!storage.changesInPlace()) {
            return OptionalLong.empty();
        } else if (pattern == null) {
            return status.kind() == FileStatus.Kind.DIRECTORY
                    ? OptionalLong.of(sizeOf(storage, series))
                    : OptionalLong.empty();
        }
        return OptionalLong.of(IterationFiles.matchingNames(storage, pattern).stream()
                .mapToLong(name -> sizeOf(storage, pattern.directory().resolve(name)))
                .sum());
    }

    private static long sizeOf(ReadableStorage storage, Path container) {
        long bytes = 0;
        Deque<Path> pending = new ArrayDeque<>(List.of(container));
        for (Path path = pending.poll(); path != null; path = pending.poll()) {
            FileStatus status = storage.status(path);
            if (status.kind() == FileStatus.Kind.FILE) {
                bytes += status.size();
            } else if (status.kind() == FileStatus.Kind.DIRECTORY
                    && (path.equals(container) || !storage.isLink(path))) {
                // Hidden directories hold what a writer has not published, and come and go.
                storage.list(path).stream()
                        .filter(name -> !name.startsWith(".") || name.startsWith(".z"))
                        .map(path::resolve)
                        .forEach(pending::push);
            }
        }
        return bytes;
    }
}
