package io.openpmd4j.hdf5.internal.link;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.options.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the file that a name in an HDF5 file stands for, and keeps a file from reaching further than the options allow. */
public final class LinkedPaths {
    /** The option, without its section, and its values. */
    public static final String SETTING = "linked_files";

    public static final String BELOW = "below";
    public static final String ANYWHERE = "anywhere";
    public static final String NEVER = "never";

    private static final String OPTION = "hdf5." + SETTING;

    private final ReadableStorage storage;
    private final String reach;

    /** In an archive or on a server, an absolute name is one of the machine that wrote the file, and leads nowhere. */
    private final boolean local;

    LinkedPaths(ReadableStorage storage, Options options) {
        this.storage = storage;
        reach = options.setting(OPTION).orElse(BELOW);
        local = storage.changesInPlace();
    }

    /** Returns the one path of a file that is there, whichever symbolic links have led to it. */
    Path real(Path file) {
        return local ? walk(file.toAbsolutePath()) : file;
    }

    /** Returns the {@link #real} path of the file that another names, or null if there is none. */
    @Nullable
    Path locate(Path linking, String name) {
        if (reach.equals(NEVER)) {
            throw new UnsupportedFeatureException(
                    "it refers to the file " + name + ", and the option " + OPTION + " is " + NEVER);
        }
        try {
            Path given = local ? linking.toAbsolutePath() : linking;
            Path directory = real(given.getParent() != null ? given.getParent() : given.resolveSibling(""));
            Path found = locateFrom(directory, name);
            // Like libhdf5, look beside a symbolic link first, and then beside the file that it leads to.
            Path home = found == null ? storage.followLink(given).getParent() : null;
            return home == null || home.equals(given.getParent()) ? found : locateFrom(home, name);
        } catch (InvalidPathException e) {
            throw new DamagedDataException("it refers to the file " + name + ", which is no valid name here");
        }
    }

    private @Nullable Path locateFrom(Path directory, String name) {
        boolean ofWindows = name.matches("(?s)([A-Za-z]:[/\\\\]|\\\\).*");
        if (!ofWindows && !name.startsWith("/")) {
            return existing(directory, relative(directory, name), name);
        }
        Path whole = local ? directory.getFileSystem().getPath(name) : null;
        // On Windows, even looking at another root may contact a server.
        boolean reachable = whole != null
                && whole.isAbsolute()
                && (reach.equals(ANYWHERE) || Objects.equals(whole.getRoot(), directory.getRoot()));
        Path target = whole != null && reachable ? walk(whole) : null;
        if (target != null && storage.kind(target) != FileStatus.Kind.ABSENT) {
            return existing(directory, target, name);
        }
        // The files were moved together. libhdf5 then looks for the bare name, too.
        String bare = name.substring(Math.max(name.lastIndexOf('/'), ofWindows ? name.lastIndexOf('\\') : -1) + 1);
        return existing(directory, relative(directory, bare), name);
    }

    /** Goes name by name, so that nothing in the text can stand for a root, and nothing outside is even looked at. */
    private Path relative(Path directory, String name) {
        Path reached = directory;
        String separators = directory.getFileSystem().getSeparator().equals("\\") ? "[/\\\\]" : "/";
        for (String step : name.split(separators, -1)) {
            if (step.equals("..")) {
                reached = reached.getParent() != null ? reached.getParent() : reached.resolve(step);
            } else if (!step.isEmpty() && !step.equals(".")) {
                Path next = reached.resolve(step);
                if (!String.valueOf(next.getFileName()).equals(step)) {
                    throw new InvalidPathException(name, "one of its parts is no plain name");
                }
                reached = directory.startsWith(next) ? next : storage.followLink(allowed(directory, next, name));
            }
        }
        return reached;
    }

    private @Nullable Path existing(Path directory, Path target, String name) {
        FileStatus.Kind kind =
                storage.fileStatus(allowed(directory, target, name)).kind();
        if (kind == FileStatus.Kind.DIRECTORY || kind == FileStatus.Kind.OTHER) {
            throw new DamagedDataException("it refers to " + name + ", which is no regular file");
        }
        return kind == FileStatus.Kind.FILE ? target : null;
    }

    private Path allowed(Path directory, Path target, String name) {
        boolean inside = directory.toString().isEmpty() ? !target.isAbsolute() : target.startsWith(directory);
        for (Path step : inside ? directory.relativize(target) : target) {
            inside &= !step.toString().equals("..");
        }
        if (!inside && !reach.equals(ANYWHERE)) {
            throw new UnsupportedFeatureException("it refers to the file " + name
                    + ", which lies outside the directory of the file that names it; if you trust that file, set the option "
                    + OPTION + " to " + ANYWHERE);
        }
        return target;
    }

    private Path walk(Path absolute) {
        Path reached = requireNonNull(absolute.getRoot());
        for (Path step : absolute) {
            reached = storage.followLink(reached.resolve(step).normalize());
        }
        return reached;
    }
}
